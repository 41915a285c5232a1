// Package story tests views as a user meets them: with the real core, Fyne's
// test driver, and a clock that moves only when the test says so.
package story

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"

	"skerry/core"
	"skerry/test/agenttest"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

// A Story is the [widgets.Loop] of its views. All of it runs on the test's goroutine.
type Story struct {
	*agenttest.Core
	Env    widgets.Env
	Window fyne.Window

	work     chan func()
	skipped  time.Duration
	timers   []*timer
	render   func(*core.Snapshot)
	rendered *core.Snapshot
	watched  <-chan core.Snapshot
}

type timer struct {
	due time.Time
	f   func()
}

// Start begins a story in which a person is watching through client.
func Start(t testing.TB, c *agenttest.Core, client core.Client) *Story {
	test.NewTempApp(t).Settings().SetTheme(theme.Theme{Palette: theme.Dark})
	s := &Story{Core: c, work: make(chan func(), 256), Window: test.NewTempWindow(t, nil)}
	s.Window.SetPadded(false)
	s.Env = widgets.Env{Loop: s, Ctx: t.Context(), Client: client}
	_, err := client.Watch(t.Context(), core.Person)
	agenttest.Must(t, err)
	return s
}

// Follow has every new snapshot rendered, whenever the story catches up.
func (s *Story) Follow(render func(*core.Snapshot)) {
	s.render = render
	s.CatchUp()
}

// FollowClient is [Story.Follow] for the client's own snapshots, where those are not only the core's.
func (s *Story) FollowClient(render func(*core.Snapshot)) {
	var err error
	s.watched, err = s.Env.Client.Watch(s.T.Context(), core.Program)
	agenttest.Must(s.T, err)
	s.Follow(render)
}

// Now implements [widgets.Loop].
func (s *Story) Now() time.Time { return time.Now().Add(s.skipped) }

// Do implements [widgets.Loop].
func (s *Story) Do(f func()) { s.work <- f }

// After implements [widgets.Loop].
func (s *Story) After(d time.Duration, f func()) func() {
	t := &timer{due: time.Time{}.Add(s.skipped + d), f: f}
	s.timers = append(s.timers, t)
	return func() { s.timers = slices.DeleteFunc(s.timers, func(other *timer) bool { return other == t }) }
}

// Pass lets time go by for the views.
func (s *Story) Pass(d time.Duration) {
	s.CatchUp()
	end := time.Time{}.Add(s.skipped + d)
	for {
		slices.SortStableFunc(s.timers, func(a, b *timer) int { return a.due.Compare(b.due) })
		if len(s.timers) == 0 || s.timers[0].due.After(end) {
			break
		}
		next := s.timers[0]
		s.timers, s.skipped = s.timers[1:], next.due.Sub(time.Time{})
		next.f()
	}
	s.skipped = end.Sub(time.Time{})
}

// CatchUp renders the newest snapshot, and runs what has come back from the core.
func (s *Story) CatchUp() {
	if len(s.watched) > 0 {
		snapshot := <-s.watched
		s.render(&snapshot)
	} else if s.watched == nil && s.render != nil && s.Hub.Latest() != s.rendered {
		s.rendered = s.Hub.Latest()
		s.render(s.rendered)
	}
	for len(s.work) > 0 {
		(<-s.work)()
	}
}

// Until keeps catching up until holds is true.
func (s *Story) Until(what string, holds func() bool) {
	s.T.Helper()
	defer func() {
		if s.T.Failed() {
			s.T.Logf("on screen:\n%s", s.Text())
		}
	}()
	agenttest.Eventually(s.T, what, func() bool {
		s.CatchUp()
		return holds()
	})
}

// All gives the visible objects of one type, laid out.
func All[T any](s *Story) []T {
	var found []T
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
				if parent.Layout != nil {
					widgets.Arrange(parent) // as the real driver does when sizes change
				}
				walk(parent.Objects...)
			case fyne.Widget:
				walk(test.WidgetRenderer(parent).Objects()...)
			}
		}
	}
	walk(s.Window.Canvas().Overlays().List()...)
	walk(s.Window.Content())
	return found
}

// Text gives what is drawn, a line for each piece.
func (s *Story) Text() string {
	var text strings.Builder
	for _, drawn := range All[*canvas.Text](s) {
		fmt.Fprintln(&text, strings.TrimPrefix(drawn.Text, widgets.Anchor))
	}
	return text.String()
}

// Shows waits until all of texts are drawn.
func (s *Story) Shows(texts ...string) {
	s.T.Helper()
	for _, text := range texts {
		s.Until(fmt.Sprintf("%q is shown", text), func() bool { return strings.Contains(s.Text(), text) })
	}
}

// Lacks waits until text is not drawn.
func (s *Story) Lacks(text string) {
	s.T.Helper()
	s.Until(fmt.Sprintf("%q is gone", text), func() bool { return !strings.Contains(s.Text(), text) })
}

// Button waits for the first tile with this name.
func (s *Story) Button(name string) (button *widgets.Tile) {
	s.T.Helper()
	s.Until(fmt.Sprintf("there is a button %q", name), func() bool {
		tiles := All[*widgets.Tile](s)
		at := slices.IndexFunc(tiles, func(tile *widgets.Tile) bool { return tile.Name == name })
		if at >= 0 {
			button = tiles[at]
		}
		return at >= 0
	})
	return button
}

// Tap presses a button after a second, as long as a person takes to read it.
func (s *Story) Tap(name string) {
	s.T.Helper()
	button := s.Button(name)
	s.Pass(time.Second)
	test.Tap(button)
}

// TapText presses the first place where a sheet shows this text.
func (s *Story) TapText(text string) {
	s.T.Helper()
	s.Until(fmt.Sprintf("a sheet shows %q", text), func() bool {
		for _, shown := range All[*textview.View](s) {
			for _, object := range test.WidgetRenderer(shown).Objects() {
				if drawn, ok := object.(*canvas.Text); ok && strings.Contains(drawn.Text, text) {
					shown.Tapped(&fyne.PointEvent{Position: drawn.Position().AddXY(2, drawn.Size().Height/2)})
					return true
				}
			}
		}
		return false
	})
}

// Field waits for the field with this placeholder.
func (s *Story) Field(placeholder string) (field *widgets.Field) {
	s.T.Helper()
	s.Until(fmt.Sprintf("there is a field %q", placeholder), func() bool {
		fields := All[*widgets.Field](s)
		at := slices.IndexFunc(fields, func(f *widgets.Field) bool { return f.PlaceHolder == placeholder })
		if at >= 0 {
			field = fields[at]
		}
		return at >= 0
	})
	return field
}
