package checkpoint

import (
	"slices"
	"sync"
	"time"

	"skerry/core"
	"skerry/platform/files"
)

const maxWindows = 5000

// windows holds those of all projects, since one can be inside another. Each list is oldest first.
type windows struct {
	sync.Mutex
	all []*window
	// These spare each hook a look at them all.
	bySession map[string][]*window
	byRoot    map[string]*area
}

// An area is a project's folder, with the windows of the tools that ran there.
type area struct {
	windows []*window
	// overlapping has the areas that are inside this one or around it, and itself.
	overlapping []*area
}

// add needs the lock.
func (ws *windows) add(w *window) {
	if len(ws.all) >= maxWindows {
		ws.unlist(ws.all[0])
		ws.all = withoutWindow(ws.all, ws.all[0])
	}
	if ws.bySession == nil {
		ws.bySession = map[string][]*window{}
	}
	ws.all = append(ws.all, w)
	ws.bySession[w.session] = append(ws.bySession[w.session], w)
	a := ws.area(w.root)
	a.windows = append(a.windows, w)
}

// area needs the lock.
func (ws *windows) area(root string) *area {
	if known := ws.byRoot[root]; known != nil {
		return known
	}
	if ws.byRoot == nil {
		ws.byRoot = map[string]*area{}
	}
	a := &area{}
	a.overlapping = []*area{a}
	for otherRoot, other := range ws.byRoot {
		if files.Within(root, otherRoot) || files.Within(otherRoot, root) {
			a.overlapping = append(a.overlapping, other)
			other.overlapping = append(other.overlapping, a)
		}
	}
	ws.byRoot[root] = a
	return a
}

// forgetArea is for a project that has been dropped from memory. It keeps one that still has windows.
func (ws *windows) forgetArea(root string) {
	ws.Lock()
	defer ws.Unlock()
	a := ws.byRoot[root]
	if a == nil || len(a.windows) > 0 {
		return
	}
	delete(ws.byRoot, root)
	for _, other := range a.overlapping[1:] {
		other.overlapping = slices.DeleteFunc(other.overlapping, func(known *area) bool { return known == a })
	}
}

// remove needs the lock.
func (ws *windows) remove(goes func(*window) bool) {
	ws.all = slices.DeleteFunc(ws.all, func(w *window) bool {
		if !goes(w) {
			return false
		}
		ws.unlist(w)
		return true
	})
}

func (ws *windows) unlist(w *window) {
	a := ws.byRoot[w.root]
	a.windows = withoutWindow(a.windows, w)
	ws.bySession[w.session] = withoutWindow(ws.bySession[w.session], w)
	if len(ws.bySession[w.session]) == 0 {
		delete(ws.bySession, w.session)
	}
}

func withoutWindow(list []*window, w *window) []*window {
	at := slices.Index(list, w)
	if at == 0 { // as is usual, and nothing has to move
		list[0] = nil
		return list[1:]
	}
	return slices.Delete(list, at, at+1)
}

// find gives the window of an event's call, or nil.
func (ws *windows) find(e core.Event) *window {
	ws.Lock()
	defer ws.Unlock()
	for _, w := range slices.Backward(ws.bySession[e.Session]) {
		same := w.id == e.Call.ID
		if w.id == "" || e.Call.ID == "" {
			same = w.fingerprint == e.Call.Fingerprint
		}
		if same && (w.to.IsZero() || e.Kind == core.ToolClosed && e.Call.ID != "") {
			return w
		}
	}
	return nil
}

// update runs a change to a window, and gives a copy of the result.
func (ws *windows) update(w *window, change func()) window {
	ws.Lock()
	defer ws.Unlock()
	change()
	return *w
}

func (ws *windows) any(match func(*window) bool) bool {
	ws.Lock()
	defer ws.Unlock()
	return slices.ContainsFunc(ws.all, match)
}

// othersRan reports whether another session has had a tool running since a time, in a folder that overlaps with root.
func (ws *windows) othersRan(session, root string, since time.Time) bool {
	ws.Lock()
	defer ws.Unlock()
	for _, a := range ws.area(root).overlapping {
		for _, w := range slices.Backward(a.windows) {
			if w.session != session && (w.from.After(since) || w.to.After(since)) {
				return true
			}
		}
	}
	return false
}

// end closes a session's windows, and drops all that were over before a time.
func (ws *windows) end(session string, at, oldest time.Time) {
	ws.Lock()
	defer ws.Unlock()
	for _, w := range ws.bySession[session] {
		if w.to.IsZero() {
			w.to = at
			w.lost = true
		}
	}
	ws.remove(func(w *window) bool { return !w.to.IsZero() && w.to.Before(oldest) })
}
