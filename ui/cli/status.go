package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/remote/socket"
	"skerry/translations"
	"skerry/ui/present"
)

const shortID = 8

type statusCommand struct {
	jsonFlag
	Watch bool
}

func (c statusCommand) Run(r *run) error {
	if c.Watch {
		return c.watch(r)
	}
	return r.withCore(func(ctx context.Context, client core.Client) error {
		snapshot, err := core.Ask(ctx, client, core.Current{})
		if err != nil {
			return err
		}
		return c.print(ctx, r, client, snapshot)
	})
}

func (c statusCommand) watch(r *run) error {
	client, err := socket.Dial(r.home.Socket())
	if err != nil {
		return err
	}
	defer client.Close()
	snapshots, err := client.Watch(r.ctx, core.Person)
	if err != nil {
		return err
	}
	var shown []byte
	for snapshot := range snapshots {
		var next bytes.Buffer
		buffered := *r
		buffered.out = &next
		if err := c.print(r.ctx, &buffered, client, snapshot); err != nil {
			break
		}
		if bytes.Equal(shown, next.Bytes()) {
			continue
		}
		if shown != nil && !c.JSON {
			fmt.Fprintf(r.out, "\n── %s\n", time.Now().Format(time.TimeOnly))
		}
		shown = next.Bytes()
		if _, err := r.out.Write(shown); err != nil {
			return err
		}
	}
	if r.ctx.Err() != nil {
		return nil
	}
	return core.ErrNotRunning
}

func (c statusCommand) print(ctx context.Context, r *run, client core.Client, snapshot core.Snapshot) error {
	var requests []core.Request
	for _, request := range snapshot.Requests {
		if request.Outlined {
			asking, cancel := context.WithTimeout(ctx, answerTime/4)
			whole, err := core.Ask(asking, client, core.WholeRequest{Request: request.ID})
			cancel()
			switch machine := snapshot.Session(request.Session).Machine; {
			case err == nil:
				request = whole
			case errors.Is(err, core.ErrSettled):
				continue
			case machine == "":
				return err
			default: // a part of it could mislead
				request.Call = core.Call{}
				request.Plan = translations.T("fleet.notFetched", "Name", machine)
			}
		}
		requests = append(requests, request)
	}
	snapshot.Requests = requests
	items, err := core.Ask(ctx, client, core.OutboxItems{})
	if err != nil {
		return err
	}
	if c.JSON {
		return r.printJSON(reportOf(&snapshot, items))
	}
	return printStatus(r, &snapshot, items)
}

func printStatus(r *run, snapshot *core.Snapshot, items []core.OutboxItem) error {
	for _, lost := range snapshot.Lost {
		r.say("lost.command", "Title", lost.Title, "ID", lost.Session[:shortID])
	}
	for _, session := range snapshot.Sessions {
		if session.State == core.Failed && session.AtLimit && !session.Dismissed {
			r.say("handoff.command", "Agent", session.Label, "ID", session.ID[:shortID])
		}
	}
	if snapshot.AsksToShare() {
		r.say("share.command", "Question", present.SharedCheckout(snapshot.SharedCheckout))
	}
	for _, problem := range snapshot.Problems {
		if !problem.Past {
			fmt.Fprintln(r.out, "!", present.Problem(problem.Message))
		}
	}
	for _, machine := range snapshot.Machines {
		if machine.State != core.LinkUp {
			fmt.Fprintln(r.out, "!", present.Join(machine.Name, present.Link(machine.Link, time.Now())))
		}
	}
	if len(snapshot.Sessions) == 0 {
		r.say("status.none")
		return nil
	}
	table := &table{out: r.out}
	fmt.Fprintln(table, translations.T("status.columns"))
	for _, s := range present.ByUrgency(snapshot.Sessions) {
		fmt.Fprintf(
			table,
			"%s\t%s\t%s\t%s\t%s\t%s\n",
			s.ID[:shortID],
			present.SafeLine(s.Label),
			present.Place(s),
			present.Mode(s.Mode),
			core.Clip(present.Title(s), 40),
			core.Clip(present.Status(snapshot, s, time.Now()), 60),
		)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	printSummary(r.out, snapshot, items, time.Now())
	for _, q := range snapshot.Requests {
		s := snapshot.Session(q.Session)
		fmt.Fprintf(r.out, "\n%s  %s\n", q.ID[:shortID], present.Join(s.Machine, s.Label, q.Cwd, present.Wish(q)))
		printRequest(r.out, q)
	}
	for _, item := range snapshot.Inbox() {
		if item.Kind == core.NoteItem {
			fmt.Fprintf(
				r.out,
				"\n%s  %s\n",
				item.ID[:min(len(item.ID), shortID)],
				present.Join(present.Project(snapshot.Session(item.Session)), present.Item(snapshot, item)),
			)
		}
	}
	if len(snapshot.Requests) > 0 {
		fmt.Fprintln(r.out)
		r.say("status.howToAnswer")
	}
	return nil
}

// printSummary prints the evidence of finished sessions, the limits that are known, and the items that have not arrived.
func printSummary(out io.Writer, snapshot *core.Snapshot, items []core.OutboxItem, now time.Time) {
	var lines []string
	for _, s := range snapshot.Sessions {
		if parts, _ := present.Evidence(s.Evidence); s.State == core.Done {
			lines = append(lines, s.ID[:shortID]+"  "+present.Join(parts...))
		}
	}
	for _, l := range snapshot.Limits {
		if l.Known(now) {
			lines = append(
				lines,
				present.Join(l.Label, present.LimitName(l), present.LimitUse(l, now), present.LimitReset(l, now)),
			)
		}
	}
	for _, p := range items {
		if s := snapshot.Session(p.Session); s != nil && p.State != core.Delivered {
			lines = append(
				lines,
				p.ID[:min(len(p.ID), shortID)]+"  "+present.Join(
					present.Project(s),
					core.Clip(core.Headline(p.Text), 40),
					present.OutboxState(p),
				),
			)
		}
	}
	if len(lines) > 0 {
		fmt.Fprintln(out, "\n"+strings.Join(lines, "\n"))
	}
}

func printRequest(out io.Writer, request core.Request) {
	if len(request.Questions) == 0 {
		printQuoted(out, wholeText(request))
	}
	for _, question := range request.Questions {
		printQuoted(out, question.Text)
		for _, option := range question.Options {
			fmt.Fprintln(out, "    -", present.Join(option.Label, option.Description))
		}
	}
	printRisks(out, request.Risks)
}

func printRisks(out io.Writer, risks []core.Risk) {
	for _, reason := range present.Risks(risks) {
		fmt.Fprintln(out, "  ▲", reason)
	}
}

// printQuoted marks every line, so that outside text cannot pass for Skerry's own.
func printQuoted(out io.Writer, text string) {
	fmt.Fprintln(out, "  │ "+strings.ReplaceAll(present.ExactText(strings.TrimSuffix(text, "\n")), "\n", "\n  │ "))
}
