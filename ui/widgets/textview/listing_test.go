package textview_test

import (
	"bytes"
	"image"
	"math"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/software"
	"fyne.io/fyne/v2/test"

	"skerry/core"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

const listingWidth = 300

// drawListing lays a listing out, and also gives the part of it that scrolls.
func drawListing(t *testing.T, lines []present.Line, maxRows int) (*textview.Listing, fyne.Widget) {
	test.NewTempApp(t).Settings().SetTheme(theme.Theme{Palette: theme.Dark})
	listing := textview.NewListing(theme.Dark, lines, listingWidth, maxRows)
	listing.Resize(fyne.NewSize(listingWidth, listing.MinSize().Height))
	for _, object := range test.LaidOutObjects(listing) {
		if _, scrolls := object.(fyne.Scrollable); scrolls {
			return listing, object.(fyne.Widget)
		}
	}
	t.Fatal("no part of the listing scrolls")
	return nil, nil
}

func TestAListingLosesNothingAndNothingSticksOut(t *testing.T) {
	for _, text := range []string{
		"",
		"short",
		strings.Repeat("word ", 40),
		strings.Repeat("x", 99),
		strings.Repeat("﷽", 9) + " && rm x",
		strings.Repeat("完", 99) + " && rm x",
		strings.Repeat(" ", 90) + "rm x",
	} {
		listing, pane := drawListing(t, []present.Line{{Text: text}}, 100)
		joined := ""
		for _, row := range drawn(pane) {
			shown := strings.TrimPrefix(row.Text, widgets.Anchor)
			joined += shown
			if right := row.Position().X + widgets.Code.Width(shown); right > listingWidth-11 {
				t.Errorf("%q ends at %v", shown, right)
			}
		}
		if joined != text {
			t.Errorf("%q became %q", text, joined)
		}
		if rows, scrolls := listing.Rows(); rows != max(len(drawn(pane)), 1) || scrolls {
			t.Errorf("%q is drawn in %d rows, and counted as %d", text, len(drawn(pane)), rows)
		}
	}
}

func TestEvenANarrowListingShowsAllOfACall(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(theme.Theme{Palette: theme.Dark})
	const text = "echo\t\x1b[2K\r\u202eok     \t  && rm -r build"
	const spelled = "echo    ‹U+001B›[2K‹U+000D›‹U+202E›ok           && rm -r build"
	const diff = "@@ -98,1 +98,1 @@\n-" + text + "\n+" + text + "\n"
	lines := append(present.TextLines(text, present.PlainLine), present.DiffLines(diff)...)
	for width := float32(70); width < 400; width += 13 {
		listing := textview.NewListing(theme.Dark, lines, width, 1000)
		listing.Resize(fyne.NewSize(width, listing.MinSize().Height))
		joined := ""
		for _, object := range test.LaidOutObjects(listing) {
			row, isText := object.(*canvas.Text)
			if !isText || row.Color != theme.Dark.Text { // numbers and signs have other colours
				continue
			}
			joined += row.Text
			if right := row.Position().X + widgets.Code.Width(row.Text); right > width {
				t.Errorf("at a width of %v, %q ends at %v", width, row.Text, right)
			}
		}
		if joined != strings.Repeat(spelled, 3) {
			t.Errorf("at a width of %v, it shows %q", width, joined)
		}
	}
}

func TestALongListingScrollsToItsLastLineAndBuildsOnlyTheRowsInView(t *testing.T) {
	listing, pane := drawListing(t, present.TextLines(strings.Repeat("line\n", 999)+"last", present.ProseLine), 5)
	if rows, scrolls := listing.Rows(); rows != 1000 || !scrolls {
		t.Errorf("it has %d rows, and scrolls: %v", rows, scrolls)
	}
	showsEnd := func() bool {
		t.Helper()
		rows := drawn(pane)
		if len(rows) != 5 {
			t.Fatalf("%d rows are drawn", len(rows))
		}
		return rows[4].Text == "last"
	}
	pane.(fyne.Scrollable).Scrolled(&fyne.ScrollEvent{Scrolled: fyne.Delta{DY: -1e5}})
	if !showsEnd() {
		t.Error("the wheel does not reach the end")
	}
	toTop := &fyne.DragEvent{Dragged: fyne.Delta{DY: -80}}
	toTop.Position = fyne.NewPos(listingWidth-4, 0)
	pane.(fyne.Draggable).Dragged(toTop)
	if showsEnd() {
		t.Error("the thumb cannot be dragged")
	}
}

// A click must reach the island behind a listing, and Tab must go from one of a card's buttons to the next.
func TestAListingTakesNoClickAndNoKeyboard(t *testing.T) {
	listing, _ := drawListing(t, present.TextLines("ls", present.PlainLine), 5)
	for _, object := range test.LaidOutObjects(listing) {
		switch object.(type) {
		case fyne.Tappable, fyne.Focusable:
			t.Errorf("a %T takes input", object)
		}
	}
}

func TestARiskIsMarkedOnEachRowThatItReaches(t *testing.T) {
	text := "ls && rm " + strings.Repeat("x", 40) + " && ls"
	risk := core.Span{From: len("ls && "), To: len(text) - len(" && ls")}
	_, pane := drawListing(t, []present.Line{{Text: text, Marks: []core.Span{risk}}}, 5)
	var marks []*canvas.Rectangle
	for _, object := range test.WidgetRenderer(pane).Objects() {
		if mark, ok := object.(*canvas.Rectangle); ok {
			marks = append(marks, mark)
		}
	}
	rows := drawn(pane)
	if len(marks) != 2 || len(rows) != 2 {
		t.Fatalf("%d rows have %d marks", len(rows), len(marks))
	}
	start := rows[0].Position().X + widgets.Code.Width("ls && ")
	end := rows[1].Position().X + widgets.Code.Width(strings.TrimSuffix(rows[1].Text, " && ls"))
	left := marks[0].Position().X
	right := marks[1].Position().X + marks[1].Size().Width
	if math.Abs(float64(left-start)) > 2 || math.Abs(float64(right-end)) > 2 {
		t.Errorf("the marks go from %v to %v, and the risk from %v to %v", left, right, start, end)
	}
}

// A character that leaves no mark makes one command read as another.
func TestEveryCharacterOfACommandLeavesAMark(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(theme.Theme{Palette: theme.Dark})
	for _, scale := range []float32{1, 1.3, 2} {
		draw := func(text string) []byte {
			surface := software.NewCanvas()
			surface.SetScale(scale)
			surface.SetContent(textview.NewListing(theme.Dark, present.TextLines(text, present.PlainLine), 60, 1))
			surface.Resize(fyne.NewSize(68, 42))
			return surface.Capture().(*image.NRGBA).Pix
		}
		blank := draw(" ")
		for r := '!'; r <= '~'; r++ {
			if bytes.Equal(draw(string(r)), blank) {
				t.Errorf("%q is invisible at scale %v", r, scale)
			}
		}
	}
}
