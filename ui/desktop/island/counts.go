package island

import (
	"slices"
	"strconv"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/ui/present/triage"
	"skerry/ui/widgets"
)

// countsView shows how many sessions wait, have failed, work and are done. It leaves out a state that none is in.
type countsView struct {
	content *fyne.Container
	inWords bool
	cells   [len(triage.CountedStates)]countCell
}

type countCell struct {
	row  *fyne.Container
	mark *widgets.Icon
	text *widgets.Text
}

// newCountsView makes counts that are bare numbers beside their states' shapes, or else have the states' names too.
func newCountsView(inWords bool) *countsView {
	face := widgets.Caption
	var gap, inner float32 = 5, 1
	if inWords {
		face = widgets.Detail
		gap, inner = 12, 4
	}
	v := &countsView{content: widgets.Row(gap), inWords: inWords}
	for i, state := range triage.CountedStates {
		cell := &v.cells[i]
		cell.mark = widgets.NewIcon(widgets.ShapeOf(state), palette.Of(state))
		cell.text = widgets.NewText("", face, palette.Text).Whole()
		cell.row = widgets.Row(inner, cell.mark, cell.text)
		v.content.Add(cell.row)
	}
	return v
}

// draw counts the sessions, and returns their total. Working is the shape for those that work, which may be a spinner.
func (v *countsView) draw(sessions []core.Session, working widgets.Shape) (total int) {
	counts := triage.Count(sessions)
	for i, state := range triage.CountedStates {
		cell := v.cells[i]
		widgets.ShowIf(counts.Of(state) > 0, cell.row)
		if counts.Of(state) == 0 {
			continue
		}
		shape := widgets.ShapeOf(state)
		ink := palette.Of(state)
		if state == core.Working {
			shape = working
		} else if state == core.Done && slices.ContainsFunc(sessions, hasUnreadFailingTests) {
			ink = palette.Of(core.DoneFailing) // green would say that all is well
		}
		cell.mark.Set(shape, ink)
		if v.inWords {
			cell.text.Set(counts.InWords(state), palette.Dim)
		} else {
			cell.text.Set(strconv.Itoa(counts.Of(state)), palette.Text)
		}
		widgets.Arrange(cell.row)
	}
	widgets.Arrange(v.content)
	return counts.Total()
}

func hasUnreadFailingTests(s core.Session) bool {
	return !s.Dismissed && s.DisplayState() == core.DoneFailing
}
