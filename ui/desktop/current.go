//go:build cgo

package desktop

import "skerry/core"

// A desktop has one current request. The island and the full window can both show
// a card, so each follows the other, and a shortcut cannot answer one out of sight.

// followWindow turns the island to the window's request, if the user has chosen that or is working in the window.
func (d *desktop) followWindow(chosen bool) {
	intended := chosen || d.inForeground
	if !d.windows.shown || !intended {
		return
	}
	if request := d.windows.view.ShownRequest(); request != "" {
		d.island.TurnTo(request, chosen)
	}
}

// followIsland turns the window to the request that the user has paged to.
func (d *desktop) followIsland(request string) {
	if d.windows.shown {
		d.windows.view.ShowRequest(request)
	}
}

func (d *desktop) watchForeground() {
	lifecycle := d.app.Lifecycle()
	lifecycle.SetOnEnteredForeground(func() {
		d.inForeground = true
		d.followWindow(false)
		d.followAttention()
	})
	lifecycle.SetOnExitedForeground(func() {
		d.inForeground = false
		d.followAttention()
	})
}

// showsTwoRequests reports whether the window and the island show different requests. That happens when a request
// comes to the window while another program is in front.
func (d *desktop) showsTwoRequests() bool {
	if !d.windows.shown || !d.island.ShowsRequest() {
		return false
	}
	inWindow := d.windows.view.ShownRequest()
	return inWindow != "" && inWindow != d.island.Current()
}

// press handles a global shortcut.
func (d *desktop) press(key core.ShortcutKey) {
	if key == core.LaunchKey {
		d.windows.launch()
		return
	}
	onlyInWindow := d.windowInFront() && !d.island.ShowsRequest()
	if key != core.ToggleKey && onlyInWindow {
		if !d.windows.view.Press(key) {
			d.windows.view.ShowCard() // nothing is answered that is out of sight
		}
		return
	}
	if key != core.ToggleKey && d.showsTwoRequests() {
		// There is no telling which the user has read, so this press only makes the two agree.
		d.followIsland(d.island.Current())
		return
	}
	d.island.Press(key)
}
