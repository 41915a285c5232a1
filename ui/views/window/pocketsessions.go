package window

import (
	"fyne.io/fyne/v2"

	"skerry/translations"
	"skerry/ui/widgets"
)

// pocketSessions is a phone's page of sessions, with the search above them and the plans' limits below.
type pocketSessions struct {
	*frame
	content, empty, body *fyne.Container
	list                 *pocketList
	search               *search
	history              *pocketHistory
	gauges               *gauges
}

func newPocketSessions(f *frame, redraw func()) *pocketSessions {
	p := f.palette
	s := &pocketSessions{frame: f, search: newSearch(f, redraw), history: newPocketHistory(f, redraw)}
	s.gauges = newGauges(f)
	s.list = newPocketList(f, s.history, func(session, _ string) { f.open(Place{Session: session}) })
	launch := widgets.NewButton(p, translations.T("launch.title"), widgets.Ordinary, f.launch)
	s.empty = widgets.Empty(p, translations.T("empty.title"), translations.T("phone.emptyHint"), launch.Tile)
	lists := widgets.Stack(s.list.rows.Content, s.search.results)
	s.body = widgets.Column(0, widgets.Pad(8, 12, s.search.field), widgets.Grow(lists), s.gauges.content)
	s.content = widgets.Stack(s.empty, s.body)
	return s
}

func (s *pocketSessions) draw() {
	s.history.follow()
	bare := len(s.snapshot.Sessions)+len(s.history.sessions)+s.snapshot.Import.Total == 0 && !s.history.isFiltered()
	widgets.ShowIf(bare, s.empty)
	widgets.ShowIf(!bare, s.body)
	widgets.ShowIf(s.search.active(), s.search.results)
	widgets.ShowIf(!s.search.active(), s.list.rows.Content)
	s.list.draw()
	s.gauges.draw()
	widgets.Arrange(s.body)
}
