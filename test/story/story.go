// Package story tests views as a user meets them: with the real core, Fyne's
// test driver, and a clock that moves only when the test says so.
package story

import (
	"cmp"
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

// A Story is one test of views. It is their [widgets.Loop], so all their work runs on the test's goroutine.
type Story struct {
	*agenttest.Core
	// Env is the environment to build the views with, and Window is the window to show them in.
	Env    widgets.Env
	Window fyne.Window

	work     chan func()   // functions that wait for the next CatchUp
	skipped  time.Duration // how far Pass has moved the clock
	timers   []*timer
	render   func(*core.Snapshot)
	rendered *core.Snapshot       // the hub's snapshot that was rendered last
	watched  <-chan core.Snapshot // the client's snapshots, or nil if the story follows the hub
}

// A timer runs its function when the story has skipped as much time as due.
type timer struct {
	due time.Duration
	run func()
}

// Start begins a story in which a person watches the core through client.
func Start(t testing.TB, c *agenttest.Core, client core.Client) *Story {
	test.NewTempApp(t).Settings().SetTheme(theme.Theme{Palette: theme.Dark})
	s := &Story{Core: c, work: make(chan func(), 256), Window: test.NewTempWindow(t, nil)}
	s.Window.SetPadded(false)
	s.Env = widgets.Env{Loop: s, Ctx: t.Context(), Client: client}
	_, err := client.Watch(t.Context(), core.Person)
	agenttest.Must(t, err)
	return s
}

// Follow makes the story call render with the hub's newest snapshot whenever it catches up and finds a new one.
func (s *Story) Follow(render func(*core.Snapshot)) {
	s.render = render
	s.CatchUp()
}

// FollowClient is [Story.Follow] for the client's snapshots. Use it when they hold more than the core's own.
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
	t := &timer{due: s.skipped + d, run: f}
	s.timers = append(s.timers, t)
	return func() { s.timers = slices.DeleteFunc(s.timers, func(other *timer) bool { return other == t }) }
}

// Pass moves the views' clock forward by d, and runs the timers that become due, in order.
func (s *Story) Pass(d time.Duration) {
	s.CatchUp()
	end := s.skipped + d
	for {
		// A timer may have added others, so they are sorted each time.
		slices.SortStableFunc(s.timers, func(a, b *timer) int { return cmp.Compare(a.due, b.due) })
		if len(s.timers) == 0 || s.timers[0].due > end {
			break
		}
		next := s.timers[0]
		s.timers = s.timers[1:]
		s.skipped = next.due
		next.run()
	}
	s.skipped = end
}

// CatchUp renders the newest snapshot, and runs the functions that were passed to [Story.Do].
func (s *Story) CatchUp() {
	followsHub := s.watched == nil && s.render != nil
	if len(s.watched) > 0 {
		snapshot := <-s.watched
		s.render(&snapshot)
	} else if followsHub && s.Hub.Latest() != s.rendered {
		s.rendered = s.Hub.Latest()
		s.render(s.rendered)
	}
	for len(s.work) > 0 {
		run := <-s.work
		run()
	}
}

// Until keeps catching up until holds returns true. It logs the text on screen if the test has failed.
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

// All lays out the window and returns its visible objects of type T. Those in overlays come first.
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

// Text returns all the text on screen, with a line for each text object.
func (s *Story) Text() string {
	var text strings.Builder
	for _, drawn := range All[*canvas.Text](s) {
		fmt.Fprintln(&text, strings.TrimPrefix(drawn.Text, widgets.Anchor))
	}
	return text.String()
}

// Shows waits until each of these texts is on screen.
func (s *Story) Shows(texts ...string) {
	s.T.Helper()
	for _, text := range texts {
		s.Until(fmt.Sprintf("%q is shown", text), func() bool { return strings.Contains(s.Text(), text) })
	}
}

// Lacks waits until text is not on screen.
func (s *Story) Lacks(text string) {
	s.T.Helper()
	s.Until(fmt.Sprintf("%q is gone", text), func() bool { return !strings.Contains(s.Text(), text) })
}

// awaitObject waits until a visible object of type T matches, and returns the first that does.
func awaitObject[T any](s *Story, what string, matches func(T) bool) (found T) {
	s.T.Helper()
	s.Until(what, func() bool {
		for _, object := range All[T](s) {
			if matches(object) {
				found = object
				return true
			}
		}
		return false
	})
	return found
}

// Button waits for a tile with this name, and returns the first.
func (s *Story) Button(name string) *widgets.Tile {
	s.T.Helper()
	what := fmt.Sprintf("there is a button %q", name)
	return awaitObject(s, what, func(tile *widgets.Tile) bool { return tile.Name == name })
}

// Tap presses a button. It first lets a second pass, which is as long as a person takes to read the button.
func (s *Story) Tap(name string) {
	s.T.Helper()
	button := s.Button(name)
	s.Pass(time.Second)
	test.Tap(button)
}

// TapText presses the first place where a text view shows this text.
func (s *Story) TapText(text string) {
	s.T.Helper()
	s.Until(fmt.Sprintf("a text view shows %q", text), func() bool {
		for _, view := range All[*textview.View](s) {
			for _, object := range test.WidgetRenderer(view).Objects() {
				if drawn, ok := object.(*canvas.Text); ok && strings.Contains(drawn.Text, text) {
					nearLeftEdge := drawn.Position().AddXY(2, drawn.Size().Height/2)
					view.Tapped(&fyne.PointEvent{Position: nearLeftEdge})
					return true
				}
			}
		}
		return false
	})
}

// Field waits for a field with this placeholder, and returns the first.
func (s *Story) Field(placeholder string) *widgets.Field {
	s.T.Helper()
	what := fmt.Sprintf("there is a field %q", placeholder)
	return awaitObject(s, what, func(field *widgets.Field) bool { return field.PlaceHolder == placeholder })
}
