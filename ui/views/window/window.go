// Package window is the full window.
package window

import (
	"cmp"
	"maps"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"skerry/assets"
	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/views/chat"
	"skerry/ui/views/graph"
	"skerry/ui/views/settings"
	"skerry/ui/views/today"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// Tab is one of the window's pages.
type Tab string

// The tabs.
const (
	Sessions Tab = "sessions"
	Chat     Tab = "chat"
	Context  Tab = "context"
	Today    Tab = "today"
	Projects Tab = "projects"
	Settings Tab = "settings"
)

var tabs = []Tab{Sessions, Chat, Context, Today, Projects, Settings}

// A Place is a page of the window, and where on it. Empty fields leave things as they are.
type Place struct {
	Tab      Tab
	Session  string
	Entry    int64      // of its timeline
	Terminal bool       // in place of its timeline
	Typing   bool       // the session is to have the keyboard
	HandOff  bool       // its dialog for that is to open
	Topic    core.Topic // of a new chat
	Section  settings.Section
	Drafts   map[string]string // by session
}

const ageEvery = 15 * time.Second

// A frame is what all parts of the window share.
type frame struct {
	env      widgets.Env
	palette  *theme.Palette
	canvas   fyne.Canvas
	ground   *canvas.Rectangle // hidden while a terminal and its panels cover it, since painting it would delay each key
	dialogs  *widgets.Dialogs
	snapshot *core.Snapshot
	outbox   []core.OutboxItem
	open     func(Place)
	launch   func()
	// OnSessionDrawn, if set, is called whenever a session has been drawn, and told whether the user has just chosen it.
	OnSessionDrawn func(chosen bool)
}

// short reports whether the window has to save height.
func (f *frame) short() bool { return f.canvas.Size().Height < 680 }

// A View is the content of the full window. Its methods run on the loop.
type View struct {
	Content fyne.CanvasObject

	*frame
	tab                     Tab
	tabs                    *widgets.Choices
	demo                    *fyne.Container
	update                  widgets.Button
	problems, lost, meeting *fyne.Container
	page                    *fyne.Container
	sessions                *sessionsPage
	context                 *contextPage
	today                   *today.Page
	chat                    *chat.Page
	graph                   *graph.Page
	settings                *settings.Page

	shownProblem   string
	shownLost      []core.LostSession
	shownMeeting   core.SharedCheckout
	outboxFollower outboxFollower
	age            widgets.Alarm
}

// New makes the window's content.
func New(env widgets.Env, p *theme.Palette, window fyne.Window, launch, quit func()) *View {
	f := &frame{
		env:     env,
		launch:  launch,
		ground:  canvas.NewRectangle(p.Background),
		palette: p,
		canvas:  window.Canvas(),
		dialogs: &widgets.Dialogs{Canvas: window.Canvas(), Palette: p},
	}
	v := &View{
		frame:    f,
		demo:     widgets.Tag(p, translations.T("demo.banner")),
		problems: widgets.Column(0),
		lost:     widgets.Column(0),
		meeting:  widgets.Column(0),
		page:     container.NewStack(),
	}
	f.open = v.Open
	v.sessions = newSessionsPage(f)
	v.context = newContextPage(f)
	v.settings = settings.New(env, p, f.dialogs)
	openEntry := func(session string, seq int64) { v.Open(Place{Tab: Sessions, Session: session, Entry: seq}) }
	v.today = today.New(env, p, openEntry)
	v.graph = graph.New(env, p, openEntry, func(topic core.Topic) { v.Open(Place{Tab: Chat, Topic: topic}) })
	v.chat = chat.New(chat.Host{
		Env:          env,
		Palette:      p,
		Dialogs:      f.dialogs,
		OpenLink:     f.followLink,
		OpenSettings: func() { v.Open(Place{Tab: Settings, Section: settings.Chat}) },
	})
	choices := make([]widgets.Choice, len(tabs))
	for i, tab := range tabs {
		choices[i] = widgets.Choice{Value: string(tab), Label: translations.T("tab." + string(tab))}
	}
	v.tabs = widgets.NewChoices(p, choices, func(tab string) { v.Open(Place{Tab: Tab(tab)}) })
	v.update = widgets.NewButton(p, translations.T("update.short"), widgets.Quiet, func() {
		v.Open(Place{Tab: Settings, Section: settings.About})
	})
	v.update.Hide()
	bar := widgets.Row(12,
		widgets.NewPuffin(assets.Watching, 24).Image,
		v.tabs.Container,
		widgets.Space(),
		v.demo,
		v.update.Tile,
		widgets.NewIconButton(p, translations.T("launch.title"), widgets.Plus, widgets.Ordinary, f.launch).Tile,
		widgets.NewButton(p, translations.T("app.quit"), widgets.Quiet, quit).Tile,
	)
	v.Content = widgets.Stack(f.ground, widgets.AtLeast(800, 560, widgets.Column(0,
		widgets.Panel(p.Panel, 0, widgets.Pad(8, 16, bar)),
		v.problems,
		v.lost,
		v.meeting,
		widgets.Grow(v.page),
	)))
	v.bindKeys()
	return v
}

// Place says where the user is.
func (v *View) Place() Place {
	return Place{
		Tab:      v.tab,
		Session:  v.sessions.selected,
		Terminal: v.sessions.detail.ways[v.sessions.selected] == asTerminal,
		Section:  v.settings.Section(),
		Drafts:   v.sessions.detail.composer.allDrafts(),
	}
}

// Open turns to a place.
func (v *View) Open(place Place) {
	if place.Tab != v.tab {
		v.canvas.Unfocus()
		v.sessions.leave()
		v.today.Leave()
		v.graph.Leave()
	}
	v.tab = place.Tab
	maps.Copy(v.sessions.detail.composer.drafts, place.Drafts)
	v.tabs.Set(string(v.tab))
	var content fyne.CanvasObject
	switch v.tab {
	case Sessions:
		content = v.sessions.content
	case Context:
		content = v.context.content
	case Today:
		content = v.today.Content
		v.today.Open()
	case Projects:
		content = v.graph.Content
		v.graph.Open()
	case Chat:
		content = v.chat.Content
		if place.Topic != (core.Topic{}) {
			v.chat.Start(place.Topic)
		}
		defer v.chat.Open()
	case Settings:
		content = v.settings.Content
		v.settings.Open(cmp.Or(place.Section, v.settings.Section()))
	}
	if len(v.page.Objects) == 0 || v.page.Objects[0] != content {
		widgets.Fill(v.page, content)
	}
	if place.Session != "" {
		v.sessions.choose(place.Session, place.Entry)
		v.sessions.detail.typing = place.Typing
	}
	if place.HandOff {
		widgets.Ask(v.env, core.FindSession{Session: place.Session}, func(session core.Session, err error) {
			v.report(err)
			if err == nil {
				v.handOff(session, false)
			}
		})
	}
	if place.Terminal {
		v.sessions.detail.ways[place.Session] = asTerminal
	}
	v.draw()
}

// Render draws a snapshot.
func (v *View) Render(snapshot *core.Snapshot) {
	v.snapshot = snapshot
	v.outboxFollower.follow(v.frame, v.draw)
	v.draw()
}

// Close stops all drawing, for when the window is hidden.
func (v *View) Close() {
	v.age.Stop()
	v.outboxFollower.stop()
	v.dialogs.Close()
	v.sessions.leave()
	v.today.Leave()
	v.graph.Leave()
}

func (v *View) draw() {
	if v.snapshot == nil {
		return
	}
	widgets.ShowIf(v.snapshot.Demo, v.demo)
	widgets.ShowIf(v.snapshot.Update.Version != "", v.update.Tile)
	v.drawProblems()
	v.drawLost()
	v.drawMeeting()
	switch v.tab {
	case Sessions:
		v.sessions.entered = true
		v.sessions.draw()
	case Context:
		v.context.draw()
	case Settings:
		v.settings.Render(v.snapshot)
	case Chat:
		v.chat.Render(v.snapshot)
	case Today, Projects:
	}
	v.age.Set(v.env, ageEvery, v.draw)
}

func (v *View) drawProblems() {
	var texts []string
	for _, problem := range v.snapshot.Problems {
		if !problem.Past {
			texts = append(texts, present.Problem(problem.Message))
		}
	}
	if all := core.Digest(texts...); all != v.shownProblem {
		v.shownProblem = all
		p := v.palette
		banners := make([]fyne.CanvasObject, len(texts))
		for i, text := range texts {
			banners[i] = widgets.Panel(theme.Mix(p.Background, p.Coral, 0.14), 0, widgets.Pad(8, 16, widgets.Row(8,
				widgets.NewIcon(widgets.Triangle, p.Coral),
				widgets.Grow(widgets.Paragraph(text, widget.MediumImportance)),
			)))
		}
		widgets.Fill(v.problems, banners...)
	}
}
