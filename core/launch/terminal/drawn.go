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

// drawn is a terminal whose output is a series of [core.ScreenUpdate] values in JSON. A slow reader
// skips to the newest.
type drawn struct {
	core.Stream
	pictures *io.PipeReader
	screen   *screen.Screen
	changed  chan struct{}
}

// Drawn runs a terminal's output through an emulator, and returns a stream of pictures of its screen.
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
	go d.sendReplies()
	go d.readOutput(ended)
	go d.writePictures(out, ended)
	return d
}

// sendReplies passes the emulator's answers to the program's queries back to the program.
func (d *drawn) sendReplies() {
	for reply := range d.screen.Input {
		_, _ = d.Write(reply) // readOutput notices when the stream ends
	}
}

// readOutput feeds the program's output to the emulator, and closes ended when there is no more.
func (d *drawn) readOutput(ended chan<- struct{}) {
	defer close(ended)
	defer d.screen.Close()
	output := make([]byte, 32<<10)
	for {
		n, err := d.Stream.Read(output)
		d.screen.Feed(output[:n])
		if err != nil {
			return
		}
		d.signalChange()
	}
}

// writePictures writes a picture whenever the screen has changed, but at most one in pictureEvery.
func (d *drawn) writePictures(out *io.PipeWriter, ended <-chan struct{}) {
	defer out.Close()
	var shown [][]core.CellRun
	for {
		select {
		case <-ended:
			return
		case <-d.changed:
		}
		if err := json.NewEncoder(out).Encode(d.picture(&shown)); err != nil {
			return
		}
		time.Sleep(pictureEvery)
	}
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

// picture returns the rows of the screen that differ from shown, and updates shown.
func (d *drawn) picture(shown *[][]core.CellRun) core.ScreenUpdate {
	p := core.ScreenUpdate{
		Rows:       map[int][]core.CellRun{},
		CursorKeys: d.screen.InMode(ansi.ModeCursorKeys),
		Paste:      d.screen.InMode(ansi.ModeBracketedPaste),
		Mouse:      d.screen.InMode(ansi.ModeMouseNormal, ansi.ModeMouseButtonEvent, ansi.ModeMouseAnyEvent),
	}
	d.screen.With(func(e *vt.Emulator) {
		rows := make([][]core.CellRun, e.Height())
		for y := range rows {
			rows[y] = runsOf(e, y)
			if y >= len(*shown) || !slices.Equal(rows[y], (*shown)[y]) {
				p.Rows[y] = rows[y]
			}
		}
		p.Height = len(rows)
		*shown = rows
	})
	return p
}

// runsOf splits a row into runs of one style. Only ASCII characters are joined into longer runs,
// since a web page's typeface may give other characters any width.
func runsOf(e *vt.Emulator, y int) []core.CellRun {
	runs := []core.CellRun{}
	var lastStyle core.CellRun
	lastIsASCII := false
	for x := range e.Width() {
		cell := e.CellAt(x, y)
		if cell == nil || cell.Width == 0 {
			continue
		}
		hasCursor := !e.CursorHidden() && e.CursorPosition() == uv.Pos(x, y)
		style := styleOf(cell, hasCursor)
		isASCII := len(cell.Content) == 1
		if isASCII && lastIsASCII && style == lastStyle {
			last := &runs[len(runs)-1]
			last.Text += cell.Content
			last.Cells++
			continue
		}
		run := style
		run.Text = cell.Content
		run.Cells = cell.Width
		runs = append(runs, run)
		lastStyle = style
		lastIsASCII = isASCII
	}
	return runs
}

// styleOf returns an empty run in a cell's style. The cursor is drawn by reversing the cell's colours.
func styleOf(cell *uv.Cell, hasCursor bool) core.CellRun {
	has := func(attribute uint8) bool { return cell.Style.Attrs&attribute != 0 }
	return core.CellRun{
		Foreground: colourName(cell.Style.Fg),
		Background: colourName(cell.Style.Bg),
		Bold:       has(uv.AttrBold),
		Faint:      has(uv.AttrFaint),
		Italic:     has(uv.AttrItalic),
		Underline:  cell.Style.Underline != 0,
		Reverse:    has(uv.AttrReverse) != hasCursor,
	}
}

// colourName returns a basic colour's number, and any other colour as #rrggbb.
// The client chooses the basic colours, since it knows what is readable on its background.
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
