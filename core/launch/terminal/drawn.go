package terminal

import (
	"encoding/json"
	"fmt"
	"image/color"
	"io"
	"slices"
	"strconv"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"

	"skerry/core"
	"skerry/platform/screen"
)

const pictureEvery = 50 * time.Millisecond

// drawn is a terminal whose output is [core.Picture]s. A slow reader skips to the newest.
type drawn struct {
	core.Stream
	pictures *io.PipeReader
	screen   *screen.Screen
	changed  chan struct{}
}

// Drawn runs a terminal's output through an emulator.
func Drawn(stream core.Stream, size core.Size) core.Stream {
	size = size.Bounded()
	pictures, out := io.Pipe()
	d := &drawn{
		Stream:   stream,
		pictures: pictures,
		screen:   screen.New(size.Columns, size.Rows),
		changed:  make(chan struct{}, 1),
	}
	ended := make(chan struct{})
	go func() {
		for reply := range d.screen.Input {
			_, _ = stream.Write(reply) // its end is seen below
		}
	}()
	go func() {
		defer close(ended)
		defer d.screen.Close()
		for output := make([]byte, 32<<10); ; d.signalChange() {
			n, err := stream.Read(output)
			d.screen.Feed(output[:n])
			if err != nil {
				return
			}
		}
	}()
	go func() {
		defer out.Close()
		var shown [][]core.Run
		for {
			select {
			case <-ended:
				return
			case <-d.changed:
			}
			if json.NewEncoder(out).Encode(d.picture(&shown)) != nil {
				return
			}
			time.Sleep(pictureEvery)
		}
	}()
	return d
}

func (d *drawn) signalChange() {
	select {
	case d.changed <- struct{}{}:
	default:
	}
}

func (d *drawn) Read(into []byte) (int, error) { return d.pictures.Read(into) }

func (d *drawn) Resize(size core.Size) error {
	size = size.Bounded()
	d.screen.Resize(size.Columns, size.Rows)
	return d.Stream.Resize(size)
}

func (d *drawn) Close() error {
	_ = d.pictures.Close()
	return d.Stream.Close()
}

func (d *drawn) picture(shown *[][]core.Run) core.Picture {
	p := core.Picture{
		Rows:       map[int][]core.Run{},
		CursorKeys: d.screen.InMode(ansi.ModeCursorKeys),
		Paste:      d.screen.InMode(ansi.ModeBracketedPaste),
		Mouse:      d.screen.InMode(ansi.ModeMouseNormal, ansi.ModeMouseButtonEvent, ansi.ModeMouseAnyEvent),
	}
	d.screen.With(func(e *vt.Emulator) {
		rows := make([][]core.Run, e.Height())
		for y := range rows {
			rows[y] = runsOf(e, y)
			if y >= len(*shown) || !slices.Equal(rows[y], (*shown)[y]) {
				p.Rows[y] = rows[y]
			}
		}
		p.Height, *shown = len(rows), rows
	})
	return p
}

// runsOf joins only plain letters, since a page's typeface gives others any width.
func runsOf(e *vt.Emulator, y int) []core.Run {
	runs, joinable := []core.Run{}, false
	for x := range e.Width() {
		cell := e.CellAt(x, y)
		if cell == nil || cell.Width == 0 {
			continue
		}
		has := func(attribute uint8) bool { return cell.Style.Attrs&attribute != 0 }
		run := core.Run{
			Ink: colourName(
				cell.Style.Fg,
			),
			Ground:    colourName(cell.Style.Bg),
			Bold:      has(uv.AttrBold),
			Faint:     has(uv.AttrFaint),
			Italic:    has(uv.AttrItalic),
			Underline: cell.Style.Underline != 0,
			Reverse:   has(uv.AttrReverse) != (!e.CursorHidden() && e.CursorPosition() == uv.Pos(x, y)),
		}
		plain := len(cell.Content) == 1
		if n := len(runs) - 1; plain && joinable {
			run.Text = runs[n].Text
			run.Cells = runs[n].Cells
			if run == runs[n] {
				runs[n].Text, runs[n].Cells = run.Text+cell.Content, run.Cells+1
				continue
			}
		}
		run.Text = cell.Content
		run.Cells = cell.Width
		runs = append(runs, run)
		joinable = plain
	}
	return runs
}

// colourName leaves the basic colours to the client, which knows what is readable on its ground.
func colourName(c color.Color) string {
	if indexed, ok := c.(ansi.IndexedColor); ok && indexed < 16 {
		c = ansi.BasicColor(indexed)
	}
	switch c := c.(type) {
	case nil:
		return ""
	case ansi.BasicColor:
		return strconv.Itoa(int(c))
	default:
		r, g, b, _ := c.RGBA()
		return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
	}
}
