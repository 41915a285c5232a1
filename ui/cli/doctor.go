package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/rules"
	"skerry/core/setup"
	"skerry/core/setup/config"
	"skerry/core/store"
	"skerry/platform/services"
	"skerry/translations"
	"skerry/ui/present"
)

type doctorCommand struct{ jsonFlag }

type doctorReport struct {
	Version  string             `json:"version"`
	Home     string             `json:"home"`
	Running  bool               `json:"running"`
	Agents   []agentReport      `json:"agents"`
	Problems []string           `json:"problems"`
	Warnings []string           `json:"mishaps"`
	Missing  []services.Service `json:"missing"`
	Update   core.Update        `json:"update"`
	Vitals   core.Vitals        `json:"vitals,omitzero"`
	linksReport
}

type agentReport struct {
	Name         string       `json:"name"`
	Health       core.Health  `json:"health"`
	Version      string       `json:"version,omitempty"`
	SettingsFile string       `json:"settings_file"`
	Questions    bool         `json:"questions"`
	Support      core.Support `json:"support"`
	Detail       string       `json:"detail,omitempty"`
	Advice       string       `json:"advice,omitempty"`
}

func reportAgent(a core.AgentStatus) agentReport {
	report := agentReport{
		Name:         a.Name,
		Health:       a.Health,
		Version:      a.Version,
		SettingsFile: a.SettingsFile,
		Questions:    a.Questions,
		Support:      a.Support,
	}
	if a.Detail != nil {
		report.Detail = a.Detail.Error()
	}
	if a.Advice != nil {
		report.Advice = a.Advice.Error()
	}
	return report
}

// Run fails when something needs mending. An agent left unconnected, or Skerry being closed, does not.
func (c doctorCommand) Run(r *run) error {
	report := diagnose(r)
	agents := r.machine().Status(r.ctx).Agents
	for _, agent := range agents {
		report.Agents = append(report.Agents, reportAgent(agent))
	}
	if !c.JSON {
		printDoctor(r, report, agents)
	} else if err := r.printJSON(report); err != nil {
		return err
	}
	if len(report.Problems) > 0 || report.broken() || slices.ContainsFunc(agents, func(a core.AgentStatus) bool {
		return a.Health == core.NeedsALook || a.Health == core.NeedsReconnect
	}) {
		return errReported
	}
	return nil
}

func diagnose(r *run) doctorReport {
	report := doctorReport{Version: core.Version, Home: string(r.home), Problems: []string{}, Warnings: []string{}}
	note := func(err error) {
		if err != nil && !slices.Contains(report.Problems, err.Error()) {
			report.Problems = append(report.Problems, err.Error())
		}
	}
	var snapshot core.Snapshot
	err := r.withCore(func(ctx context.Context, client core.Client) (err error) {
		snapshot, err = core.Ask(ctx, client, core.Current{})
		if err == nil {
			report.Vitals, _ = core.Ask(ctx, client, core.CheckVitals{})
		}
		return err
	})
	report.Running = !errors.Is(err, core.ErrNotRunning)
	if !report.Running {
		note(store.Check(r.home.Database()))
	} else if err != nil {
		note(core.NewMessage("error.noAnswer"))
	}
	report.linksReport = linksOf(&snapshot)
	settings, err := config.Load(r.home.Config())
	note(err)
	userHome := setup.ThisHost(r.home).UserHome
	for _, rule := range settings.Rules {
		if rule.Project != "" && !rules.HasFolder(rule, userHome) {
			report.Warnings = append(
				report.Warnings,
				present.Join(present.Pattern(rule), translations.T("rule.noFolder", "Path", rule.Project)),
			)
		}
	}
	report.Update = snapshot.Update
	report.Missing = slices.DeleteFunc(
		append([]services.Service{}, services.Missing(r.ctx, translations.Current())...),
		func(s services.Service) bool {
			return s == services.Sound && settings.Sounds == core.NoSounds
		},
	)
	for _, problem := range snapshot.Problems {
		switch {
		case problem.Past:
			report.Warnings = append(report.Warnings, problem.Message.Error())
		case problem.Topic != core.ConfigTopic: // just read afresh
			note(problem.Message)
		}
	}
	return report
}

func printDoctor(r *run, report doctorReport, agents []core.AgentStatus) {
	if report.Running {
		r.say("doctor.running", "Version", report.Version, "Folder", report.Home)
	} else {
		r.say("doctor.stopped", "Version", report.Version, "Folder", report.Home)
	}
	for _, problem := range slices.Concat(report.Problems, report.Warnings) {
		fmt.Fprintln(r.out, "!", present.SafeLine(problem))
	}
	for _, service := range report.Missing {
		fmt.Fprintln(r.out, "-", translations.T("missing."+string(service)))
	}
	if report.Update.Version != "" {
		fmt.Fprintln(r.out, "-", present.Update(report.Update), report.Update.Page)
	}
	_ = printLinks(r, report.linksReport)
	var missing []string
	for _, agent := range agents {
		if agent.Health == core.NotFound {
			missing = append(missing, agent.Label)
			continue
		}
		fmt.Fprintln(r.out)
		printAgent(r, agent)
		if agent.Health == core.NotConnected {
			r.say("doctor.howToConnect", "Agent", agent.Name)
		}
	}
	if len(missing) > 0 {
		fmt.Fprintf(r.out, "\n%s: %s\n", present.Health(core.NotFound), strings.Join(missing, ", "))
	}
}

func printAgent(r *run, a core.AgentStatus) {
	fmt.Fprintf(
		r.out,
		"%s: %s\n",
		a.Label,
		present.Join(
			present.Health(a.Health),
			a.Version,
			map[bool]string{true: translations.T("support.beta")}[a.Support.Beta()],
		),
	)
	if a.Health != core.NotFound {
		fmt.Fprintln(r.out, " ", present.SafeLine(a.SettingsFile))
	}
	if a.Hooked && a.Support.Approvals.Optional() {
		r.say(map[bool]string{true: "doctor.approvalsOn", false: "doctor.approvalsOff"}[a.Approves], "Agent", a.Name)
	}
	if a.Questions {
		r.say("doctor.questions")
	}
	for _, message := range []*core.Message{a.Detail, a.Advice} {
		if message != nil {
			fmt.Fprintln(r.out, " ", present.Problem(message))
		}
	}
}
