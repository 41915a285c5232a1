package review

import (
	"fyne.io/fyne/v2"

	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/present/changes"
	"skerry/ui/widgets"
)

// The icons of the two forms of a diff.
const (
	unifiedShape widgets.Shape = `<path stroke-width="1.3" d="M1.5 2.5h11v9h-11zM1.5 7h11"/>`
	pairedShape  widgets.Shape = `<path stroke-width="1.3" d="M1.5 2.5h11v9h-11zM7 2.5v9"/>`
)

// A bar is the top of the pane: which changes are shown, their totals, and what can be done with all of them.
type bar struct {
	pane                           *Pane
	content, row, wayRow, turnRow  *fyne.Container
	sendRow                        *fyne.Container
	sendable                       int // how many comments that row is for
	way                            *widgets.Tile
	wayName, summary, turnName     *widgets.Text
	undo, unify, pair, back, forth widgets.Button
	more                           widgets.Button
}

func newBar(v *Pane) *bar {
	p := v.palette
	b := &bar{
		pane:     v,
		wayName:  widgets.NewText("", widgets.Strong, p.Text).Whole().AtMost(150),
		summary:  widgets.NewText("", widgets.Detail, p.Dim),
		turnName: widgets.NewText("", widgets.Body, p.Text),
	}
	icon := func(key string, shape widgets.Shape, action func()) widgets.Button {
		return widgets.NewIconButton(p, translations.T(key), shape, widgets.Quiet, action)
	}
	b.wayRow = widgets.Row(4, b.wayName, widgets.NewIcon(widgets.Down, p.Dim))
	b.way = widgets.NewTile(p, widgets.AtLeast(0, widgets.ButtonHeight, widgets.Pad(0, 8, b.wayRow)), func() {
		v.showMenu(widgets.AreaOf(b.way), v.wayCommands())
	})
	b.way.Name = translations.T("review.which")
	b.way.Tip = b.way.Name
	b.undo = widgets.NewButton(p, translations.T("review.undo"), widgets.Ordinary, v.undo)
	b.unify = icon("review.unified", unifiedShape, v.toggleSideBySide)
	b.pair = icon("review.sideBySide", pairedShape, v.toggleSideBySide)
	b.more = icon("review.more", widgets.Dots, func() { v.showMenu(widgets.AreaOf(b.more.Tile), v.paneCommands()) })
	b.back = icon("review.earlier", widgets.Left, func() { v.stepTurn(-1) })
	b.forth = icon("review.later", widgets.Right, func() { v.stepTurn(1) })
	b.row = widgets.Row(4,
		b.way, widgets.Grow(b.summary), b.undo.Tile, b.unify.Tile, b.pair.Tile, b.more.Tile, v.Corner)
	b.turnRow = widgets.Row(4, b.back.Tile, widgets.Grow(b.turnName), b.forth.Tile)
	b.sendRow = widgets.Row(0)
	b.sendRow.Hide()
	b.content = widgets.Pad(8, 8, widgets.Column(4, b.row, b.turnRow, b.sendRow))
	return b
}

func (b *bar) draw() {
	v := b.pane
	p := v.palette
	b.wayName.Set(v.review.Way.Label(), p.Text)
	b.summary.Set(changes.Summary(v.listed), p.Dim)
	widgets.ShowIf(v.review.CanUndo(), b.undo.Tile)
	widgets.ShowIf(v.review.Way == changes.ByTurn, b.turnRow)
	b.turnName.Set(present.Turn(v.neighbour(0)), p.Text)
	b.back.Enable(v.neighbour(-1).Number != 0)
	b.forth.Enable(v.neighbour(1).Number != 0)
	if count := len(v.comments); count != b.sendable {
		b.sendable = count
		send := widgets.NewButton(p, translations.T("comment.send", "N", count), widgets.Primary, v.sendComments)
		widgets.ShowIf(count > 0, b.sendRow)
		widgets.Fill(b.sendRow, widgets.Space(), send.Tile)
	}
	b.fit()
	widgets.Arrange(b.wayRow)
}

// fit offers the other form of the diff where there is room for both forms.
func (b *bar) fit() {
	v := b.pane
	offered := len(v.listed) > 0 && v.diffs.hasRoomForPair()
	widgets.ShowIf(offered && *v.sideBySide, b.unify.Tile)
	widgets.ShowIf(offered && !*v.sideBySide, b.pair.Tile)
	widgets.Arrange(b.row)
}
