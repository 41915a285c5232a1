package window

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/views/review"
	"skerry/ui/views/settings"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// sessionsPage is the three columns: all sessions, the selected one's conversation, and its changes.
type sessionsPage struct {
	*frame
	content, empty, body, side, foot, third *fyne.Container
	columns                                 *columns
	list                                    *sessionList
	search                                  *search
	history                                 *history
	limits                                  *widgets.LimitMeters
	detail                                  *detail
	review                                  *review.Pane

	entered  bool
	chosen   bool // by the user, since the last drawing
	selected string
	entry    int64        // to turn to, once the session is there
	past     core.Session // the selected one, if it is not in the snapshot
	pastSeen int
	find     widgets.Fetch[core.Session]
}

func newSessionsPage(f *frame) *sessionsPage {
	p := f.palette
	s := &sessionsPage{
		frame:  f,
		limits: widgets.NewLimitMeters(p, false),
		review: review.New(f.env, p, f.dialogs),
		third:  widgets.Stack(),
	}
	s.search = newSearch(f, s.draw)
	s.history = newHistory(f, s.draw)
	s.detail = newDetail(f, s.toggleChanges, s.look)
	s.list = newSessionList(f, s.history.more, func(session, request string) {
		s.detail.wanted = request
		if theme.Touch {
			f.open(Place{Session: session})
			return
		}
		s.choose(session, 0)
		s.draw()
	})
	hint := "phone.emptyHint"
	next := []fyne.CanvasObject{widgets.NewButton(p, translations.T("launch.title"), widgets.Ordinary, f.launch).Tile}
	if !theme.Touch {
		check := widgets.NewButton(p, translations.T("window.checkAgents"), widgets.Ordinary, func() {
			f.open(Place{Tab: Settings, Section: settings.Agents})
		})
		hint = "window.emptyHint"
		next = append(next, check.Tile)
	}
	s.empty = widgets.Empty(p, translations.T("empty.title"), translations.T(hint), next...)
	s.foot = widgets.Pad(12, 16, widgets.Column(12, s.history.progress, s.limits.Container))
	lists := widgets.Stack(s.list.rows.Content, s.search.results)
	s.side = widgets.Column(0, widgets.Pad(8, 12, s.search.field), widgets.Grow(lists), s.foot)
	s.columns = (&columns{resized: s.placeChanges, narrow: theme.Touch})
	s.body = s.side
	if !theme.Touch { // a phone has a page for each column
		s.body = container.New(s.columns, widgets.Panel(p.Panel, 0, s.side), s.detail.content, s.third)
	}
	s.content = widgets.Stack(s.empty, s.body)
	s.placeChanges()
	return s
}

func (s *sessionsPage) leave() {
	s.entered = false
	s.detail.leave()
	s.review.Leave()
}

func (s *sessionsPage) choose(session string, entry int64) {
	s.chosen = true
	if entry != 0 {
		s.detail.ways[session] = asTimeline
	}
	s.selected = session
	s.entry = entry
	if entry != 0 && s.columns.swapped {
		s.toggleChanges()
	}
}

// step selects the next session in the list, or the one before.
func (s *sessionsPage) step(direction int) {
	order := s.list.order
	if at := slices.Index(order, s.selected) + direction; at >= 0 && at < len(order) {
		s.choose(order[at], 0)
		s.draw()
		s.list.reveal(order[at])
	}
}

// look shows the selected session in another way, with the keyboard there.
func (s *sessionsPage) look(way string) {
	s.detail.ways[s.selected] = way
	s.detail.typing = !theme.Touch
	if s.columns.swapped {
		s.toggleChanges()
	}
	s.draw()
}

func (s *sessionsPage) toggleChanges() {
	s.columns.swapped = s.columns.narrow && !s.columns.swapped
	s.placeChanges()
	s.draw()
	if !theme.Touch && (s.columns.swapped || !s.columns.narrow) {
		s.review.Focus()
	}
}

// placeChanges gives them a column of their own or, in a narrow window, the timeline's place.
func (s *sessionsPage) placeChanges() {
	c := s.columns
	s.third.Objects = nil
	widgets.ShowIf(!c.narrow, s.third)
	if !c.narrow {
		s.third.Objects = []fyne.CanvasObject{s.review.Content}
	}
	widgets.ShowIf(c.narrow, s.detail.header.changes.Tile)
	s.detail.header.changes.Select(c.swapped)
	s.detail.header.swapped = c.swapped
	s.detail.instead = nil
	if c.swapped {
		s.detail.instead = s.review.Content
	}
	s.third.Refresh()
	s.env.After(0, s.draw)
}

func (s *sessionsPage) draw() {
	if s.snapshot == nil || !s.entered {
		return
	}
	s.history.follow()
	s.followTerminal()
	live := slices.DeleteFunc(present.ByUrgency(s.snapshot.Sessions), func(session *core.Session) bool {
		return !session.Live()
	})
	bare := len(s.snapshot.Sessions)+len(s.history.sessions)+s.snapshot.Import.Total == 0
	widgets.ShowIf(bare, s.empty)
	widgets.ShowIf(!bare, s.body)
	if unchosen := s.selected == "" && !theme.Touch; unchosen && len(live) > 0 {
		s.selected = live[0].ID
	} else if unchosen && len(s.history.sessions) > 0 {
		s.selected = s.history.sessions[0].ID
	}
	widgets.ShowIf(s.search.active(), s.search.results)
	widgets.ShowIf(!s.search.active(), s.list.rows.Content)
	s.list.draw(live, s.history, s.selected)
	s.limits.Draw(s.snapshot, s.env.Now())
	widgets.ShowIf(s.limits.Visible() || s.history.progress.Visible(), s.foot)
	widgets.Arrange(s.side)
	session := s.current()
	widgets.ShowIf(session != nil, s.detail.content)
	widgets.ShowIf(session != nil, s.review.Content)
	if session == nil {
		s.detail.leave()
		return
	}
	if greedy := s.detail.wayOf(session) != asTimeline; greedy != s.columns.greedy {
		s.columns.greedy = greedy
		widgets.Arrange(s.body)
	}
	s.detail.draw(session, s.entry)
	if s.OnSessionDrawn != nil {
		s.OnSessionDrawn(s.chosen)
	}
	s.chosen = false
	s.entry = 0
	if !s.columns.narrow || s.columns.swapped {
		s.review.Follow(*session)
	} else {
		s.review.Leave()
	}
}

// current gives the selected session, or nil while it is being fetched.
func (s *sessionsPage) current() *core.Session {
	if session := s.snapshot.Session(s.selected); session != nil {
		s.past = *session
		s.pastSeen = -1
		return session
	}
	if at := slices.IndexFunc(s.history.sessions, func(past core.Session) bool { return past.ID == s.selected }); at >= 0 {
		s.past = s.history.sessions[at]
	} else if s.selected != "" && s.pastIsStale() {
		s.pastSeen = s.snapshot.HistoryVersion
		s.find.Ask(s.env, core.FindSession{Session: s.selected}, func(past core.Session, err error) {
			s.past = past
			if err != nil && theme.Touch {
				s.open(Place{})
			} else if err != nil {
				s.selected = ""
			}
			s.draw()
		})
	}
	if s.past.ID != s.selected || s.selected == "" {
		return nil
	}
	return &s.past
}

// pastIsStale reports whether the selected session, which is not live, has to be fetched.
func (s *sessionsPage) pastIsStale() bool {
	missing := s.past.ID != s.selected && !s.find.Pending()
	return missing || s.pastSeen != s.snapshot.HistoryVersion
}
