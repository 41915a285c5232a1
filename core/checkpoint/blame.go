package checkpoint

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/platform/files"
)

const (
	// During a command that runs longer than this, the user may well be at work too.
	longCommand = 10 * time.Second
	// A file that went unwatched for this long before a command may have been saved by the user meanwhile.
	longGap = 2 * time.Second
	// hookTime allows for the time between a tool's end and its hook's call.
	hookTime = time.Second
)

// A window is the time in which one tool could have changed files.
type window struct {
	session, root, id, fingerprint string
	from, to                       time.Time // to is zero while it runs
	edits                          bool
	paths                          []string // that an edit writes, or the covered files that a command names
	words                          []string // a command's others, as paths
	redirects                      bool
	reach                          reach           // of a command
	lost                           bool            // its end was never reported
	restored                       map[string]bool // by a restore, which has a window of no session
}

// stages reports whether the tool could change git's index.
func (w *window) stages() bool { return w.reach.index || w.reach.anything }

func (w *window) mayMoveHeadAt(at time.Time) bool {
	return w.reach.index && w.reach.anything && !at.Before(w.from) && (w.to.IsZero() || !at.After(w.to))
}

// A claim says how likely it is that a tool made a change.
type claim int

const (
	noClaim     claim = iota
	unlikely          // it ran for long, or nobody knows how long
	ranOnOthers       // it names files, but not this one
	ran
	named
	edited
)

func (w *window) names(path string) bool {
	if w.restored[path] || w.reach.covers(path) || slices.Contains(w.paths, path) {
		return true
	}
	return slices.ContainsFunc(w.words, func(word string) bool {
		if !strings.ContainsAny(word, "*?[") {
			return word == path
		}
		matches, _ := filepath.Match(word, path)
		return matches || word == path
	})
}

func (w *window) claimTo(path string, m moment) claim {
	if w.lost {
		return min(w.claimIfReported(path, m), unlikely)
	}
	return w.claimIfReported(path, m)
}

// namesFolderOf is for a file that came or went with its folder.
func (w *window) namesFolderOf(path string) bool {
	isAbove := func(folder string) bool { return folder != w.root && files.Within(path, folder) }
	return w.reach.covers(path) || slices.ContainsFunc(w.words, isAbove)
}

func (w *window) claimIfReported(path string, m moment) claim {
	to := w.to
	if to.IsZero() {
		to = time.Now()
	}
	switch {
	case m.at.Before(w.from):
		return noClaim
	case m.vague && !m.since.After(to) && w.namesFolderOf(path):
		return named
	case m.at.After(to):
		return noClaim
	case w.edits && w.names(path):
		return edited
	case w.names(path):
		return named
	case !w.reach.anything || !files.Within(path, w.root):
		return noClaim
	case to.Sub(w.from) > longCommand:
		return unlikely
	case len(w.paths) > 0 || w.redirects:
		return ranOnOthers
	}
	return ran
}

// blame goes by which tools were running each time that a file changed, and could have changed it.
// It gives the last time that it was the session's own.
func (ws *windows) blame(session string, c *change) (doubt core.Doubt, ownAt time.Time) {
	ws.Lock()
	defer ws.Unlock()
	for _, m := range c.times {
		var own, others claim
		unwatched := false
		for _, w := range ws.all {
			if claim := w.claimTo(c.Path, m); w.session != session {
				others = max(others, claim)
			} else if claim > own {
				own, unwatched = claim, claim < edited && w.from.Sub(m.since) > longGap && c.Before.HasContent()
			}
		}
		// What a build or a test leaves among the ignored files is no edit.
		if own > others && (own >= named || !c.Ignored) {
			ownAt = m.at
		}
		switch {
		case others != noClaim && (own < named || others >= own || own == named && others == ran):
			doubt = core.OtherSession
		case doubt == "" && (own <= unlikely || unwatched):
			doubt = core.MaybeUser
		}
	}
	return doubt, ownAt
}

// stager gives the session whose command changed a checkout's index, or "" if none did or it could be either of two.
// The index was last looked at and last changed at these times.
func (ws *windows) stager(root string, lookedAt, changedAt time.Time) (session string) {
	ws.Lock()
	defer ws.Unlock()
	best := 0
	for _, w := range ws.all {
		ran := !changedAt.Before(w.from) && (w.to.IsZero() || w.to.After(lookedAt))
		if !ran || w.lost || w.root != root || !w.stages() {
			continue
		}
		switch rank := 1 + boolRank(w.reach.index); {
		case rank > best:
			best = rank
			session = w.session
		case rank == best && w.session != session:
			session = ""
		}
	}
	return session
}
