// Package window is the full window.
package window

import (
	"cmp"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"skerry/assets"
	"skerry/core"
	"skerry/translations"
	"skerry/ui/kit"
	"skerry/ui/settings"
	"skerry/ui/theme"
	"skerry/ui/words"
)

// Tab is one of the window's pages.
type Tab string

// The tabs.
const (
	Sessions Tab = "sessions"
	Settings Tab = "settings"
)

// A Place is a page of the window, and where on it. Empty fields leave things as they are.
type Place struct {
	Tab     Tab
	Session string
	Section settings.Section
}

const ageEvery = 15 * time.Second

// A View is the content of the full window. Its methods run on the loop.
type View struct {
	Content fyne.CanvasObject

	env      kit.Env
	palette  *theme.Palette
	tab      Tab
	tabs     *kit.Choices
	demo     *fyne.Container
	problems *fyne.Container
	page     *fyne.Container
	sessions *sessionsPage
	settings *settings.Page

	snapshot     *core.Snapshot
	shownProblem string
	age          kit.Alarm
}

// New makes the window's content.
func New(env kit.Env, p *theme.Palette, canvas fyne.Canvas, quit func()) *View {
	v := &View{env: env, palette: p, demo: kit.Tag(p, translations.T("demo.banner")), problems: kit.Column(0), page: container.NewStack()}
	v.sessions = newSessionsPage(env, p, canvas, func() { v.Open(Place{Tab: Settings, Section: settings.Agents}) })
	v.settings = settings.New(env, p)
	v.tabs = kit.NewChoices(p, []kit.Choice{
		{Value: string(Sessions), Label: translations.T("tab.sessions")},
		{Value: string(Settings), Label: translations.T("tab.settings")},
	}, func(tab string) { v.Open(Place{Tab: Tab(tab)}) })
	bar := kit.Row(12, kit.NewPuffin(assets.Watching, 24).Image, v.tabs.Container, kit.Space(), v.demo,
		kit.NewButton(p, translations.T("app.quit"), kit.Quiet, quit).Tile)
	v.Content = kit.Panel(p.Background, 0, kit.AtLeast(800, 560,
		kit.Column(0, kit.Panel(p.Panel, 0, kit.Pad(8, 16, bar)), v.problems, kit.Grow(v.page))))
	return v
}

// Place says where the user is.
func (v *View) Place() Place {
	return Place{Tab: v.tab, Session: v.sessions.selected, Section: v.settings.Section()}
}

// Open turns to a place.
func (v *View) Open(place Place) {
	v.tab, v.sessions.selected = place.Tab, cmp.Or(place.Session, v.sessions.selected)
	v.tabs.Set(string(v.tab))
	if v.tab == Settings {
		v.sessions.leave()
		v.settings.Open(cmp.Or(place.Section, v.settings.Section()))
		kit.Fill(v.page, v.settings.Content)
	} else {
		kit.Fill(v.page, v.sessions.content)
	}
	v.draw()
}

// Render draws a snapshot.
func (v *View) Render(snapshot *core.Snapshot) {
	v.snapshot = snapshot
	v.draw()
}

// Close stops all drawing, for when the window is hidden.
func (v *View) Close() {
	v.age.Stop()
	v.sessions.leave()
}

func (v *View) draw() {
	if v.snapshot == nil {
		return
	}
	kit.ShowIf(v.snapshot.Demo, v.demo)
	v.drawProblems()
	if v.tab == Settings {
		v.settings.Render(v.snapshot)
	} else {
		v.sessions.draw(v.snapshot)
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
