package review

import (
	"image/color"
	"slices"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present/changes"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

const (
	pointerRow = 26
	levelWidth = 12
	mostLevels = 6 // deeper rows are not indented any further
	leastRows  = 2

	renamedShape widgets.Shape = `<path d="M2 7h9.5M8.2 3.7L11.5 7l-3.3 3.3"/>`
)

// A tree is the changed files by folder, under a field that filters them.
type tree struct {
	pane               *Pane
	content, filterRow *fyne.Container
	filter             *widgets.Field
	progress           *widgets.Text
	view               *textview.View

	nodes  []changes.Node
	folded map[string]bool
	hidden bool // by the user
}

func newTree(v *Pane) *tree {
	t := &tree{
		pane:     v,
		filter:   widgets.NewField(translations.T("review.filter")),
		progress: widgets.NewText("", widgets.Detail, v.palette.Dim).Whole(),
		view:     textview.New(v.palette, side),
		folded:   map[string]bool{},
	}
	t.filter.OnChanged = t.filterBy
	t.filter.OnSubmitted = func(string) { v.Focus() }
	t.filter.OnEscape = func() {
		t.filter.SetText("")
		v.Focus()
	}
	t.filter.OnKey = t.arrowKey
	t.view.OnKey = func(name fyne.KeyName) bool { return t.arrowKey(name) || v.key(name, t.view.Repeated()) }
	t.view.OnMenu = func(block int, at fyne.Position) {
		if file := t.nodes[block].File; file >= 0 {
			v.showMenu(widgets.Area{At: at}, v.fileCommands(v.listed[file].ID, 0))
		}
	}
	t.filterRow = widgets.Row(8, widgets.Grow(t.filter), t.progress)
	t.content = widgets.Column(4, widgets.Pad(0, 10, t.filterRow), widgets.Grow(t.view))
	return t
}

func (t *tree) filterBy(text string) {
	if v := t.pane; text != v.review.Filter {
		v.review.Filter = text
		clear(t.folded) // or a folder could hide what has been found
		v.draw()
	}
}

func (t *tree) arrowKey(name fyne.KeyName) (taken bool) {
	switch name {
	case fyne.KeyDown:
		t.pane.stepFile(1)
	case fyne.KeyUp:
		t.pane.stepFile(-1)
	default:
		return false
	}
	return true
}

// reset makes the tree ready for another session.
func (t *tree) reset() {
	clear(t.folded)
	t.filter.SetText("")
	t.view.Open(textview.Lazy(nil))
}

func (t *tree) toggle() {
	t.hidden = !t.hidden
	t.filter.SetText("") // a filter must not go on working out of sight
	t.pane.draw()
	t.pane.Focus()
}

func (t *tree) focusFilter() {
	t.hidden = false
	t.pane.draw()
	widgets.Focus(t.filter)
}

// isOfUse reports whether there is anything to choose from, or a filter to take back.
func (t *tree) isOfUse() bool { return len(t.pane.review.Files) > 1 || t.filter.Text != "" }

// heightWithin gives the height of the filter and of as many whole rows as there are and fit.
func (t *tree) heightWithin(most float32) float32 {
	rows := min(len(t.nodes), max(int(most/rowHeight()), leastRows))
	height := t.content.MinSize().Height + float32(rows)*rowHeight()
	if rows == len(t.nodes) {
		height += 8 // a view keeps this much room under its last row
	}
	return height
}

func (t *tree) draw() {
	v := t.pane
	t.nodes = changes.Tree(v.listed, t.folded)
	t.redraw()
	widgets.ShowIf(t.isOfUse() && !t.hidden, t.content)
	t.progress.Set(v.review.Progress(), v.palette.Dim)
	widgets.ShowIf(t.progress.String() != "", t.progress)
	widgets.Arrange(t.filterRow)
}

func (t *tree) redraw() {
	t.view.Update(&textview.List[changes.Node]{Items: t.nodes, Draw: t.lines}, 0)
}

// showCurrent marks the current file, and scrolls no further than it takes to see its row.
func (t *tree) showCurrent() {
	t.redraw()
	file := t.pane.place(t.pane.current)
	at := slices.IndexFunc(t.nodes, func(n changes.Node) bool { return n.File == file })
	first, last := t.view.InView()
	switch {
	case at < 0:
	case at <= first:
		t.view.ScrollTo(at)
	case at >= last:
		t.view.ScrollTo(at - max(int(t.view.Size().Height/rowHeight())-1, 0))
	}
}

func (t *tree) lines(node changes.Node) []textview.Line {
	v := t.pane
	p := v.palette
	line := textview.Text(node.Name, widgets.Body, p.Dim)
	line.Indent = 20 + levelWidth*float32(min(node.Depth, mostLevels))
	line.OneRow = true
	line.Roomy = true
	if node.File < 0 {
		line.Mark = foldShape(node.Folded)
		line.MarkInk = p.Faint
		line.Tap = func() {
			t.folded[node.Folder] = !node.Folded
			v.draw()
		}
		return []textview.Line{line}
	}
	f := v.listed[node.File]
	line.Mark, line.MarkInk = markOf(p, f)
	line.Trail = changes.Lines(f)
	line.Tap = func() { v.goTo(f.ID) }
	line.Spans[0].Struck = f.Kind == core.FileDeleted
	if f.Seen {
		line.Mark = widgets.Tick
		line.MarkInk = p.Dim
	} else if f.Doubt != core.ChangedByGit {
		line.Spans[0].Ink = p.Text
	}
	if f.ID == v.current {
		line.Ground = p.Raised
	}
	return []textview.Line{line}
}

func foldShape(folded bool) widgets.Shape {
	if folded {
		return widgets.Right
	}
	return widgets.Down
}

// markOf gives the icon that says what became of a file, unless there is more to know about it.
func markOf(p *theme.Palette, f core.ChangedFile) (widgets.Shape, color.NRGBA) {
	switch {
	case f.Doubt != "" && f.Doubt != core.ChangedByGit && !f.Restored:
		return widgets.Triangle, p.Amber
	case f.SinceSeen != nil:
		return widgets.Dot, p.Blue
	case f.Kind == core.FileCreated:
		return widgets.Plus, p.Green
	case f.Kind == core.FileDeleted:
		return widgets.Dash, p.Coral
	case f.Kind == core.FileRenamed:
		return renamedShape, p.Dim
	}
	return widgets.Pencil, p.Faint
}

func rowHeight() float32 {
	if theme.Touch {
		return theme.TouchTarget
	}
	return pointerRow
}
