// Package graph shows a project's work across agents.
package graph

import (
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

const (
	sideWidth    = 220
	margin       = 24
	pageSize     = 120
	maxProjects  = 200
	refreshEvery = 3 * time.Second
	labelColumn  = 130
)

// A Page is the Projects tab.
type Page struct {
	Content *fyne.Container

	env     widgets.Env
	palette *theme.Palette
	open    func(session string, seq int64)

	side                   *widgets.List
	top, chart, full, bare *fyne.Container
	heading                *widgets.Text
	earlier, later         widgets.Button
	list                   *textview.View

	projects map[string]core.Project // by folder
	rows     []widgets.RowKey
	chosen   core.Project
	befores  []int64 // where each page back from the latest starts
	shown    core.GraphPage
	listing  widgets.Fetch[[]core.Project]
	fetch    widgets.Fetch[core.GraphPage]
	refresh  widgets.Alarm
}

// New makes the page. Pressing a node calls open with its session and entry.
func New(env widgets.Env, p *theme.Palette, open func(session string, seq int64), ask func(core.Topic)) *Page {
	page := &Page{
		env: env, palette: p, open: open, chart: widgets.Stack(), bare: widgets.Stack(),
		heading: widgets.NewText("", widgets.Heading, p.Text), list: textview.New(p, margin),
	}
	page.list.Follows = true
	page.side = widgets.NewList(2, 8, page.buildRow)
	page.earlier = widgets.NewIconButton(p, translations.T("graph.earlier"), widgets.Left, widgets.Quiet, func() {
		page.turnTo(append(page.befores, page.shown.Nodes[0].Seq))
	})
	page.later = widgets.NewIconButton(p, translations.T("graph.later"), widgets.Right, widgets.Quiet, func() {
		page.turnTo(page.befores[:len(page.befores)-1])
	})
	page.top = widgets.Row(4,
		widgets.Grow(page.heading),
		page.earlier.Tile,
		page.later.Tile,
		widgets.NewButton(p, translations.T("chat.askAbout"), widgets.Ordinary, func() {
			ask(core.Topic{Project: page.chosen.Folder, Name: page.chosen.Name})
		}).Tile,
	)
	body := widgets.Column(0,
		widgets.Pad(16, margin, page.top),
		widgets.Pad(0, margin, page.chart),
		widgets.Grow(widgets.Pad(8, 0, page.list)),
	)
	page.full = widgets.Sidebar(sideWidth, widgets.Panel(p.Panel, 0, widgets.Pad(12, 0, page.side.Content)), body)
	page.full.Hide()
	page.Content = widgets.Stack(page.full, page.bare)
	return page
}

// Open fetches the projects, and again now and then until [Page.Leave].
func (page *Page) Open() {
	page.listing.Ask(page.env, core.Projects{}, page.drawProjects)
	page.refresh.Set(page.env, refreshEvery, page.Open)
}

// Leave stops fetching.
func (page *Page) Leave() {
	page.refresh.Stop()
	page.listing.Stop()
	page.fetch.Stop()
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
		page.chosen = projects[0]
	}
	page.turnTo(page.befores)
}

func (page *Page) buildRow(key widgets.RowKey) widgets.ListRow {
	p := page.palette
	project := page.projects[key.ID]
	name := widgets.NewText(present.Join(project.Name), widgets.Body, p.Text)
	folder := widgets.NewText(present.PathTail(project.Folder), widgets.Detail, p.Dim)
	tile := widgets.NewTile(p, widgets.Pad(6, 12, widgets.Column(2, name, folder)), func() {
		page.chosen = project
		page.turnTo(nil)
	})
	tile.Name = project.Name
	tile.OnFocused = func() { page.side.Reveal(key) }
	return widgets.ListRow{Object: tile, Update: func() { tile.Select(project.Folder == page.chosen.Folder) }}
}

func (page *Page) turnTo(befores []int64) {
	page.befores = befores
	page.side.Set(page.rows)
	page.heading.Set(present.Join(page.chosen.Name), page.palette.Text)
	page.later.Enable(len(befores) > 0)
	query := core.Graph{Folder: page.chosen.Folder, Limit: pageSize}
	if len(befores) > 0 {
		query.Before = befores[len(befores)-1]
	}
	page.fetch.Ask(page.env, query, page.draw)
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
	chart, scroll := lanes(page.palette, shown.Nodes, page.open)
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
	line.Trail = present.When(node.At, page.env.Now())
	line.Tap = func() { page.open(node.Session, node.Seq) }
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
