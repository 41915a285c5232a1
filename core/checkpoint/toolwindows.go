package checkpoint

import (
	"slices"
	"sync"
	"time"

	"skerry/core"
	"skerry/platform/files"
)

const maxWindows = 5000

// windows holds the tool windows of all projects, since one project can be inside another. Each list is oldest first.
type windows struct {
	sync.Mutex
	all []*window
	// These indexes save each hook a search through all windows.
	bySession map[string][]*window
	byRoot    map[string]*area
}

// An area is a project's folder, with the windows of the tools that ran there.
type area struct {
	windows []*window
	// overlapping holds this area, and then the areas that are inside it or around it.
	overlapping []*area
}

// add appends a window, and drops the oldest if there are too many. The caller holds the lock.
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

// area returns the area of a root, and makes it if need be. The caller holds the lock.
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

// forgetArea drops the area of a project that has been dropped from memory, unless the area still has windows.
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

// remove drops the windows that match. The caller holds the lock.
func (ws *windows) remove(match func(*window) bool) {
	ws.all = slices.DeleteFunc(ws.all, func(w *window) bool {
		if !match(w) {
			return false
		}
		ws.unlist(w)
		return true
	})
}

// unlist takes a window out of the indexes.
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
	if at == 0 { // the usual case, in which nothing has to move
		list[0] = nil
		return list[1:]
	}
	return slices.Delete(list, at, at+1)
}

// find returns the window of an event's call, or nil.
func (ws *windows) find(e core.Event) *window {
	ws.Lock()
	defer ws.Unlock()
	for _, w := range slices.Backward(ws.bySession[e.Session]) {
		same := w.id == e.Call.ID
		if w.id == "" || e.Call.ID == "" {
			same = w.fingerprint == e.Call.Fingerprint
		}
		mayHaveEnded := e.Kind == core.ToolClosed && e.Call.ID != ""
		if same && (w.to.IsZero() || mayHaveEnded) {
			return w
		}
	}
	return nil
}

// update calls change under the lock, and returns a copy of the window afterwards.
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

// end closes a session's open windows as lost, and drops the windows of any session that ended before oldest.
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
