package termview_test

import (
	"fmt"
	"image"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"skerry/ui/views/termview"
	"skerry/ui/widgets"
)

// scribble gives output that moves about a screen of 40 by 10 cells, and writes and erases in many styles.
func scribble(random *rand.Rand) string {
	pieces := []string{
		"word", "日本", "🟢", "──┼", "   ", "\r\n", "\x1b[K", "\x1b[1K", "\x1b[J", "\x1b[2S", "\x1b[L",
		"\x1b[?25l", "\x1b[?25h", "\x1b[m", "\x1b[m", "\x1b[4m", "\x1b[7m", "\x1b[9m", "\x1b[31m", "\x1b[44m",
	}
	var output strings.Builder
	fmt.Fprintf(&output, "\x1b[%d;%dH", 1+random.IntN(10), 1+random.IntN(40))
	for range 6 {
		output.WriteString(pieces[random.IntN(len(pieces))])
	}
	return output.String()
}

// feed returns once the view has taken and drawn the output.
func (p *program) feed(output string) {
	_, _ = io.WriteString(p.output, output)
	_, _ = io.WriteString(p.output, "") // which is read only after the first has been handled
	p.Pass(time.Second)
}

func TestPaintingOnlyWhatHasChangedGivesTheSamePictureAsPaintingAfresh(t *testing.T) {
	p := connect(t)
	random := rand.New(rand.NewPCG(1, 2))
	var all string
	for range 12 {
		for range 5 {
			output := scribble(random)
			p.feed(output)
			all += output
		}
		stepwise := p.Window.Canvas().Capture()
		p = &program{Story: p.Story, view: p.view}
		p.ReadCloser, p.output = io.Pipe()
		p.view.Connect(p, func() {})
		p.feed(all)
		if !reflect.DeepEqual(stepwise, p.Window.Canvas().Capture()) {
			t.Fatalf("the pictures differ after %q", all)
		}
	}
}

func TestEveryCellIsPaintedInItsPlaceAtAnyDensity(t *testing.T) {
	for density, cell := range map[float32]image.Point{1: {7, 16}, 2: {14, 33}} {
		p := connect(t)
		p.Window.Canvas().(test.WindowlessCanvas).SetScale(density)
		p.Window.Resize(fyne.NewSize(280, 161))
		grid := p.view.Grid()
		// One red cell on each row, and a wide one at the end of the last.
		output := "\x1b[?25l\x1b[48;2;255;0;0m"
		for row := 1; row < grid.Rows; row++ {
			output += fmt.Sprintf("\x1b[%d;%dH ", row, 3*row)
		}
		p.feed(output + fmt.Sprintf("\x1b[%d;%dH\u3000", grid.Rows, grid.Columns-1))
		picture := p.Window.Canvas().Capture()
		for y := range grid.Rows * cell.Y {
			for x := range grid.Columns * cell.X {
				row, column := y/cell.Y+1, x/cell.X+1
				want := column == 3*row
				if row == grid.Rows {
					want = column >= grid.Columns-1
				}
				if red, _, _, _ := picture.At(x, y).RGBA(); (red == 0xffff) != want {
					t.Fatalf("at %v the pixel at %d, %d is %v", density, x, y, picture.At(x, y))
				}
			}
		}
	}
}

// A stillLoop's clock never moves.
type stillLoop struct{ widgets.Loop }

func (stillLoop) Now() time.Time { return time.Unix(1e9, 0) }

func TestAnEchoDoesNotWaitForTheNextFrameOfOtherOutput(t *testing.T) {
	p := &program{Story: begin(t)}
	p.view = termview.New(stillLoop{p.Story})
	p.ReadCloser, p.output = io.Pipe()
	p.view.Resize(fyne.NewSize(280, 160))
	p.view.Connect(p, func() {})
	defer p.view.Disconnect()
	_, _ = io.WriteString(p.output, "flow")
	_, _ = io.WriteString(p.output, "")
	p.CatchUp()
	if strings.Contains(p.view.Text(), "flow") {
		t.Fatal("output did not wait for its frame")
	}
	p.view.TypedRune('x')
	_, _ = io.WriteString(p.output, " x")
	p.Until("the echo is drawn", func() bool { return strings.Contains(p.view.Text(), "flow x") })
}
