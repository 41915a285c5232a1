package window

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/translations"
	"skerry/ui/views/settings"
	"skerry/ui/widgets"
)

// sessionsPage is the selected session's conversation and its changes, in two panes that the user can arrange.
type sessionsPage struct {
	*reader
	content, empty, panes, changesPane *fyne.Container
	divider                            *widgets.Divider
	layout                             *Layout
	// rearranged is called when the user has changed the layout.
	rearranged func()

	fold, fillChanges, unfillChanges, unfill widgets.Button

	greedy bool // the conversation is a terminal, which needs the room of both panes
}

func newSessionsPage(f *frame, layout *Layout, redraw, rearranged func()) *sessionsPage {
	p := f.palette
	s := &sessionsPage{reader: newReader(f, redraw), layout: layout, rearranged: rearranged}
	launch := widgets.NewButton(p, translations.T("launch.title"), widgets.Primary, f.launch)
	past := widgets.NewButton(p, translations.T("tab.history"), widgets.Ordinary, func() { f.open(Place{Tab: History}) })
	check := widgets.NewButton(p, translations.T("window.checkAgents"), widgets.Ordinary, func() {
		f.open(Place{Tab: Settings, Section: settings.Agents})
	})
	hint := translations.T("window.emptyHint")
	s.empty = widgets.Empty(p, translations.T("window.emptyTitle"), hint, launch.Tile, past.Tile, check.Tile)
	s.changesPane = widgets.Stack()
	s.divider = widgets.NewDivider(p, s.dragTo, rearranged)
	conversation := widgets.Stack(s.detail.content)
	s.panes = container.New(split{s.conversationWidth}, conversation, s.changesPane, s.divider)
	s.content = widgets.Stack(s.panes, widgets.Yielding(s.empty))
	s.review.Remember(&layout.SideBySide, rearranged)
	s.addButtons()
	return s
}

func (s *sessionsPage) addButtons() {
	button := func(key string, shape widgets.Shape, action func()) widgets.Button {
		return widgets.NewIconButton(s.palette, translations.T(key), shape, widgets.Quiet, action)
	}
	s.fold = button("window.toggleChanges", widgets.RightPane, s.foldChanges)
	s.unfill = button("window.unfill", widgets.Shrink, func() { s.fill("") })
	s.fillChanges = button("window.fillChanges", widgets.Expand, func() { s.fill(ChangesPane) })
	s.unfillChanges = button("window.unfill", widgets.Shrink, func() { s.fill("") })
	s.detail.header.corner.Objects = []fyne.CanvasObject{s.fold.Tile, s.unfill.Tile}
	s.review.Corner.Objects = []fyne.CanvasObject{s.fillChanges.Tile, s.unfillChanges.Tile}
}

func (s *sessionsPage) dragTo(x float32) {
	whole := s.panes.Size().Width
	s.layout.ChangesShare = 1 - clamp(x, leastPaneWidth, whole-leastPaneWidth)/whole
	widgets.Arrange(s.panes)
}

func (s *sessionsPage) conversationWidth(whole fyne.Size) float32 {
	if s.placeChanges(whole.Width) {
		s.env.Do(s.redraw) // not in the middle of a layout
	}
	return clamp(whole.Width*(1-s.layout.ChangesShare), leastPaneWidth, whole.Width-leastPaneWidth)
}

// placeChanges gives the changes a pane of their own, or leaves them to take the conversation's place. It reports
// whether that has changed.
func (s *sessionsPage) placeChanges(width float32) (changed bool) {
	filled := s.layout.Filled
	covered := filled == ChangesPane
	narrow := !covered && (width < 2*leastPaneWidth || s.greedy || filled == ConversationPane)
	beside := covered || !narrow && !s.layout.ChangesFolded
	changed = covered != s.covered || narrow != s.narrow || beside != s.beside
	s.covered = covered
	s.narrow = narrow
	s.beside = beside
	if changed {
		s.swap(false)
		s.changesPane.Objects = nil
		if beside {
			s.detail.vacate(s.review.Content)
			widgets.Fill(s.changesPane, s.review.Content)
		}
	}
	widgets.ShowIf(!covered, s.panes.Objects[0])
	widgets.ShowIf(beside, s.changesPane)
	widgets.ShowIf(beside && !covered, s.divider)
	widgets.ShowIf(!narrow, s.fold.Tile)
	widgets.ShowIf(filled == ConversationPane, s.unfill.Tile)
	widgets.ShowIf(covered, s.unfillChanges.Tile)
	widgets.ShowIf(!covered, s.fillChanges.Tile)
	return changed
}

func (s *sessionsPage) foldChanges() {
	if s.narrow {
		s.toggleChanges()
		return
	}
	s.layout.ChangesFolded = !s.layout.ChangesFolded
	s.layout.Filled = ""
	s.rearranged()
}

// fill has a pane fill the window or, with none or the one that already does, puts the panes back.
func (s *sessionsPage) fill(pane Pane) {
	if pane == s.layout.Filled {
		pane = ""
	}
	s.layout.Filled = pane
	s.rearranged()
	if pane == ChangesPane {
		s.review.Focus()
	}
}

// uncover makes sure that the conversation is on screen.
func (s *sessionsPage) uncover() {
	if s.covered {
		s.fill("")
	}
}

// toggleChanges takes the keyboard to the changes. In a narrow window it swaps them with the conversation.
func (s *sessionsPage) toggleChanges() {
	switch {
	case s.swapped:
		s.look(asTimeline)
	case s.narrow:
		s.look(asChanges)
	default:
		if !s.beside {
			s.foldChanges()
		}
		s.review.Focus()
	}
}

func (s *sessionsPage) draw() {
	if session := s.current(); session != nil {
		s.greedy = s.detail.wayOf(session) != asTimeline
	}
	widgets.ShowIf(s.selected == "", s.empty)
	widgets.ShowIf(s.selected != "", s.panes)
	widgets.Arrange(s.panes)
	s.reader.draw()
}
