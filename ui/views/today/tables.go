package today

import (
	"fmt"
	"strconv"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

var (
	// These columns are a session's task, its outcome, its steps, its files and how long it waited.
	sessionColumns = []widgets.TableColumn{
		{Share: 1}, {Share: 1}, {Width: 48, Right: true}, {Width: 48, Right: true}, {Width: 76, Right: true},
	}
	// These are a time, a project, what was asked and what came of it.
	eventColumns = []widgets.TableColumn{{Width: 56}, {Share: 1}, {Share: 3}, {Share: 3}}
	fileColumns  = []widgets.TableColumn{{Width: 56}, {Share: 1}, {Share: 6}}
)

// forScreen leaves a row only two of its cells on a phone, from the one at first on.
func forScreen(row widgets.TableRow, first int) widgets.TableRow {
	if !theme.Touch || len(row.Columns) < 3 {
		return row
	}
	all := row.Cells
	end := min(first+2, len(row.Columns))
	row.Columns = row.Columns[first:end]
	row.Cells = func() []widgets.Cell { return all()[first:end] }
	return row
}

// projectRows gives the table of projects, each with its sessions.
func (page *Page) projectRows(r *core.DayReport) []widgets.TableRow {
	p := page.palette
	var names []widgets.Cell
	keys := []string{"facet.project", "day.outcome", "day.stepsColumn", "day.filesColumn", "day.waitedColumn"}
	for _, key := range keys {
		names = append(names, widgets.Cell{Text: translations.T(key), Face: widgets.Caption, Ink: p.Dim})
	}
	rows := []widgets.TableRow{
		{ID: "names", Section: true, Columns: sessionColumns, Cells: func() []widgets.Cell { return names }},
	}
	for _, project := range present.DayProjects(r) {
		rows = append(
			rows,
			widgets.TableRow{ID: "project " + project.Name, Shaded: true, Columns: sessionColumns, Cells: func() []widgets.Cell {
				name := widgets.Cell{Text: project.Name, Face: widgets.Strong, Ink: p.Text}
				return page.withFigures(project.Total, name, page.dim(project.Outcomes()))
			}},
		)
		for _, s := range project.Sessions {
			rows = append(rows, page.sessionRow(s))
		}
	}
	for i := range rows {
		rows[i] = forScreen(rows[i], 0)
	}
	return rows
}

func (page *Page) sessionRow(s core.DaySession) widgets.TableRow {
	p := page.palette
	title := present.TitleOrUntitled(s.Title)
	cells := func() []widgets.Cell {
		outcome := page.dim(present.DayOutcome(s))
		outcome.Mark = widgets.ShapeOf(s.Outcome)
		outcome.MarkInk = p.Of(s.Outcome)
		return page.withFigures(s, page.plain(present.Join(s.Chip, title), widgets.Body), outcome)
	}
	return widgets.TableRow{
		ID:      s.ID,
		Columns: sessionColumns,
		Cells:   cells,
		Name:    title,
		Open:    func() { page.open(s.ID, 0) },
	}
}

// withFigures adds a session's figures to the first cells of its row. It leaves out those that are zero.
func (page *Page) withFigures(s core.DaySession, cells ...widgets.Cell) []widgets.Cell {
	add := func(shown bool, text string) {
		if !shown {
			text = ""
		}
		cells = append(cells, page.dim(text))
	}
	add(s.Steps > 0, strconv.Itoa(s.Steps))
	add(s.Files > 0, strconv.Itoa(s.Files))
	add(s.Waited >= 1, present.Duration(s.Waited))
	return cells
}

func (page *Page) dim(text string) widgets.Cell {
	return widgets.Cell{Text: text, Face: widgets.Body, Ink: page.palette.Dim}
}

func (page *Page) plain(text string, face widgets.Face) widgets.Cell {
	return widgets.Cell{Text: text, Face: face, Ink: page.palette.Text}
}

// listRows gives the lists of the day's tasks, approvals and files.
func (page *Page) listRows(r *core.DayReport) (rows []widgets.TableRow) {
	add := func(list string, i int, row widgets.TableRow) {
		if i == 0 {
			rows = append(rows, widgets.TextRow(list, true, page.plain(translations.T(list), widgets.Title)))
		}
		row.ID = fmt.Sprint(list, i)
		rows = append(rows, forScreen(row, 2))
	}
	project := func(session string) widgets.Cell { return page.dim(present.DayProjectOf(r.Session(session))) }
	event := func(e core.Entry, asked widgets.Cell, outcome func() string) widgets.TableRow {
		cells := func() []widgets.Cell {
			clock := widgets.Cell{Text: present.Clock(e.At), Face: widgets.Detail, Ink: page.palette.Dim}
			return []widgets.Cell{clock, project(e.Session), asked, page.dim(outcome())}
		}
		return widgets.TableRow{
			Columns: eventColumns,
			Cells:   cells,
			Name:    asked.Text,
			Open:    func() { page.open(e.Session, e.Seq) },
		}
	}
	for i, task := range r.Tasks {
		e := core.Entry{Session: task.Session, Seq: task.Seq, At: task.At}
		add(
			"day.tasks",
			i,
			event(e, page.plain(present.Join(task.Prompt), widgets.Body), func() string { return present.Join(task.Result) }),
		)
	}
	for i, e := range r.Approvals {
		outcome := func() string { return present.Join(present.Settlement(e.Settlement), present.Provenance(e.Settlement)) }
		add("day.approvals", i, event(e, page.plain(present.Asked(e), widgets.Body), outcome))
	}
	for i, file := range r.Files {
		cells := func() []widgets.Cell {
			path := page.plain(present.DayFile(r, file), widgets.Code)
			path.Path = true
			return []widgets.Cell{page.dim(""), project(file.Session), path}
		}
		add("day.files", i, widgets.TableRow{Columns: fileColumns, Cells: cells, Open: func() { page.open(file.Session, 0) }})
	}
	return rows
}
