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
	"skerry/ui/chat"
	"skerry/ui/graph"
	"skerry/ui/kit"
	"skerry/ui/settings"
	"skerry/ui/theme"
	"skerry/ui/today"
	"skerry/ui/words"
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
	env      kit.Env
	palette  *theme.Palette
	canvas   fyne.Canvas
	ground   *canvas.Rectangle // hidden while a terminal and its panels cover it, since painting it would delay each key
	dialogs  *kit.Dialogs
	snapshot *core.Snapshot
	parcels  []core.Parcel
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
	tabs                    *kit.Choices
	demo                    *fyne.Container
	update                  kit.Button
	problems, lost, meeting *fyne.Container
	page                    *fyne.Container
	sessions                *sessionsPage
	context                 *contextPage
	today                   *today.Page
	chat                    *chat.Page
	graph                   *graph.Page
	settings                *settings.Page

	shownProblem   string
	shownLost      []core.Lost
	shownMeeting   core.Meeting
	parcelFollower parcelFollower
	age            kit.Alarm
}

// New makes the window's content.
func New(env kit.Env, p *theme.Palette, window fyne.Window, launch, quit func()) *View {
	f := &frame{env: env, launch: launch, ground: canvas.NewRectangle(p.Background), palette: p, canvas: window.Canvas(), dialogs: &kit.Dialogs{Canvas: window.Canvas(), Palette: p}}
	v := &View{frame: f, demo: kit.Tag(p, translations.T("demo.banner")), problems: kit.Column(0), lost: kit.Column(0), meeting: kit.Column(0), page: container.NewStack()}
	f.open = v.Open
	v.sessions, v.context, v.settings = newSessionsPage(f), newContextPage(f), settings.New(env, p, f.dialogs)
	openEntry := func(session string, seq int64) { v.Open(Place{Tab: Sessions, Session: session, Entry: seq}) }
	v.today, v.graph = today.New(env, p, openEntry), graph.New(env, p, openEntry, func(topic core.Topic) { v.Open(Place{Tab: Chat, Topic: topic}) })
	v.chat = chat.New(chat.Host{Env: env, Palette: p, Dialogs: f.dialogs, OpenLink: f.followLink, OpenSettings: func() { v.Open(Place{Tab: Settings, Section: settings.Chat}) }})
	choices := make([]kit.Choice, len(tabs))
	for i, tab := range tabs {
		choices[i] = kit.Choice{Value: string(tab), Label: translations.T("tab." + string(tab))}
	}
	v.tabs = kit.NewChoices(p, choices, func(tab string) { v.Open(Place{Tab: Tab(tab)}) })
	v.update = kit.NewButton(p, translations.T("update.short"), kit.Quiet, func() { v.Open(Place{Tab: Settings, Section: settings.About}) })
	v.update.Hide()
	bar := kit.Row(12, kit.NewPuffin(assets.Watching, 24).Image, v.tabs.Container, kit.Space(), v.demo, v.update.Tile,
		kit.NewIconButton(p, translations.T("launch.title"), kit.Plus, kit.Ordinary, f.launch).Tile,
		kit.NewButton(p, translations.T("app.quit"), kit.Quiet, quit).Tile)
	v.Content = kit.Stack(f.ground, kit.AtLeast(800, 560,
		kit.Column(0, kit.Panel(p.Panel, 0, kit.Pad(8, 16, bar)), v.problems, v.lost, v.meeting, kit.Grow(v.page))))
	v.bindKeys()
	return v
}

// Place says where the user is.
func (v *View) Place() Place {
	return Place{Tab: v.tab, Session: v.sessions.selected, Terminal: v.sessions.detail.ways[v.sessions.selected] == asTerminal, Section: v.settings.Section(), Drafts: v.sessions.detail.composer.allDrafts()}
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
		kit.Fill(v.page, content)
	}
	if place.Session != "" {
		v.sessions.choose(place.Session, place.Entry)
		v.sessions.detail.typing = place.Typing
	}
	if place.HandOff {
		kit.Ask(v.env, core.FindSession{Session: place.Session}, func(session core.Session, err error) {
			if v.report(err); err == nil {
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
	v.parcelFollower.follow(v.frame, v.draw)
	v.draw()
}

// Close stops all drawing, for when the window is hidden.
func (v *View) Close() {
	v.age.Stop()
	v.parcelFollower.stop()
	v.dialogs.Close()
	v.sessions.leave()
	v.today.Leave()
	v.graph.Leave()
}

func (v *View) draw() {
	if v.snapshot == nil {
		return
	}
	kit.ShowIf(v.snapshot.Demo, v.demo)
	kit.ShowIf(v.snapshot.Update.Version != "", v.update.Tile)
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
			texts = append(texts, words.Problem(problem.Message))
		}
	}
	if all := core.Digest(texts...); all != v.shownProblem {
		v.shownProblem = all
		p := v.palette
		banners := make([]fyne.CanvasObject, len(texts))
		for i, text := range texts {
			banners[i] = kit.Panel(theme.Mix(p.Background, p.Coral, 0.14), 0,
				kit.Pad(8, 16, kit.Row(8, kit.NewIcon(kit.Triangle, p.Coral), kit.Grow(kit.Paragraph(text, widget.MediumImportance)))))
		}
		kit.Fill(v.problems, banners...)
	}
}
