package widgets_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/test"

	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const listGap = 2

var rowHeights = map[string]float32{"low": 20, "high": 50}

// A listing is a list in a window. Each of its rows is named by its id and the version that it last drew.
type listing struct {
	*widgets.List
	window  fyne.Window
	scroll  *container.Scroll
	version int
}

func newListing(t *testing.T) *listing {
	test.NewTempApp(t)
	l := &listing{}
	l.List = widgets.NewList(listGap, 0, func(key widgets.RowKey) widgets.ListRow {
		tile := widgets.NewTile(theme.Dark, widgets.AtLeast(0, rowHeights[key.Kind], widgets.Row(0)), nil)
		return widgets.ListRow{Object: tile, Update: func() { tile.Name = fmt.Sprint(key.ID, "@", l.version) }}
	})
	l.scroll = l.Content.(*fyne.Container).Objects[0].(*container.Scroll)
	l.window = test.NewTempWindow(t, l.Content)
	l.window.Resize(fyne.NewSize(200, 300))
	return l
}

func (l *listing) built() []fyne.CanvasObject { return l.scroll.Content.(*fyne.Container).Objects }

func someKeys(random *rand.Rand, count int) []widgets.RowKey {
	keys := make([]widgets.RowKey, count)
	for i, id := range random.Perm(count) {
		keys[i] = widgets.RowKey{Kind: []string{"low", "high"}[id%2], ID: fmt.Sprint(id)}
	}
	return keys
}

func TestAListHasEveryRowInSightAndFewOthers(t *testing.T) {
	l := newListing(t)
	random := rand.New(rand.NewPCG(1, 2))
	var keys []widgets.RowKey
	for step := range 300 {
		switch random.IntN(5) {
		case 0:
			keys = someKeys(random, []int{0, 3, 40, 2000}[random.IntN(4)])
			fallthrough
		case 1:
			l.version++
			l.Set(keys)
		case 2:
			l.window.Resize(fyne.NewSize(200, float32(100+random.IntN(500))))
		case 3:
			l.scroll.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, float32(random.IntN(4000)-2500))})
		case 4:
			if len(keys) > 0 {
				row := l.Reveal(keys[random.IntN(len(keys))])
				top := row.Position().Y - l.scroll.Offset.Y
				if top < 0 || top+row.Size().Height > l.scroll.Size().Height {
					t.Fatalf("step %d: a revealed row is at %v", step, top)
				}
			}
		}
		tops := map[string]float32{}
		for _, row := range l.built() {
			tops[row.(*widgets.Tile).Name] = row.Position().Y
		}
		if len(tops) > 40 {
			t.Fatalf("step %d: %d rows are built", step, len(tops))
		}
		var top float32
		for _, key := range keys {
			bottom := top + rowHeights[key.Kind]
			inSight := bottom > l.scroll.Offset.Y && top < l.scroll.Offset.Y+l.scroll.Size().Height
			if at, found := tops[fmt.Sprint(key.ID, "@", l.version)]; inSight && (!found || at != top) {
				t.Fatalf("step %d: %v is not drawn at %v, among %v", step, key, top, tops)
			}
			top = bottom + listGap
		}
	}
}

func TestTheRowWithTheKeyboardOutlastsScrolling(t *testing.T) {
	l := newListing(t)
	keys := someKeys(rand.New(rand.NewPCG(1, 2)), 500)
	l.Set(keys)
	first := l.Reveal(keys[0])
	second := l.Reveal(keys[1])
	l.window.Canvas().Focus(first.(fyne.Focusable))
	l.Reveal(keys[499])
	if !slices.Contains(l.built(), first) || slices.Contains(l.built(), second) {
		t.Error("out of sight, only the row with the keyboard is to be kept")
	}
}
