// Package termview shows terminals: live ones, and recordings.
package termview

import (
	"image"
	"image/color"
	"math"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"

	"skerry/core"
	"skerry/platform/screen"
	"skerry/ui/widgets"
)

const (
	// Output is drawn this often at most, except within echoTime of a key or the mouse.
	frameTime = 50 * time.Millisecond
	echoTime  = 100 * time.Millisecond
	// Keys that come closer together than this are a burst.
	burstTime = 33 * time.Millisecond
	// Fyne paints right after it has taken keys, so an echo that comes this soon is a frame earlier for the wait.
	echoWait = 4 * time.Millisecond
)

// A View is a terminal. Its methods run on the loop.
type View struct {
	touch
	widget.BaseWidget
	// OnRefused is told why a paste is not made.
	OnRefused func(error)
	// Margin is left free on each side.
	Margin float32
	// Frames counts the times that its picture has changed.
	Frames int

	loop    widgets.Loop
	picture *picture
	density float32 // pixels to a point
	screen  *screen.Screen
	shown   frame
	resized chan core.Size // nil where the size is not the view's to choose
	hangUp  func()

	heard            chan struct{}
	due              atomic.Bool // a frame is on its way
	nextFrame        widgets.Alarm
	drawnAt, typedAt time.Time
	pointedAt        time.Time // when the program was last told of the mouse
	back             int
	keyboard
	pointer
}

// New makes a view of nothing.
func New(loop widgets.Loop) *View {
	v := &View{loop: loop, density: 1, heard: make(chan struct{}, 1), OnRefused: func(error) {}}
	v.picture = newPicture(func() {
		if v.screenDensity() != v.density {
			loop.After(0, v.draw)
		}
	})
	v.ExtendBaseWidget(v)
	return v
}

// OnBareWindow says that nothing is painted behind the view, so that the window's own black can be its ground.
// Without a graphics card, painting that ground would be a third of each frame's cost.
func (v *View) OnBareWindow() { v.picture.ground.FillColor = color.Transparent }

// CreateRenderer implements [fyne.Widget].
func (v *View) CreateRenderer() fyne.WidgetRenderer { return v.picture }

// screenDensity gives the pixels to a point where the view is shown now.
func (v *View) screenDensity() float32 {
	const points = 1000
	canvas := fyne.CurrentApp().Driver().CanvasForObject(v)
	if canvas == nil {
		return v.density
	}
	pixels, _ := canvas.PixelCoordinateForPosition(fyne.NewPos(points, 0))
	return float32(pixels) / points
}

// Resize implements [fyne.Widget].
func (v *View) Resize(size fyne.Size) {
	if size != v.Size() {
		v.BaseWidget.Resize(size)
		v.fit()
	}
}

// room gives the pixels that cells can have.
func (v *View) room() image.Rectangle {
	return image.Rectangle{Max: v.pixels()}.Inset(int(v.Margin * v.density))
}

func (v *View) pixels() image.Point {
	return image.Pt(
		int(math.Round(float64(v.Size().Width*v.density))),
		int(math.Round(float64(v.Size().Height*v.density))),
	)
}

// Grid gives the size of terminal that fills it.
func (v *View) Grid() core.Size {
	room := v.room().Size()
	cell := cellAt(v.density)
	if room.X <= 0 || room.Y <= 0 {
		return core.Size{Columns: 120, Rows: 36}
	}
	return core.Size{Columns: room.X / cell.X, Rows: room.Y / cell.Y}.Bounded()
}

func (v *View) fit() {
	if v.screen != nil && v.resized != nil {
		v.screen.Resize(v.Grid().Columns, v.Grid().Rows)
		core.SendLatest(v.resized, v.Grid())
	}
	v.draw()
}

// Connect shows a stream, which it closes when it is done with it. If that ends by itself, it calls ended.
func (v *View) Connect(stream core.Stream, ended func()) {
	v.Disconnect()
	s := newScreen(v.Grid())
	resized := make(chan core.Size, 1)
	v.screen = s
	v.resized = resized
	v.hangUp = func() {
		close(resized)
		go func() { _ = stream.Close() }()
	}
	// A stream that fails says so to its reader.
	go func() {
		for keys := range s.Input {
			_, _ = stream.Write(keys)
		}
	}()
	go func() {
		for size := range resized {
			_ = stream.Resize(size)
		}
	}()
	go func() {
		for output := make([]byte, 32<<10); ; {
			n, err := stream.Read(output)
			s.Feed(output[:n])
			v.changed()
			if err != nil {
				break
			}
		}
		v.loop.Do(func() {
			if v.screen == s {
				ended()
			}
		})
	}()
	v.fit()
}

// Disconnect lets go of what it shows, and of the memory for that.
func (v *View) Disconnect() {
	if v.hangUp != nil {
		v.hangUp()
	}
	if v.screen != nil {
		v.screen.Close()
	}
	v.screen = nil
	v.resized = nil
	v.hangUp = nil
	v.back = 0
	v.pointer = pointer{}
	v.shown = frame{}
	v.picture.clear()
}

// changed may be called from any goroutine.
func (v *View) changed() {
	select {
	case v.heard <- struct{}{}:
	default:
	}
	if v.due.Swap(true) {
		return
	}
	v.loop.Do(func() {
		now := v.loop.Now()
		wait := frameTime - now.Sub(v.drawnAt)
		if wait <= 0 || now.Sub(v.typedAt) < echoTime || now.Sub(v.pointedAt) < echoTime {
			v.drawDue()
		} else {
			v.nextFrame.Set(v.loop, wait, v.drawDue)
		}
	})
}

func (v *View) drawDue() {
	v.nextFrame.Stop()
	v.due.Store(false)
	v.draw()
}

// sendAndDraw sends keys, and draws their echo if it is a quick one.
func (v *View) sendAndDraw(keys string) {
	select {
	case <-v.heard:
	default:
	}
	v.screen.Send(keys)
	if now := v.loop.Now(); now.Sub(v.typedAt) > burstTime { // or each key of a burst would wait
		v.typedAt = now
		select {
		case <-v.heard:
		case <-time.After(echoWait):
		}
		v.drawDue() // so that a later echo does not wait for a frame of other output
	}
}

func (v *View) draw() {
	if density := v.screenDensity(); density != v.density {
		v.density = density
		v.fit()
		return
	}
	room := v.room()
	if v.screen == nil || room.Empty() {
		return
	}
	selectedText := v.shown.text(v.selection)
	v.screen.With(func(e *vt.Emulator) { v.shown.read(e, v.back) })
	if v.shown.text(v.selection) != selectedText {
		v.selection = span{} // it is of other words now
	}
	v.back = v.shown.back
	v.drawnAt = v.loop.Now()
	where := placing{origin: room.Min, density: v.density, scale: v.scaleFor(room.Size()), grid: v.shown.size()}
	if v.picture.show(&v.shown, where, v.selection, v.focused) {
		v.Frames++
	}
}

// scaleFor gives the scale of letters. A recording has a size of its own, and shrinks to fit.
func (v *View) scaleFor(room image.Point) float32 {
	grid := v.shown.size()
	fits := func(cell image.Point) bool { return cell.X*grid.X <= room.X && cell.Y*grid.Y <= room.Y }
	scale := v.density
	for v.resized == nil && scale > 0.3 && !fits(cellAt(scale)) {
		scale -= 0.05
	}
	return scale
}

// Text gives what it shows, without the spaces at the ends of its lines.
func (v *View) Text() string { return v.shown.text(span{to: uv.Pos(0, len(v.shown.rows))}) }
