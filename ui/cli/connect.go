package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"skerry/core"
	"skerry/core/setup"
	"skerry/translations"
	"skerry/ui/words"
)

type editFlags struct {
	jsonFlag
	Agents []string `arg:"" optional:"" name:"agent"`
	DryRun bool
	Yes    bool `short:"y"`
}

// An edit is connecting or disconnecting.
type edit struct {
	planned   func(core.AgentStatus) *core.FileChange
	apply     func(setup.Setup, context.Context, string) (setup.Result, error)
	noneFound string
}

type connectCommand struct{ editFlags }

func (c connectCommand) Run(r *run) error {
	return c.run(r, edit{
		planned: func(a core.AgentStatus) *core.FileChange { return a.Connecting },
		apply:   setup.Setup.Connect, noneFound: translations.T("connect.noneFound"),
	})
}

type disconnectCommand struct{ editFlags }

func (c disconnectCommand) Run(r *run) error {
	return c.run(r, edit{
		planned: func(a core.AgentStatus) *core.FileChange { return a.Disconnecting },
		apply:   setup.Setup.Disconnect, noneFound: translations.T("disconnect.noneFound"),
	})
}

type editReport struct {
	agentReport
	setup.Result
	Error string `json:"error,omitempty"`
}

func (f editFlags) run(r *run, how edit) error {
	machine := r.machine()
	agents, err := f.chosen(r.ctx, machine)
	if err == nil && !f.DryRun {
		err = r.refuseAgents()
	}
	if err != nil {
		return err
	}
	if len(agents) == 0 && !f.JSON {
		fmt.Fprintln(r.out, how.noneFound)
	}
	reports := []editReport{}
	var failed error
	for _, agent := range agents {
		result, err := f.editOne(r, machine, how, agent)
		if err == nil && !f.DryRun {
			agent, err = machine.StatusOf(r.ctx, agent.Name)
		}
		report := editReport{agentReport: reportAgent(agent), Result: result}
		if err != nil {
			complain(err)
			report.Error, failed = err.Error(), errReported
		} else if !f.JSON {
			printResult(r, agent, result)
		}
		reports = append(reports, report)
	}
	if f.JSON {
		if err := r.printJSON(map[string]any{"agents": reports}); err != nil {
			return err
		}
	}
	return failed
}

func (f editFlags) chosen(ctx context.Context, machine setup.Setup) ([]core.AgentStatus, error) {
	var agents []core.AgentStatus
	for _, name := range f.Agents {
		agent, err := machine.StatusOf(ctx, name)
		if err != nil {
			return nil, err
		}
		agents = append(agents, agent)
	}
	if len(f.Agents) == 0 {
		for _, agent := range machine.Status(ctx).Agents {
			if agent.Found {
				agents = append(agents, agent)
			}
		}
	}
	return agents, nil
}

func (f editFlags) editOne(r *run, machine setup.Setup, how edit, agent core.AgentStatus) (setup.Result, error) {
	change := how.planned(agent)
	asks := !f.DryRun && !f.Yes && !f.JSON && term.IsTerminal(int(os.Stdin.Fd()))
	if change != nil && !f.JSON && (f.DryRun || asks) {
		fmt.Fprintln(r.out, words.FileHeading(*change))
		printQuoted(r.out, strings.ReplaceAll(change.Diff, "\r\n", "\n"))
	}
	switch {
	case f.DryRun && change == nil && agent.Health == core.NeedsALook:
		return setup.Result{}, agent.Detail
	case f.DryRun:
		return setup.Result{Change: change}, nil
	case change != nil && asks && !confirmed(r):
		return setup.Result{}, nil
	}
	return how.apply(machine, r.ctx, agent.Name)
}

func confirmed(r *run) bool {
	fmt.Fprint(r.out, translations.T("connect.confirm"), " ")
	answers := make(chan string, 1)
	go func() {
		if line, err := bufio.NewReader(os.Stdin).ReadString('\n'); err == nil {
			answers <- line
		}
		close(answers)
	}()
	select {
	case answer, given := <-answers:
		answer = strings.ToLower(strings.TrimSpace(answer))
		return given && strings.HasPrefix(translations.T("connect.yes"), answer)
	case <-r.ctx.Done():
		return false
	}
}

func printResult(r *run, agent core.AgentStatus, result setup.Result) {
	printAgent(r, agent)
	if result.Backup != "" {
		r.say("connect.backup", "File", result.Backup)
	}
}
