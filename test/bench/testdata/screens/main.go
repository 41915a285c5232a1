// Screens shows the full window of a running Skerry, takes steps in it, and times each until its result is painted.
// It reads the steps as JSON from stdin, and prints their times as JSON. Its argument is Skerry's socket.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"log"
	"os"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"skerry/core"
	"skerry/core/remote/socket"
	"skerry/ui/views/launcher"
	"skerry/ui/views/termview"
	"skerry/ui/views/window"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const patience = 10 * time.Second

// A step is one thing that a person does, and a text that they then see.
type step struct{ Do, With, Shows string }

// A person owns the windows and takes the steps in them. Its methods run on Fyne's loop, except for timeStep.
type person struct {
	app      fyne.App
	env      widgets.Env
	watch    *stopwatch
	snapshot *core.Snapshot

	full, barWindow, front fyne.Window
	probes                 map[fyne.Window]*canvas.Raster
	view                   *window.View
	bar                    *launcher.Bar
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	var steps []step
	must(json.NewDecoder(os.Stdin).Decode(&steps))
	client, err := socket.Dial(os.Args[1])
	must(err)
	snapshots, err := client.Watch(context.Background(), core.Person)
	must(err)
	first := <-snapshots

	app.SetMetadata(fyne.AppMetadata{Migrations: map[string]bool{"fyneDo": true}})
	p := &person{app: app.New(), watch: &stopwatch{Client: client}, snapshot: &first}
	p.probes = map[fyne.Window]*canvas.Raster{}
	p.app.Settings().SetTheme(theme.Theme{Palette: theme.Dark})
	p.env = widgets.Env{Loop: p.watch, Ctx: context.Background(), Client: p.watch}
	// As in Skerry, an island has started OpenGL and loaded the typefaces before any window opens.
	island := p.splash()
	sample := func(face widgets.Face) fyne.CanvasObject {
		return widgets.NewText("Working", face, theme.Dark.Text).Whole()
	}
	p.show(island, widgets.Row(0, sample(widgets.Body), sample(widgets.Strong)))
	go func() {
		for snapshot := range snapshots {
			fyne.Do(func() { p.render(&snapshot) })
		}
	}()
	go func() {
		p.timeStep(step{Shows: "Working"})
		var times []time.Duration
		for _, s := range steps {
			times = append(times, p.timeStep(s))
		}
		must(json.NewEncoder(os.Stdout).Encode(times))
		fyne.Do(p.app.Quit)
	}()
	p.app.Run()
}

// timeStep takes a step, and returns the time until its result was painted. It must not run on Fyne's loop.
func (p *person) timeStep(s step) time.Duration {
	var start time.Time
	fyne.DoAndWait(func() {
		act := p.prepare(s)
		start = time.Now()
		p.watch.run(act)
	})
	for {
		time.Sleep(quietTime / 3)
		var end time.Time
		var text string
		fyne.DoAndWait(func() {
			if p.watch.isQuiet() {
				end = p.watch.paintedAt
				text = p.text()
			}
		})
		if !end.IsZero() && strings.Contains(text, s.Shows) {
			return end.Sub(start)
		}
		if time.Since(start) > patience {
			log.Fatalf("after %+v the window shows:\n%s", s, text)
		}
	}
}

// prepare returns the action of a step. It first finds the widgets that the step needs, so that this is not timed.
func (p *person) prepare(s step) (act func()) {
	switch s.Do {
	case "open":
		return p.open
	case "session":
		return func() { p.view.Open(window.Place{Tab: window.Sessions, Session: s.With}) }
	case "escape":
		typed := p.front.Canvas().OnTypedKey()
		return func() { typed(&fyne.KeyEvent{Name: fyne.KeyEscape}) }
	case "key":
		event := &fyne.KeyEvent{Name: fyne.KeyName(s.With)}
		focused := p.front.Canvas().Focused()
		return func() {
			focused.(desktop.Keyable).KeyDown(event)
			focused.TypedKey(event)
		}
	case "type":
		return func() { p.front.Canvas().Focused().TypedRune([]rune(s.With)[0]) }
	case "shortcut":
		shortcut := &desktop.CustomShortcut{KeyName: fyne.KeyName(s.With), Modifier: fyne.KeyModifierShortcutDefault}
		return func() { p.front.Canvas().(fyne.Shortcutable).TypedShortcut(shortcut) }
	case "search":
		field := all[*widgets.Field](p.front)[0]
		return func() { field.SetText(s.With) }
	case "scroll to":
		return func() { p.scrollTo(s.With) }
	case "tap", "last tap":
		buttons := p.buttons(s.With)
		if len(buttons) == 0 {
			log.Fatalf("there is no button %q in:\n%s", s.With, p.text())
		}
		if s.Do == "last tap" {
			slices.Reverse(buttons)
		}
		return buttons[0].OnTapped
	}
	return func() {}
}

func (p *person) buttons(name string) []*widgets.Tile {
	return slices.DeleteFunc(all[*widgets.Tile](p.front), func(tile *widgets.Tile) bool { return tile.Name != name })
}

// scrollTo scrolls down the page's tallest list, from its top, until the row with this name has been built.
func (p *person) scrollTo(name string) {
	list := slices.MaxFunc(all[*container.Scroll](p.front), func(a, b *container.Scroll) int {
		return cmp.Compare(a.Size().Height, b.Size().Height)
	})
	scroll := func(down float32) { list.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, -down)}) }
	height := list.Content.MinSize().Height
	scroll(-height)
	for range int(height / list.Size().Height) {
		if len(p.buttons(name)) == 0 {
			scroll(list.Size().Height)
		}
	}
}

func (p *person) splash() fyne.Window { return p.app.Driver().(desktop.Driver).CreateSplashWindow() }

func (p *person) show(frame fyne.Window, content fyne.CanvasObject) {
	frame.SetPadded(false)
	p.probes[frame] = p.watch.newProbe()
	frame.SetContent(widgets.Stack(content, container.NewWithoutLayout(p.probes[frame])))
	frame.Show()
	p.turnTo(frame)
}

// turnTo makes a window the one in which steps are taken and timed.
func (p *person) turnTo(frame fyne.Window) {
	p.front = frame
	p.watch.probe = p.probes[frame]
}

func (p *person) open() {
	p.full = p.app.NewWindow("Screens")
	p.view = window.New(window.Host{
		Env:        p.env,
		Palette:    theme.Dark,
		Canvas:     p.full.Canvas(),
		Layout:     window.DefaultLayout(),
		Rearranged: func() {},
		Launch:     p.launch,
	})
	p.view.Open(window.Place{Tab: window.Sessions})
	p.view.Render(p.snapshot)
	p.full.Resize(fyne.NewSize(1180, 760))
	p.show(p.full, p.view.Content)
}

func (p *person) render(snapshot *core.Snapshot) {
	p.snapshot = snapshot
	if p.view != nil {
		p.view.Render(snapshot)
	}
}

func (p *person) launch() {
	if p.bar == nil {
		p.barWindow = p.splash()
		p.bar = launcher.New(launcher.Host{
			Env: p.env, Palette: theme.Dark, Canvas: p.barWindow.Canvas(), Width: launcher.Width,
			Resized: func() { p.barWindow.Resize(fyne.NewSize(launcher.Width, p.bar.Content.MinSize().Height)) },
			Close: func() {
				p.barWindow.Hide()
				p.turnTo(p.full)
			},
		})
		p.show(p.barWindow, p.bar.Content)
	}
	p.bar.Open()
	p.barWindow.Show()
	p.turnTo(p.barWindow)
}

// text returns the text that the window in front has drawn.
func (p *person) text() string {
	var lines []string
	for _, drawn := range all[*canvas.Text](p.front) {
		lines = append(lines, drawn.Text)
	}
	for _, terminal := range all[*termview.View](p.front) {
		lines = append(lines, terminal.Text())
	}
	return strings.Join(lines, "\n")
}

// all returns a window's visible objects of one type.
func all[T any](frame fyne.Window) (found []T) {
	var walk func(objects ...fyne.CanvasObject)
	walk = func(objects ...fyne.CanvasObject) {
		for _, object := range objects {
			if !object.Visible() {
				continue
			}
			if match, ok := object.(T); ok {
				found = append(found, match)
			}
			switch parent := object.(type) {
			case *fyne.Container:
				walk(parent.Objects...)
			case fyne.Widget:
				walk(test.WidgetRenderer(parent).Objects()...)
			}
		}
	}
	walk(frame.Canvas().Overlays().List()...)
	walk(frame.Content())
	return found
}
