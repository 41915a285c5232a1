package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"skerry/core"
)

const minuteLayout = "2006-01-02 15:04"

// Project writes a brief of the work in a project. If not all of the work fits, the latest is kept.
func Project(mask Mask, folder string, page core.GraphPage, limit int) core.Briefing {
	d := &draft{mask: mask}
	d.add(part{section: "Project", name: "its folder", text: folder})
	if page.More {
		d.leftOut = append(d.leftOut, "older work")
	}
	for i, node := range page.Nodes {
		age := len(page.Nodes) - i
		d.add(part{section: "Work, oldest first", name: "an earlier entry", text: describeNode(node), rank: age, share: 0.05})
	}
	return d.fit(limit)
}

func describeNode(node core.Node) string {
	text := fmt.Sprintf("%s %s (session %.6s) %s", node.At.Format(minuteLayout), node.Label, node.Session, node.Kind)
	if detail := cmp.Or(node.Relation.Label, node.Text); detail != "" {
		text += ": " + detail
	}
	tools := node.Tools
	if tools.Calls > 0 {
		var commands []string
		for _, command := range tools.Commands {
			commands = append(commands, redactCommand(command))
		}
		text += fmt.Sprintf("\n    %d tool calls, %d failed. Ran: %s. Changed: %s.",
			tools.Calls, tools.Failed, listed(commands), listed(tools.Files))
	}
	return text
}

func listed(items []string) string { return cmp.Or(strings.Join(items, "; "), "nothing") }

// Day writes a brief of a day's work.
func Day(mask Mask, r core.DayReport, limit int) core.Briefing {
	d := &draft{mask: mask}
	d.add(part{section: "Day", name: "its figures", text: dayFigures(r)})
	for _, s := range r.Sessions {
		text := fmt.Sprintf("- %s in %s: %s (%d prompts, %d steps)", s.Label, s.Project, s.Title, s.Prompts, s.Steps)
		d.add(part{section: "Sessions", name: "a session", text: text, rank: useful})
	}
	for i, task := range r.Tasks {
		s := r.Session(task.Session)
		at := task.At.In(r.From.Location()).Format(minuteLayout)
		text := fmt.Sprintf("- %s %s in %s: %s → %s", at, s.Label, s.Project, task.Prompt, task.Result)
		age := len(r.Tasks) - i
		d.add(part{section: "Finished tasks", name: "an earlier task", text: text, rank: useful + age})
	}
	var paths []string
	for _, file := range r.Files {
		paths = append(paths, file.Path)
	}
	changed := strings.Join(paths, "\n")
	d.add(part{section: "Changed files", name: "the changed files", text: changed, rank: useful, share: 0.15})
	approvals := listApprovals(r.Approvals)
	d.add(part{section: "Approvals", name: "the approvals", text: approvals, rank: useful, share: 0.1})
	return d.fit(limit)
}

func dayFigures(r core.DayReport) string {
	const format = "%s: %d sessions, %d finished tasks, %d changed files, %d approvals. " +
		"Agents waited for the user for %s."
	day := r.From.Format(time.DateOnly)
	waited := time.Duration(r.Waited) * time.Second
	return fmt.Sprintf(format, day, len(r.Sessions), len(r.Tasks), len(r.Files), len(r.Approvals), waited)
}

func listApprovals(requests []core.Entry) string {
	var lines []string
	for _, e := range requests {
		verdict := "not answered in Skerry"
		if e.Settlement != nil && e.Settlement.Verdict != core.Neutral {
			verdict = string(e.Settlement.Verdict)
		}
		lines = append(lines, fmt.Sprintf("- %s: %s", redactCommand(e.Call.Target), verdict))
	}
	return strings.Join(slices.Compact(lines), "\n")
}

// Text writes a brief of a single text, such as a review's findings, under the heading name.
func Text(mask Mask, name, text string, limit int) core.Briefing {
	d := &draft{mask: mask}
	d.add(part{section: name, name: strings.ToLower(name), text: text})
	return d.fit(limit)
}
