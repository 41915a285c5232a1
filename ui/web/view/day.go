package view

import (
	"context"
	"time"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
)

// OfDay names a day on one workstation, by how many days ago it was.
type OfDay struct {
	Machine string
	DaysAgo int
}

// A Day is what all agents did on it.
type Day struct {
	Name    string
	Figures []present.Figure
	// Hours has the steps of each hour.
	Hours  []int
	Groups []Group
	// Markdown is the report for the clipboard.
	Markdown string
}

func (v *Views) day(ctx context.Context, q OfDay) (Day, error) {
	now := time.Now()
	noon := time.Date(now.Year(), now.Month(), now.Day()-q.DaysAgo, 12, 0, 0, 0, time.Local)
	query := core.DayOf(noon)
	query.Machine = q.Machine
	report, err := core.Ask(ctx, v.client, query)
	report.From = query.From // in this phone's time zone
	day := Day{
		Name:     present.DayName(noon, now),
		Figures:  present.DayFigures(&report),
		Markdown: present.DayMarkdown(&report),
	}
	for _, hour := range report.Hours {
		day.Hours = append(day.Hours, hour.Steps)
	}
	for _, project := range present.DayProjects(&report) {
		group := Group{Key: "project " + project.Name, Name: project.Name}
		for _, s := range project.Sessions {
			group.Rows = append(group.Rows, Row{
				Session: s.ID,
				Chip:    present.SafeLine(s.Chip),
				Title:   present.TitleOrUntitled(s.Title),
				Detail:  present.DayOutcome(s),
				State:   s.Outcome,
				Age:     translations.T("day.steps", "Count", s.Steps),
			})
		}
		day.Groups = append(day.Groups, group)
	}
	day.Groups = append(day.Groups, dayLists(&report)...)
	return day, err
}

// dayLists gives the day's tasks, approvals and files, each folded.
func dayLists(r *core.DayReport) (groups []Group) {
	add := func(key string, e core.Entry, title, detail string) {
		if len(groups) == 0 || groups[len(groups)-1].Key != key {
			groups = append(groups, Group{Key: key, Name: translations.T(key), Aside: true})
		}
		s := r.Session(e.Session)
		row := Row{Session: e.Session, Seq: e.Seq, Chip: present.SafeLine(s.Chip), Title: title, Detail: detail}
		row.Place = present.DayProjectOf(s)
		if !e.At.IsZero() {
			row.Age = present.Clock(e.At)
		}
		group := &groups[len(groups)-1]
		group.Rows = append(group.Rows, row)
	}
	for _, task := range r.Tasks {
		e := core.Entry{Session: task.Session, Seq: task.Seq, At: task.At}
		add("day.tasks", e, present.Join(task.Prompt), present.Join(task.Result))
	}
	for _, e := range r.Approvals {
		add(
			"day.approvals",
			e,
			present.Asked(e),
			present.Join(present.Settlement(e.Settlement), present.Provenance(e.Settlement)),
		)
	}
	for _, file := range r.Files {
		add("day.files", core.Entry{Session: file.Session}, present.DayFile(r, file), "")
	}
	return groups
}
