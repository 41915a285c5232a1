package textview_test

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"

	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

const row = 18

// numbered is a source of any number of lines. It counts the lines that are asked for.
type numbered struct {
	count, built int
	tapped       []int
}

func (n *numbered) Len() int { return n.count }

func (n *numbered) Key(i int) any { return i }

func (n *numbered) Lines(i int) []textview.Line {
	n.built++
	line := textview.Text(fmt.Sprint("line\t", i), widgets.Code, theme.Dark.Text)
	if i%50 == 7 {
		line.Tap = func() { n.tapped = append(n.tapped, i) }
	}
	return []textview.Line{line}
}

func show(t *testing.T, source textview.Source, follows bool) *textview.View {
	test.NewTempApp(t).Settings().SetTheme(theme.Theme{Palette: theme.Dark})
	s := textview.New(theme.Dark, 0)
	s.Follows = follows
	s.Resize(fyne.NewSize(200, 10*row))
	s.Open(source)
	return s
}

func drawn(s fyne.Widget) (texts []*canvas.Text) {
	for _, object := range test.WidgetRenderer(s).Objects() {
		if text, ok := object.(*canvas.Text); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

func TestOnlyWhatIsInViewIsBuiltAndTheEndIsFollowedOnlyFromThere(t *testing.T) {
	source := &numbered{count: 1_000_000}
	s := show(t, source, true)
	shows := func(want int) {
		t.Helper()
		if _, last := s.InView(); last != want || source.built > 60 || len(drawn(s)) > 11 {
			t.Fatalf("the last line in view is %d, not %d; %d were built", last, want, source.built)
		}
	}
	source.count++
	s.Update(source, 0)
	shows(1_000_000)
	s.ScrollBy(-5 * row)
	source.count++
	s.Update(source, 0)
	shows(999_996)
	s.TypedKey(&fyne.KeyEvent{Name: fyne.KeyHome})
	s.ScrollBy(-100)
	shows(9)
}

func TestTextIsSelectedAcrossLinesAndCopiedAsItWasWritten(t *testing.T) {
	s := show(t, &numbered{count: 30}, false)
	from := fyne.NewPos(widgets.Code.Width("li"), row+2)
	to := fyne.NewPos(150, 3*row+2)
	s.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: to}, Dragged: fyne.NewDelta(to.X-from.X, to.Y-from.Y)})
	clipboard := test.NewClipboard()
	s.TypedShortcut(&fyne.ShortcutCopy{Clipboard: clipboard})
	if clipboard.Content() != "ne\t1\nline\t2\nline\t3" {
		t.Errorf("copied %q", clipboard.Content())
	}
	s.TypedShortcut(&fyne.ShortcutSelectAll{})
	if strings.Count(s.Selected(), "line") != 30 {
		t.Errorf("all of it is %q", s.Selected())
	}
}

func TestLinesCanBePressedFromTheKeyboard(t *testing.T) {
	source := &numbered{count: 300}
	s := show(t, source, false)
	keys := []fyne.KeyName{
		fyne.KeyReturn, fyne.KeyRight, fyne.KeyRight, fyne.KeyRight, fyne.KeyReturn, fyne.KeyLeft, fyne.KeySpace,
	}
	for _, key := range keys {
		s.TypedKey(&fyne.KeyEvent{Name: key})
	}
	if first, last := s.InView(); fmt.Sprint(source.tapped) != "[107 57]" || first > 57 || last < 57 {
		t.Errorf("pressed %v, with %d to %d in view", source.tapped, first, last)
	}
}

func TestWrappingLosesNothingAndStaysInside(t *testing.T) {
	spans := []textview.Span{
		{Text: strings.Repeat("some words ", 4), Face: widgets.Body},
		{Text: strings.Repeat("W", 30), Face: widgets.Title},
		{Text: " é end", Face: widgets.Code},
	}
	block := func() []textview.Line { return []textview.Line{{Spans: spans}} }
	s := show(t, textview.Lazy([]func() []textview.Line{block}), false)
	got := ""
	for _, text := range drawn(s) {
		got += text.Text
		width := fyne.MeasureText(strings.TrimRight(text.Text, " "), text.TextSize, text.TextStyle).Width
		if text.Position().X+width > 203 {
			t.Errorf("%q sticks out", text.Text)
		}
	}
	if got != spans[0].Text+spans[1].Text+spans[2].Text {
		t.Errorf("it shows %q", got)
	}
}
