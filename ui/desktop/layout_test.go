//go:build linux && cgo

package desktop_test

import (
	"image"
	"strings"
	"testing"

	"skerry/test/agenttest"
)

func TestTheWindowsSizeZoomAndPanesOutlastQuitting(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "")
	skerry := d.StartSkerry()
	d.Island(44)
	d.Succeed("skerry")
	openedWindow(d)
	hasSize := func() bool {
		off := d.Frame("Skerry").Size().Sub(image.Pt(1000, 620))
		return off.In(image.Rect(-2, -2, 3, 3))
	}
	d.Succeed("xdotool", "windowsize", d.Window("Skerry"), "1000", "620")
	agenttest.Eventually(t, "it is resized", hasSize)
	d.Succeed("xdotool", "sleep", "0.5", "key", "ctrl+b", "ctrl+plus")
	const zoomedIsland = 49
	d.Island(zoomedIsland)
	agenttest.Eventually(t, "the window keeps its size", hasSize)
	d.Succeed("xdotool", "sleep", "0.5", "key", "ctrl+q", "sleep", "0.5", "key", "Tab", "Return")
	skerry.Wait()
	if layout := d.Read(".skerry/window.json"); !strings.Contains(layout, `"list_folded":true`) {
		t.Errorf("the layout is %s", layout)
	}

	d.StartSkerry()
	d.Island(zoomedIsland)
	d.Succeed("skerry")
	agenttest.Eventually(t, "the window has its size again", hasSize)
}

func TestABrokenLayoutFileGivesTheUsualWindow(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "")
	d.Write(".skerry/window.json", `{"zoom": 0, "width": -5, "list_width": 1e9, "filled": "nothing", "height": "`)
	d.StartSkerry()
	d.Island(44)
	d.Succeed("skerry")
	if frame := openedWindow(d); frame.Dx() < 1200 || frame.Dx() > 1280 {
		t.Errorf("the window is at %v", frame)
	}
}
