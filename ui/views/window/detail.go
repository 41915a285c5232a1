package window

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/core"
	"skerry/ui/views/branchview"
	"skerry/ui/views/card"
	"skerry/ui/views/termview"
	"skerry/ui/views/timeline"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	margin        = 20
	cardMargin    = 12
	cardTextShare = 0.28
)

// detail is one session: what it is, what it has done, what it asks, and what the user says to it.
type detail struct {
	*frame
	content, middle, asking, talk *fyne.Container
	reader                        *reader
	header                        *header
	timeline                      *timeline.View
	branch                        *branchview.View
	terminal                      *termview.Live
	replay                        *termview.Replay
	instead                       fyne.CanvasObject // of all those
	ways                          map[string]string // by session, where the user has chosen
	typing                        bool              // it is to take the keyboard, once it is drawn
	composer                      *composer
	card                          *card.Card
	stage                         *fyne.Container
	planLowered                   bool   // the user wants to see the conversation above a plan
	cardHadKeyboard               func() // is called when a card goes that had it
	wanted                        string // the request that was picked in the list
	found                         string // the words of the search that led here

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

func newDetail(f *frame, r *reader) *detail {
	d := &detail{
		frame:    f,
		header:   newHeader(f, r),
		reader:   r,
		timeline: timeline.New(f.env, f.palette, margin),
		middle:   widgets.Stack(),
		asking:   widgets.Stack(),
	}
	d.branch = branchview.New(r.forms)
	d.terminal = termview.NewLive(f.env, f.report)
	d.replay = termview.NewReplay(f.env, f.palette)
	d.cardHadKeyboard = func() {}
	d.ways = map[string]string{}
	if !theme.Touch {
		d.terminal.OnBareWindow()
		d.replay.OnBareWindow()
	}
	d.composer = newComposer(f, d.arrange, d.timeline.ToEnd)
	d.talk = container.New(d.composer, d.composer.content)
	d.timeline.Text.OnLink = f.followLink
	d.timeline.OpenSession = func(id string) { f.open(Place{Tab: Sessions, Session: id}) }
	d.asking.Hide()
	top := widgets.Pad(6, margin-8, d.header.content)
	if theme.Touch {
		top = widgets.Pad(4, 4, d.header.content)
	}
	d.stage = container.New(stage{d}, widgets.Stack(d.middle), d.asking, d.composer.suggester.list.content)
	d.content = widgets.Column(0, widgets.Panel(theme.Mix(f.palette.Background, f.palette.Panel, 0.5), 0, top),
		widgets.Grow(d.stage), d.talk)
	return d
}

func (d *detail) leave() {
	d.closeCard()
	d.composer.leave()
	widgets.ShowIf(true, d.ground)
	d.branch.Leave()
	d.terminal.Leave()
	d.replay.Leave()
}

// draw also turns to an entry of the timeline, if one is given.
func (d *detail) draw(s *core.Session, entry int64) {
	if s.ID != d.session.ID || entry != 0 {
		d.not = core.DisabledReasons{}
		d.notSeen = talkVersion{}
		d.timeline.Open(*s, entry, d.found)
	}
	d.session = *s
	stored := d.snapshot.OutboxVersion + d.snapshot.HistoryVersion
	now := talkVersion{s.ID, s.State, s.Runner, stored, d.env.Now().UnixNano() / int64(ageEvery)}
	if now != d.notSeen {
		d.notSeen = now
		d.abilities.Ask(d.env, core.Abilities{Session: s.ID}, func(not core.DisabledReasons, _ error) {
			d.not = not
			d.header.draw(&d.session, d.not)
			d.composer.allow(not)
			d.arrange()
		})
	}
	d.drawMiddle(s)
	d.timeline.Follow(*s, len(d.snapshot.Requests))
	d.arrange()
}

func (d *detail) drawTalk() {
	d.header.draw(&d.session, d.not)
	d.drawCard()
	d.composer.draw(&d.session, d.not, d.card)
	d.arrange()
}

func (d *detail) arrange() {
	widgets.Arrange(d.content)
	widgets.Arrange(d.stage)
}
