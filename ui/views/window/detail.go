package window

import (
	"cmp"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/ui/views/card"
	"skerry/ui/views/termview"
	"skerry/ui/views/timeline"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	margin     = 20
	cardMargin = 12
	cardRows   = 8
)

// detail is one session: what it is, what it has done, what it asks, and what the user says to it.
type detail struct {
	*frame
	content, middle, asking, talk *fyne.Container
	header                        *header
	timeline                      *timeline.View
	terminal                      *termview.Live
	replay                        *termview.Replay
	instead                       fyne.CanvasObject // of all those
	ways                          map[string]string // by session, where the user has chosen
	typing                        bool              // it is to take the keyboard, once it is drawn
	composer                      *composer
	card                          *card.Card
	cardShort                     bool
	wanted                        string // the request that was picked in the inbox

	session   core.Session
	not       core.DisabledReasons
	notSeen   talkVersion
	abilities widgets.Fetch[core.DisabledReasons]
}

// talkVersion changes whenever what a session can be told may have.
type talkVersion struct {
	session string
	state   core.State
	runner  core.Runner
	outbox  int
	period  int64
}

func newDetail(f *frame, toggleChanges func(), look func(way string)) *detail {
	d := &detail{
		frame:    f,
		header:   newHeader(f, toggleChanges, look),
		timeline: timeline.New(f.env, f.palette, margin),
		middle:   widgets.Stack(),
		asking:   widgets.Pad(4, margin, widgets.Stack()),
	}
	d.terminal = termview.NewLive(f.env, f.report)
	d.replay = termview.NewReplay(f.env, f.palette)
	d.ways = map[string]string{}
	if !theme.Touch {
		d.terminal.OnBareWindow()
		d.replay.OnBareWindow()
	}
	d.composer = newComposer(f, func() { d.content.Refresh() }, d.timeline.ToEnd)
	d.talk = widgets.Pad(8, margin, d.composer.content)
	d.timeline.Text.OnLink = f.followLink
	d.timeline.OpenSession = func(id string) { f.open(Place{Tab: Sessions, Session: id}) }
	d.asking.Hide()
	top := widgets.Pad(10, margin, d.header.content)
	if theme.Touch {
		top = widgets.Pad(4, 4, d.header.content)
		d.talk = widgets.Pad(8, 8, d.composer.content)
		d.asking = widgets.Pad(4, 8, widgets.Stack())
		d.asking.Hide()
	}
	d.content = widgets.Column(0, widgets.Panel(theme.Mix(f.palette.Background, f.palette.Panel, 0.5), 0, top),
		widgets.Grow(d.middle), d.asking, d.talk)
	return d
}

// wayOf gives how a session is shown. Unless the user has chosen, one that only its terminal tells of opens there.
func (d *detail) wayOf(s *core.Session) string {
	way := d.ways[s.ID]
	hosted := s.Hosting.Terminal != ""
	switch {
	case way == "" && hosted && d.needsTerminal(s):
		d.ways[s.ID] = asTerminal
	case way == "" || !hosted || way == asTerminal && !s.Live():
		return asTimeline
	}
	return d.ways[s.ID]
}

// needsTerminal reports whether only a session's terminal can show what it does or asks.
func (d *detail) needsTerminal(s *core.Session) bool {
	if !s.Live() || s.Hosting.Structured {
		return false
	}
	return !s.HasReported || s.State == core.Waiting && !d.snapshot.Asks(s.ID)
}

func (d *detail) leave() {
	d.closeCard()
	widgets.ShowIf(true, d.ground)
	d.terminal.Leave()
	d.replay.Leave()
}

// drawMiddle shows the timeline, or else something that needs all the room.
func (d *detail) drawMiddle(s *core.Session) {
	way := d.wayOf(s)
	views := map[string]fyne.CanvasObject{
		asTimeline: d.timeline.Content,
		asTerminal: d.terminal.Content,
		asReplay:   d.replay.Content,
	}
	middle := views[way]
	middle = cmp.Or(d.instead, middle)
	d.header.way = way
	d.header.compact = middle != d.timeline.Content
	widgets.ShowIf(!d.header.compact, d.talk)
	if len(d.middle.Objects) == 0 || d.middle.Objects[0] != middle {
		if d.canvas.Focused() == d.terminal.View || d.canvas.Focused() == d.composer.field {
			d.canvas.Unfocus()
		}
		widgets.Fill(d.middle, middle)
	}
	d.drawTalk()
	widgets.ShowIf(middle != d.terminal.Content && middle != d.replay.Content, d.ground)
	if middle == d.terminal.Content {
		d.terminal.Follow(s)
	} else {
		d.terminal.Leave()
	}
	if middle == d.replay.Content {
		d.replay.Follow(s)
	} else {
		d.replay.Leave()
	}
	switch typing := d.typing; {
	case typing && middle == d.terminal.Content:
		d.canvas.Focus(d.terminal.View)
	case typing && middle == d.replay.Content:
		d.canvas.Focus(d.replay.Slider)
	case typing && middle == d.timeline.Content:
		d.composer.focus()
	}
	d.typing = false
}

// draw also turns to an entry of the timeline, if one is given.
func (d *detail) draw(s *core.Session, entry int64) {
	if s.ID != d.session.ID || entry != 0 {
		d.not = core.DisabledReasons{}
		d.notSeen = talkVersion{}
		d.timeline.Open(*s, entry)
	}
	d.session = *s
	stored := d.snapshot.OutboxVersion + d.snapshot.HistoryVersion
	now := talkVersion{s.ID, s.State, s.Runner, stored, d.env.Now().UnixNano() / int64(ageEvery)}
	if now != d.notSeen {
		d.notSeen = now
		d.abilities.Ask(d.env, core.Abilities{Session: s.ID}, func(not core.DisabledReasons, _ error) {
			d.not = not
			d.drawTalk()
		})
	}
	d.drawMiddle(s)
	d.drawCard()
	d.timeline.Follow(*s, len(d.snapshot.Requests))
	widgets.Arrange(d.content)
}

func (d *detail) drawTalk() {
	d.header.draw(&d.session, d.not)
	d.composer.draw(&d.session, d.not)
	widgets.Arrange(d.content)
}

func (d *detail) drawCard() {
	requests := d.snapshot.Requests
	at := d.requestAt()
	if at < 0 || d.header.compact {
		d.closeCard()
		return
	}
	if d.card == nil || d.card.ID() != requests[at].ID || d.short() != d.cardShort {
		d.closeCard()
		p := d.palette
		d.cardShort = d.short()
		width := max(d.content.Size().Width-2*margin, 400)
		if theme.Touch {
			width = d.canvas.Size().Width - 16
		}
		d.card = card.New(card.Host{
			Env:      d.env,
			Palette:  p.OnPanel(),
			Width:    width - 2*cardMargin,
			MaxRows:  d.maxCardRows(),
			Resized:  d.content.Refresh,
			Keyboard: ownKeyboard{d.canvas},
		}, requests[at])
		d.asking.Show()
		widgets.Fill(d.asking, widgets.Panel(p.Panel, 12, widgets.Pad(cardMargin, cardMargin, d.card.Container)))
	}
	d.card.Update(d.snapshot)
}

func (d *detail) maxCardRows() int {
	if d.short() {
		return cardRows / 2
	}
	return cardRows
}

func (d *detail) closeCard() {
	if d.card != nil {
		d.card.Close()
		d.card = nil
		d.asking.Hide()
	}
}

// ownKeyboard is the [card.Keyboard] of a window that has the keyboard anyway.
type ownKeyboard struct{ canvas fyne.Canvas }

func (k ownKeyboard) Take(field fyne.Focusable) { k.canvas.Focus(field) }

func (k ownKeyboard) Return() { k.canvas.Unfocus() }

func (k ownKeyboard) ReturnAtPause() { k.canvas.Unfocus() }
