package checkpoint

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"skerry/core"
	"skerry/platform/files"
)

func TestTheIndexesOfWindowsAgreeWithALookAtThemAll(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	roots := []string{"/a", "/a/inner", "/a/inner/most", "/ab", "/b"}
	var ws windows
	for n := range 2 * maxWindows {
		now := time.Unix(int64(n+1), 0)
		session := fmt.Sprint("s", random.IntN(4))
		root := roots[random.IntN(len(roots))]
		id := fmt.Sprint(n)
		ws.add(&window{session: session, root: root, id: id, from: now})
		if n < 1000 && random.IntN(10) == 0 { // later windows pile up past the limit
			ws.end(session, now, now.Add(-3*time.Second))
			ws.forgetArea(roots[random.IntN(len(roots))])
		}
		if n > 1000 && n%100 != 0 {
			continue
		}

		since := now.Add(-time.Duration(random.IntN(6)) * time.Second)
		want := slices.ContainsFunc(ws.all, func(w *window) bool {
			overlaps := files.Within(w.root, root) || files.Within(root, w.root)
			return overlaps && w.session != session && (w.from.After(since) || w.to.After(since))
		})
		if got := ws.othersRan(session, root, since); got != want {
			t.Fatalf("at %d others ran: %t", n, got)
		}
		sought := fmt.Sprint(random.IntN(n + 1))
		open := func(w *window) bool { return w.session == session && w.id == sought && w.to.IsZero() }
		found := ws.find(core.Event{Session: session, Call: core.Call{ID: sought}})
		if (found != nil) != slices.ContainsFunc(ws.all, open) {
			t.Fatalf("at %d the window of %s is %+v", n, sought, found)
		}
	}
	if len(ws.all) != maxWindows {
		t.Errorf("there are %d windows", len(ws.all))
	}
}
