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
	"skerry/ui/kit"
	"skerry/ui/sheet"
	"skerry/ui/theme"
	"skerry/ui/words"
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

	env     kit.Env
	palette *theme.Palette
	open    func(session string, seq int64)

	side                   *kit.List
	top, chart, full, bare *fyne.Container
	heading                *kit.Text
	earlier, later         kit.Button
	list                   *sheet.Sheet

	projects map[string]core.Project // by folder
	rows     []kit.RowKey
	chosen   core.Project
	befores  []int64 // where each page back from the latest starts
	shown    core.GraphPage
	listing  kit.Fetch[[]core.Project]
	fetch    kit.Fetch[core.GraphPage]
	refresh  kit.Alarm
}

// New makes the page. Pressing a node calls open with its session and entry.
func New(env kit.Env, p *theme.Palette, open func(session string, seq int64), ask func(core.Topic)) *Page {
	page := &Page{
		env: env, palette: p, open: open, chart: kit.Stack(), bare: kit.Stack(),
		heading: kit.NewText("", kit.Heading, p.Text), list: sheet.New(p, margin),
	}
	page.list.Follows = true
	page.side = kit.NewList(2, 8, page.buildRow)
	page.earlier = kit.NewIconButton(p, translations.T("graph.earlier"), kit.Left, kit.Quiet, func() { page.turnTo(append(page.befores, page.shown.Nodes[0].Seq)) })
	page.later = kit.NewIconButton(p, translations.T("graph.later"), kit.Right, kit.Quiet, func() { page.turnTo(page.befores[:len(page.befores)-1]) })
	page.top = kit.Row(4, kit.Grow(page.heading), page.earlier.Tile, page.later.Tile,
		kit.NewButton(p, translations.T("chat.askAbout"), kit.Ordinary, func() { ask(core.Topic{Project: page.chosen.Folder, Name: page.chosen.Name}) }).Tile)
	page.full = kit.Sidebar(sideWidth, kit.Panel(p.Panel, 0, kit.Pad(12, 0, page.side.Content)),
		kit.Column(0, kit.Pad(16, margin, page.top), kit.Pad(0, margin, page.chart), kit.Grow(kit.Pad(8, 0, page.list))))
	page.full.Hide()
	page.Content = kit.Stack(page.full, page.bare)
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
	kit.ShowIf(len(projects) > 0, page.full)
	kit.ShowIf(len(projects) == 0, page.bare)
	switch projects = projects[:min(len(projects), maxProjects)]; {
	case err != nil:
		kit.Fill(page.bare, kit.Empty(p, translations.T("dialog.failed"), words.Problem(err)))
		return
	case len(projects) == 0:
		kit.Fill(page.bare, kit.Empty(p, translations.T("graph.emptyTitle"), translations.T("graph.emptyHint")))
		return
	}
	if len(projects) != len(page.projects) { // rows stay put while the projects are the same
		page.projects = map[string]core.Project{}
		page.rows = nil
		for _, project := range projects {
			page.projects[project.Folder] = project
			page.rows = append(page.rows, kit.RowKey{ID: project.Folder})
		}
	}
	if page.chosen.Folder == "" {
		page.chosen = projects[0]
	}
	page.turnTo(page.befores)
}

func (page *Page) buildRow(key kit.RowKey) kit.ListRow {
	p := page.palette
	project := page.projects[key.ID]
	name := kit.NewText(words.Join(project.Name), kit.Body, p.Text)
	folder := kit.NewText(words.PathTail(project.Folder), kit.Detail, p.Dim)
	tile := kit.NewTile(p, kit.Pad(6, 12, kit.Column(2, name, folder)), func() {
		page.chosen = project
		page.turnTo(nil)
	})
	tile.Name = project.Name
	tile.OnFocused = func() { page.side.Reveal(key) }
	return kit.ListRow{Object: tile, Update: func() { tile.Select(project.Folder == page.chosen.Folder) }}
}

func (page *Page) turnTo(befores []int64) {
	page.befores = befores
	page.side.Set(page.rows)
	page.heading.Set(words.Join(page.chosen.Name), page.palette.Text)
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
	var blocks []func() []sheet.Line
	for i := range shown.Nodes {
		blocks = append(blocks, func() []sheet.Line { return page.lines(shown.Nodes, i) })
	}
	if continues {
		page.list.Update(sheet.Lazy(blocks), 0)
	} else {
		page.list.Open(sheet.Lazy(blocks))
	}
	note := translations.T("graph.noWork")
	if err != nil {
		note = words.Problem(err)
	}
	if len(shown.Nodes) == 0 {
		kit.Fill(page.chart, kit.NewText(note, kit.Body, page.palette.Dim))
		return
	}
	chart, scroll := lanes(page.palette, shown.Nodes, page.open)
	kit.Fill(page.chart, chart)
	page.Content.Refresh()
	scroll.ScrollToOffset(fyne.NewPos(scroll.Content.MinSize().Width, 0))
}

func (page *Page) lines(nodes []core.Node, i int) []sheet.Line {
	p, node := page.palette, nodes[i]
	line := sheet.Text(words.Node(node), kit.Body, p.Dim)
	line.Indent, line.OneRow, line.Roomy, line.Trail, line.Tap = labelColumn, true, true, words.When(node.At, page.env.Now()), func() { page.open(node.Session, node.Seq) }
	line.Mark, line.MarkInk = markOf(p, node)
	if i == 0 || nodes[i-1].Session != node.Session {
		line.Gap, line.Labels = 8, []sheet.Label{{Span: sheet.Span{Text: words.Join(core.Clip(node.Label, 16)), Face: kit.Caption, Ink: p.Dim}, Right: labelColumn - 32}}
	}
	if node.Kind == core.Prompted {
		line.Spans[0].Ink = p.Text
	}
	worktree := ""
	if node.Kind == core.Prompted && node.Worktree != node.Project {
		worktree = translations.T("graph.worktree", "Name", filepath.Base(node.Worktree))
	}
	tools := sheet.Text(words.Join(worktree, words.ToolUse(node.Tools)), kit.Detail, p.Dim)
	tools.Indent, tools.OneRow = labelColumn, true
	return slices.DeleteFunc([]sheet.Line{line, tools}, func(l sheet.Line) bool { return l.Spans[0].Text == "" })
}
