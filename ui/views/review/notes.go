package review

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
)

const (
	mostNotes      = 8
	leastNoteWidth = 340
)

// notes are what is said about the whole set: warnings above the files, and what checkpoints leave out below them.
type notes struct {
	pane           *Pane
	warnings, gaps *fyne.Container
	finish         widgets.Button
	firstGap       *widgets.Text

	said  []string // the warnings that are drawn
	width float32  // that they are wrapped to
}

func newNotes(v *Pane) *notes {
	p := v.palette
	n := &notes{pane: v, warnings: widgets.Column(0), firstGap: widgets.NewText("", widgets.Detail, p.Dim)}
	n.finish = widgets.NewButton(p, translations.T("review.finish"), widgets.Ordinary, func() {
		v.confirm(core.Scope{Session: v.session.ID, Rest: true}, "")
	})
	row := widgets.Row(6, widgets.NewIcon(widgets.Ring, p.Faint), widgets.Grow(n.firstGap))
	tile := widgets.NewTile(p, widgets.Pad(6, 8, row), func() {
		v.dialogs.Tell(translations.T("review.gaps"), noteList(present.Notes(v.review.ChangeSet)))
	})
	tile.Name = translations.T("review.gaps")
	n.gaps = widgets.Pad(4, 8, tile)
	n.warnings.Hide()
	return n
}

func (n *notes) draw() {
	v := n.pane
	gaps := present.Notes(v.review.ChangeSet)
	widgets.ShowIf(len(gaps) > 0, n.gaps)
	if len(gaps) > 0 {
		n.firstGap.Set(gaps[0], v.palette.Dim)
	}
	warnings := v.review.Warnings()
	if !slices.Equal(warnings, n.said) {
		n.said = warnings
		n.drawWarnings()
	}
}

func (n *notes) drawWarnings() {
	v := n.pane
	column := widgets.Column(4)
	for _, warning := range n.said {
		column.Add(widgets.Prose(warning, widgets.Detail, v.palette.Amber, max(n.width, leastNoteWidth)-2*side))
	}
	if v.review.Left > 0 {
		column.Add(widgets.Row(0, n.finish.Tile, widgets.Space()))
	}
	widgets.ShowIf(len(n.said) > 0, n.warnings)
	widgets.Fill(n.warnings, widgets.Pad(6, side, column))
}

// fit wraps the warnings again for a new width, once the layout that is under way has ended.
func (n *notes) fit(width float32) {
	changed := width != n.width
	n.width = width
	if changed && len(n.said) > 0 {
		n.pane.env.After(0, func() {
			n.drawWarnings()
			widgets.Arrange(n.pane.column)
		})
	}
}

func noteList(notes []string) *fyne.Container {
	column := widgets.Column(8)
	for _, note := range notes[:min(len(notes), mostNotes)] {
		column.Add(widgets.Paragraph(note, widget.LowImportance))
	}
	return column
}
