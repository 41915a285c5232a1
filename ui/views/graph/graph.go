// Package graph is the Projects tab: each project's live sessions, worktrees and branches, and its work across agents.
package graph

import (
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

const (
	sideWidth    = 180
	margin       = 24
	pageSize     = 120
	maxProjects  = 200
	refreshEvery = 3 * time.Second
	// Branches are refreshed less often, since that runs git.
	branchesEvery = 30 * time.Second
	labelColumn   = 130
)

// The ways to look at a project, by the keys of their names.
const (
	asOverview = "graph.overview"
	asActivity = "graph.activity"
)

// A Host is the window that the page is in.
type Host struct {
	widgets.Env
	Palette *theme.Palette
	// Open turns to a session, and to an entry of it unless seq is 0.
	Open func(session string, seq int64)
	// Ask begins a chat, and Launch opens the launcher on a folder.
	Ask    func(core.Topic)
	Launch func(folder string)
}

// A Page is the Projects tab.
type Page struct {
	Content *fyne.Container

	host    Host
	palette *theme.Palette

	side                        *widgets.List
	chart, activity, full, bare *fyne.Container
	heading                     *widgets.Text
	ways                        *widgets.Choices
	earlier, later              widgets.Button
	overview                    *widgets.Table
	list                        *textview.View

	snapshot      *core.Snapshot
	projects      map[string]core.Project // by folder
	rows          []widgets.RowKey
	chosen        core.Project
	way           string
	branches      core.BranchList
	branchProblem error
	befores       []int64 // where each page back from the latest starts
	shown         core.GraphPage

	listing                  widgets.Fetch[[]core.Project]
	branching                widgets.Fetch[core.BranchList]
	fetch                    widgets.Fetch[core.GraphPage]
	refresh, refreshBranches widgets.Alarm
}

// New makes the page.
func New(host Host) *Page {
	p := host.Palette
	page := &Page{
		host: host, palette: p, chart: widgets.Stack(), bare: widgets.Stack(), overview: widgets.NewTable(p, margin),
		snapshot: &core.Snapshot{},
		heading:  widgets.NewText("", widgets.Heading, p.Text), list: textview.New(p, margin),
	}
	page.list.Follows = true
	page.side = widgets.NewList(2, 8, page.buildRow)
	page.activity = widgets.Column(0, widgets.Pad(8, margin, page.chart), widgets.Grow(page.list))
	body := widgets.Column(0, page.newTop(), widgets.Grow(widgets.Stack(page.overview.Content, page.activity)))
	side := widgets.Panel(theme.Mix(p.Background, p.Panel, 0.5), 0, widgets.Pad(12, 0, page.side.Content))
	page.full = widgets.Sidebar(sideWidth, side, body)
	page.full.Hide()
	page.Content = widgets.Stack(page.full, widgets.Yielding(page.bare))
	page.look(asOverview)
	return page
}

func (page *Page) newTop() fyne.CanvasObject {
	p := page.palette
	page.earlier = widgets.NewIconButton(p, translations.T("graph.earlier"), widgets.Left, widgets.Quiet, func() {
		page.turnTo(append(page.befores, page.shown.Nodes[0].Seq))
	})
	page.later = widgets.NewIconButton(p, translations.T("graph.later"), widgets.Right, widgets.Quiet, func() {
		page.turnTo(page.befores[:len(page.befores)-1])
	})
	page.earlier.Enable(false)
	ask := widgets.NewButton(p, translations.T("chat.askAbout"), widgets.Ordinary, func() {
		page.host.Ask(core.Topic{Project: page.chosen.Folder, Name: page.chosen.Name})
	})
	launch := widgets.NewButton(p, translations.T("graph.newTask"), widgets.Primary, func() {
		page.host.Launch(page.chosen.Folder)
	})
	ways := []widgets.Choice{
		{Value: asOverview, Label: translations.T(asOverview)},
		{Value: asActivity, Label: translations.T(asActivity)},
	}
	page.ways = widgets.NewChoices(p, ways, func(way string) {
		page.look(way)
		page.turnTo(page.befores)
		page.Content.Refresh()
	})
	rows := widgets.Column(
		8,
		widgets.Row(8, widgets.Grow(page.heading), ask.Tile, launch.Tile),
		widgets.AtLeast(
			0,
			widgets.ButtonHeight,
			widgets.Row(4, page.ways.Container, widgets.Space(), page.earlier.Tile, page.later.Tile),
		),
	)
	return container.New(layout.NewCustomPaddedLayout(16, 0, margin, margin), rows)
}

func (page *Page) look(way string) {
	page.way = way
	page.ways.Set(way)
	widgets.ShowIf(way == asOverview, page.overview.Content)
	for _, part := range []fyne.CanvasObject{page.activity, page.earlier.Tile, page.later.Tile} {
		widgets.ShowIf(way == asActivity, part)
	}
}

func (page *Page) choose(project core.Project) {
	page.chosen = project
	page.branches = core.BranchList{}
	page.branchProblem = nil
	page.overview.ScrollToTop()
	page.drawOverview()
	page.loadBranches()
	page.turnTo(nil)
}

// Open fetches the projects, and again now and then until [Page.Leave].
func (page *Page) Open() {
	page.listing.Ask(page.host.Env, core.Projects{}, page.drawProjects)
	page.refresh.Set(page.host.Env, refreshEvery, page.Open)
}

// Leave stops fetching.
func (page *Page) Leave() {
	page.refresh.Stop()
	page.listing.Stop()
	page.fetch.Stop()
	page.branching.Stop()
	page.refreshBranches.Stop()
}

func (page *Page) drawProjects(projects []core.Project, err error) {
	p := page.palette
	widgets.ShowIf(len(projects) > 0, page.full)
	widgets.ShowIf(len(projects) == 0, page.bare)
	projects = projects[:min(len(projects), maxProjects)]
	switch {
	case err != nil:
		widgets.Fill(page.bare, widgets.Empty(p, translations.T("dialog.failed"), present.Problem(err)))
		return
	case len(projects) == 0:
		widgets.Fill(page.bare, widgets.Empty(p, translations.T("graph.emptyTitle"), translations.T("graph.emptyHint")))
		return
	}
	if len(projects) != len(page.projects) { // rows stay put while the projects are the same
		page.projects = map[string]core.Project{}
		page.rows = nil
		for _, project := range projects {
			page.projects[project.Folder] = project
			page.rows = append(page.rows, widgets.RowKey{ID: project.Folder})
		}
	}
	if page.chosen.Folder == "" {
		page.choose(projects[0])
		return
	}
	if !page.refreshBranches.Pending() { // the page has been opened again
		page.loadBranches()
	}
	page.turnTo(page.befores)
}

func (page *Page) buildRow(key widgets.RowKey) widgets.ListRow {
	p := page.palette
	project := page.projects[key.ID]
	name := widgets.NewText(present.Join(project.Name), widgets.Body, p.Text)
	folder := widgets.NewText("", widgets.Detail, p.Dim).KeepEnd()
	tile := widgets.NewTile(p, widgets.Pad(6, 12, widgets.Column(2, name, folder)), func() { page.choose(project) })
	tile.Name = project.Name
	tile.OnFocused = func() { page.side.Reveal(key) }
	return widgets.ListRow{Object: tile, Update: func() {
		tile.Tip = page.path(project.Folder)
		folder.Set(tile.Tip, p.Dim)
		tile.Select(project.Folder == page.chosen.Folder)
	}}
}

func (page *Page) path(folder string) string { return present.Path(folder, page.snapshot.UserHome) }

func (page *Page) turnTo(befores []int64) {
	page.befores = befores
	page.side.Set(page.rows)
	page.heading.Set(present.Join(page.chosen.Name), page.palette.Text)
	page.later.Enable(len(befores) > 0)
	if page.way != asActivity {
		return
	}
	query := core.Graph{Folder: page.chosen.Folder, Limit: pageSize}
	if len(befores) > 0 {
		query.Before = befores[len(befores)-1]
	}
	page.fetch.Ask(page.host.Env, query, page.draw)
}

func (page *Page) draw(shown core.GraphPage, err error) {
	page.earlier.Enable(shown.More)
	if err == nil && len(page.chart.Objects) > 0 && reflect.DeepEqual(shown, page.shown) {
		return
	}
	continues := len(shown.Nodes) > 0 && len(page.shown.Nodes) > 0 && shown.Nodes[0].Seq == page.shown.Nodes[0].Seq
	page.shown = shown
	var blocks []func() []textview.Line
	for i := range shown.Nodes {
		blocks = append(blocks, func() []textview.Line { return page.lines(shown.Nodes, i) })
	}
	if continues {
		page.list.Update(textview.Lazy(blocks), 0)
	} else {
		page.list.Open(textview.Lazy(blocks))
	}
	note := translations.T("graph.noWork")
	if err != nil {
		note = present.Problem(err)
	}
	if len(shown.Nodes) == 0 {
		widgets.Fill(page.chart, widgets.NewText(note, widgets.Body, page.palette.Dim))
		return
	}
	chart, scroll := lanes(page.palette, shown.Nodes, page.host.Open)
	widgets.Fill(page.chart, chart)
	page.Content.Refresh()
	scroll.ScrollToOffset(fyne.NewPos(scroll.Content.MinSize().Width, 0))
}

func (page *Page) lines(nodes []core.Node, i int) []textview.Line {
	p := page.palette
	node := nodes[i]
	line := textview.Text(present.Node(node), widgets.Body, p.Dim)
	line.Indent = labelColumn
	line.OneRow = true
	line.Roomy = true
	line.Trail = present.When(node.At, page.host.Now())
	line.Tap = func() { page.host.Open(node.Session, node.Seq) }
	line.Mark, line.MarkInk = markOf(p, node)
	if i == 0 || nodes[i-1].Session != node.Session {
		line.Gap = 8
		line.Labels = []textview.Label{
			{
				Span:  textview.Span{Text: present.Join(core.Clip(node.Label, 16)), Face: widgets.Caption, Ink: p.Dim},
				Right: labelColumn - 32,
			},
		}
	}
	if node.Kind == core.Prompted {
		line.Spans[0].Ink = p.Text
	}
	worktree := ""
	if node.Kind == core.Prompted && node.Worktree != node.Project {
		worktree = translations.T("graph.worktree", "Name", filepath.Base(node.Worktree))
	}
	tools := textview.Text(present.Join(worktree, present.ToolUse(node.Tools)), widgets.Detail, p.Dim)
	tools.Indent = labelColumn
	tools.OneRow = true
	return slices.DeleteFunc([]textview.Line{line, tools}, func(l textview.Line) bool { return l.Spans[0].Text == "" })
}
