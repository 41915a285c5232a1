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

// Project writes one of a project's work, and keeps the latest of that.
func Project(mask Mask, folder string, page core.GraphPage, limit int) core.Briefing {
	d := &draft{mask: mask}
	d.add(part{section: "Project", name: "its folder", text: folder})
	if page.More {
		d.leftOut = append(d.leftOut, "older work")
	}
	for i, node := range page.Nodes {
		text := fmt.Sprintf("%s %s (session %.6s) %s", node.At.Format(minuteLayout), node.Label, node.Session, node.Kind)
		if detail := cmp.Or(node.Relation.Label, node.Text); detail != "" {
			text += ": " + detail
		}
		if use := node.Tools; use.Calls > 0 {
			for i, text := range use.Commands {
				use.Commands[i] = redactCommand(text)
			}
			text += fmt.Sprintf(
				"\n    %d tool calls, %d failed. Ran: %s. Changed: %s.",
				use.Calls,
				use.Failed,
				listed(use.Commands),
				listed(use.Files),
			)
		}
		d.add(
			part{section: "Work, oldest first", name: "an earlier entry", text: text, rank: len(page.Nodes) - i, share: 0.05},
		)
	}
	return d.fit(limit)
}

func listed(items []string) string { return cmp.Or(strings.Join(items, "; "), "nothing") }

// Day writes one of a day.
func Day(mask Mask, r core.DayReport, limit int) core.Briefing {
	d := &draft{mask: mask}
	d.add(
		part{section: "Day", name: "its figures", text: fmt.Sprintf(
			"%s: %d sessions, %d finished tasks, %d changed files, %d approvals. Agents waited for the user for %s.",
			r.From.Format(
				time.DateOnly,
			),
			len(r.Sessions),
			len(r.Tasks),
			len(r.Files),
			len(r.Approvals),
			time.Duration(r.Waited)*time.Second,
		)},
	)
	for _, s := range r.Sessions {
		d.add(
			part{
				section: "Sessions",
				name:    "a session",
				text:    fmt.Sprintf("- %s in %s: %s (%d prompts, %d steps)", s.Label, s.Project, s.Title, s.Prompts, s.Steps),
				rank:    useful,
			},
		)
	}
	for i, task := range r.Tasks {
		s := r.Session(task.Session)
		d.add(part{
			section: "Finished tasks",
			name:    "an earlier task",
			rank:    useful + len(r.Tasks) - i,
			text: fmt.Sprintf(
				"- %s %s in %s: %s → %s",
				task.At.In(r.From.Location()).Format(minuteLayout),
				s.Label,
				s.Project,
				task.Prompt,
				task.Result,
			),
		})
	}
	var files, approvals []string
	for _, file := range r.Files {
		files = append(files, file.Path)
	}
	for _, e := range r.Approvals {
		verdict := core.Neutral
		if e.Settlement != nil {
			verdict = e.Settlement.Verdict
		}
		approvals = append(
			approvals,
			fmt.Sprintf("- %s: %s", redactCommand(e.Call.Target), cmp.Or(string(verdict), "not answered in Skerry")),
		)
	}
	d.add(
		part{section: "Changed files", name: "the changed files", text: strings.Join(files, "\n"), rank: useful, share: 0.15},
	)
	d.add(
		part{
			section: "Approvals",
			name:    "the approvals",
			text:    strings.Join(slices.Compact(approvals), "\n"),
			rank:    useful,
			share:   0.1,
		},
	)
	return d.fit(limit)
}

// Text fits one text, such as a review's findings.
func Text(mask Mask, name, text string, limit int) core.Briefing {
	d := &draft{mask: mask}
	d.add(part{section: name, name: strings.ToLower(name), text: text})
	return d.fit(limit)
}
