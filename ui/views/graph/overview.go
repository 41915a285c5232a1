package graph

import (
	"slices"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/present/triage"
	"skerry/ui/widgets"
)

var (
	// These columns are a session's task, what it does, its branch and its agent.
	sessionColumns = []widgets.TableColumn{{Share: 4}, {Share: 3}, {Share: 2}, {Width: 24, Right: true}}
	// These are a checkout's branch, its folder and its use.
	checkoutColumns = []widgets.TableColumn{{Share: 3}, {Share: 4}, {Share: 3, Right: true}}
	// These are a branch's name, and its latest commit's subject and time.
	branchColumns = []widgets.TableColumn{{Share: 3}, {Share: 5}, {Share: 2, Right: true}}
)

// Render draws the project's live sessions as a snapshot has them.
func (page *Page) Render(snapshot *core.Snapshot) {
	page.snapshot = snapshot
	page.drawOverview()
}

// loadBranches asks git about the chosen project, and again now and then.
func (page *Page) loadBranches() {
	page.branching.Ask(page.host.Env, core.Branches{Folder: page.chosen.Folder}, func(list core.BranchList, err error) {
		page.branches = list
		page.branchProblem = err
		page.drawOverview()
	})
	page.refreshBranches.Set(page.host, branchesEvery, page.loadBranches)
}

func (page *Page) drawOverview() {
	if page.chosen.Folder == "" {
		return
	}
	live := present.LiveIn(page.snapshot, page.chosen, page.branches.Checkouts)
	rows := []widgets.TableRow{page.headingRow("graph.live")}
	for _, s := range live {
		rows = append(rows, page.sessionRow(s))
	}
	if len(live) == 0 {
		rows = append(rows, widgets.TextRow("none", false, page.dim(translations.T("graph.noLive"))))
	}
	for i, checkout := range page.branches.Checkouts {
		if i == 0 {
			rows = append(rows, page.headingRow("graph.worktrees"))
		}
		rows = append(rows, page.checkoutRow(checkout, live))
	}
	for i, branch := range page.branches.Branches {
		if i == 0 {
			rows = append(rows, page.headingRow("graph.branches"))
		}
		rows = append(rows, page.branchRow(branch))
	}
	if page.branchProblem != nil {
		rows = append(rows, widgets.TextRow("problem", true, page.dim(present.Problem(page.branchProblem))))
	}
	page.overview.Set(rows)
}

func (page *Page) headingRow(key string) widgets.TableRow {
	return widgets.TextRow(
		key,
		true,
		widgets.Cell{Text: translations.T(key), Face: widgets.Caption, Ink: page.palette.Dim},
	)
}

func (page *Page) dim(text string) widgets.Cell {
	return widgets.Cell{Text: text, Face: widgets.Body, Ink: page.palette.Dim}
}

func (page *Page) sessionRow(s *core.Session) widgets.TableRow {
	p := page.palette
	cells := func() []widgets.Cell {
		row := triage.RowOf(page.snapshot, s)
		state := row.State()
		return []widgets.Cell{
			{Text: present.Title(s), Face: widgets.Body, Ink: p.Text, Mark: widgets.ShapeOf(state), MarkInk: p.Of(state)},
			{Text: present.Status(page.snapshot, s, page.host.Now()), Face: widgets.Body, Ink: p.Wording(state)},
			{Text: present.SafeLine(s.Branch), Face: widgets.Detail, Ink: p.Dim},
			{Text: present.SafeLine(s.Badge), Face: widgets.Caption, Ink: p.Faint},
		}
	}
	open := func() { page.host.Open(s.ID, 0) }
	return widgets.TableRow{ID: s.ID, Columns: sessionColumns, Cells: cells, Name: present.Title(s), Open: open}
}

// checkoutRow opens the launcher on a checkout when it is pressed.
func (page *Page) checkoutRow(checkout core.Checkout, live []*core.Session) widgets.TableRow {
	p := page.palette
	cells := func() []widgets.Cell {
		return []widgets.Cell{
			{Text: present.CheckoutBranch(checkout), Face: widgets.Body, Ink: p.Text, Mark: widgets.Folder, MarkInk: p.Dim},
			{Text: page.path(checkout.Folder), Face: widgets.Detail, Ink: p.Dim, Path: true},
			{Text: present.CheckoutUse(checkout, page.chosen, live), Face: widgets.Detail, Ink: p.Dim},
		}
	}
	launch := func() { page.host.Launch(checkout.Folder) }
	return widgets.TableRow{
		ID:      checkout.Folder,
		Columns: checkoutColumns,
		Cells:   cells,
		Name:    page.path(checkout.Folder),
		Open:    launch,
	}
}

func (page *Page) branchRow(branch core.Branch) widgets.TableRow {
	p := page.palette
	cells := func() []widgets.Cell {
		name := page.dim(present.SafeLine(branch.Name))
		if slices.ContainsFunc(page.branches.Checkouts, func(c core.Checkout) bool { return c.Branch == branch.Name }) {
			name.Ink = p.Text
		}
		when := widgets.Cell{Text: present.When(branch.At, page.host.Now()), Face: widgets.Detail, Ink: p.Dim}
		return []widgets.Cell{name, page.dim(present.SafeLine(branch.Subject)), when}
	}
	return widgets.TableRow{ID: "branch " + branch.Name, Columns: branchColumns, Cells: cells}
}
