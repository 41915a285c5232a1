//go:build cgo

package desktop

import (
	"cmp"
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"fyne.io/fyne/v2"

	"skerry/platform/files"
	"skerry/ui/views/window"
	"skerry/ui/widgets/theme"
)

const (
	layoutFile = "window.json"
	// saveAfter spares the disk a write for each step of a drag.
	saveAfter = 500 * time.Millisecond
	// scaleVariable is the only way to tell Fyne a scale while it runs.
	scaleVariable = "FYNE_SCALE"
)

// zooms are the sizes to step through, in percent. Fyne rounds a scale to a tenth.
var zooms = []int{80, 90, 100, 110, 120, 130, 150, 170, 200}

// loadLayout reads how the user left the window. Nothing is lost by starting afresh, so a broken file is only logged.
func (w *windows) loadLayout(folder string) {
	w.layoutPath = filepath.Join(folder, layoutFile)
	w.layout = window.DefaultLayout()
	if data, err := os.ReadFile(w.layoutPath); err == nil {
		_, text := files.CutBOM(data)
		if err := json.Unmarshal(text, w.layout); err != nil {
			slog.Info("cannot read the window's layout", "error", err)
		}
	}
	w.userScale, _ = strconv.ParseFloat(os.Getenv(scaleVariable), 64)
	if w.userScale <= 0 {
		w.userScale = float64(cmp.Or(w.app.Settings().Scale(), 1))
	}
	if !slices.Contains(zooms, w.layout.Zoom) {
		w.layout.Zoom = 100
	}
	if w.layout.Zoom != 100 {
		w.applyZoom()
	}
}

func (w *windows) applyZoom() {
	scale := w.userScale * float64(w.layout.Zoom) / 100
	_ = os.Setenv(scaleVariable, strconv.FormatFloat(scale, 'f', 2, 64)) // it fails only for a malformed name
}

// zoom changes the size of everything. The window keeps its size on the screen.
func (w *windows) zoom(steps int) {
	was := w.layout.Zoom
	at := slices.Index(zooms, was) + steps
	w.layout.Zoom = zooms[min(max(at, 0), len(zooms)-1)]
	if steps == 0 {
		w.layout.Zoom = 100
	}
	size := w.full.Canvas().Size()
	shrink := float32(was) / float32(w.layout.Zoom)
	w.applyZoom()
	w.app.Settings().SetTheme(theme.Theme{Palette: w.palette}) // which has Fyne read the scale again
	w.env.Do(func() { w.full.Resize(fyne.NewSize(size.Width*shrink, size.Height*shrink)) })
	w.rearranged()
}

func (w *windows) rearranged() { w.saving.Set(w.env, saveAfter, w.saveLayout) }

func (w *windows) saveLayout() {
	if w.full == nil {
		return
	}
	w.saving.Stop()
	size := w.full.Canvas().Size()
	w.layout.Width = size.Width
	w.layout.Height = size.Height
	data, err := json.Marshal(w.layout)
	if err == nil && string(data) != w.savedLayout {
		w.savedLayout = string(data)
		err = files.Replace(w.layoutPath, data, 0o600)
	}
	if err != nil {
		slog.Info("cannot save the window's layout", "error", err)
	}
}

// startingSize gives the size that the user left the window at, or as much of it as fits on the screen.
func (w *windows) startingSize() fyne.Size {
	const frame, island = 40, 50 // the window is centred, so it leaves the island's height free at both ends
	room := w.screenSize().SubtractWidthHeight(frame, frame+2*island)
	wanted := fyne.NewSize(w.layout.Width, w.layout.Height)
	return wanted.Min(room).Max(fyne.NewSize(window.LeastWidth, window.LeastHeight))
}
