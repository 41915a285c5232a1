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
	// During a command that runs longer than longCommand, the user may well be at work too.
	longCommand = 10 * time.Second
	// A command that ends within quickCommand leaves the user next to no time to save a file.
	quickCommand = time.Second
	// A file that went unwatched for longGap before a command may have been saved by the user meanwhile.
	longGap = 2 * time.Second
	// hookTime allows for the time between a tool's end and its hook's call.
	hookTime = time.Second
)

// A window is the time in which one tool could have changed files.
type window struct {
	session     string // empty for a restore
	root        string
	id          string // of the tool call
	fingerprint string
	from, to    time.Time // to is zero while the tool runs
	edits       bool      // the tool is an edit tool or a restore, and not a command
	lost        bool      // the tool's end was never reported

	paths     []string        // the files that an edit writes, or the covered files that a command names
	words     []string        // the other words of a command, read as paths
	redirects bool            // the command sends output to a file
	reach     reach           // what a command could change
	restored  map[string]bool // the files that a restore writes
}

// stages reports whether the tool could change git's index.
func (w *window) stages() bool { return w.reach.index || w.reach.anything }

// mayMoveHeadAt reports whether the tool is a git command that could move HEAD, and was running at the given time.
func (w *window) mayMoveHeadAt(at time.Time) bool {
	wasRunning := !at.Before(w.from) && (w.to.IsZero() || !at.After(w.to))
	return wasRunning && w.reach.index && w.reach.anything
}

// A claim says how likely it is that a tool made a change. A greater value is a stronger claim.
type claim int

const (
	noClaim     claim = iota
	unlikely          // the tool ran for long, or nobody knows how long
	ranOnOthers       // the tool names files, but not the changed file
	ran               // the tool was running, and could change any file
	named             // a command names the file
	edited            // an edit tool names the file
)

// names reports whether the tool names a path, directly or by a pattern.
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

// claimTo says how likely it is that the tool changed a file at the moment m.
func (w *window) claimTo(path string, m moment) claim {
	if w.lost {
		return min(w.claimIfReported(path, m), unlikely)
	}
	return w.claimIfReported(path, m)
}

// namesFolderOf reports whether the tool names a folder above a file, which may have come or gone with that folder.
func (w *window) namesFolderOf(path string) bool {
	isAbove := func(folder string) bool { return folder != w.root && files.Within(path, folder) }
	return w.reach.covers(path) || slices.ContainsFunc(w.words, isAbove)
}

// end returns when the tool ended or, while it runs, the present time.
func (w *window) end() time.Time {
	if w.to.IsZero() {
		return time.Now()
	}
	return w.to
}

// claimIfReported is claimTo for a tool whose end was reported, or that is still running.
func (w *window) claimIfReported(path string, m moment) claim {
	to := w.end()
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

// blame decides whether a change is the session's own. It goes by which tools were running each time that the file
// changed, and could have changed it. ownAt is the last time that one of the session's tools changed the file.
func (ws *windows) blame(session string, c *change) (doubt core.Doubt, ownAt time.Time) {
	ws.Lock()
	defer ws.Unlock()
	for _, m := range c.times {
		own, others, unwatched := ws.strongestClaims(session, c, m)
		// What a build or a test leaves among the ignored files is no edit.
		if own > others && (own >= named || !c.Ignored) {
			ownAt = m.at
		}
		contested := others != noClaim && (own < named || others >= own || own == named && others == ran)
		switch {
		case contested:
			doubt = core.OtherSession
		case doubt == "" && (own <= unlikely || unwatched):
			doubt = core.MaybeUser
		}
	}
	return doubt, ownAt
}

// isGuess reports whether a change ever rests on a command that did not name the file, and that either left the user
// time to save it, or was git, which can bring in what the user has stashed.
func (ws *windows) isGuess(session string, c *change) bool {
	ws.Lock()
	defer ws.Unlock()
	return slices.ContainsFunc(c.times, func(m moment) bool {
		isWeak := false
		for _, w := range ws.bySession[session] {
			switch strength := w.claimTo(c.Path, m); {
			case strength >= named:
				return false
			case strength > noClaim:
				isWeak = isWeak || w.reach.index || w.end().Sub(w.from) > quickCommand
			}
		}
		return isWeak
	})
}

// strongestClaims returns the strongest claim of the session's tools to a change at the moment m, and the strongest
// claim of all other tools. unwatched means that the user had time to save the file unseen before the session's
// command began. The caller holds the lock.
func (ws *windows) strongestClaims(session string, c *change, m moment) (own, others claim, unwatched bool) {
	for _, w := range ws.all {
		strength := w.claimTo(c.Path, m)
		if w.session != session {
			others = max(others, strength)
		} else if strength > own {
			own = strength
			unwatched = strength < edited && w.from.Sub(m.since) > longGap && c.Before.HasContent()
		}
	}
	return own, others, unwatched
}

// stager returns the session whose command changed a checkout's index, or "" if there is none or more than one could
// have. The index was last read at lookedAt, and last changed at changedAt.
func (ws *windows) stager(root string, lookedAt, changedAt time.Time) (session string) {
	ws.Lock()
	defer ws.Unlock()
	best := 0
	for _, w := range ws.all {
		wasRunning := !changedAt.Before(w.from) && (w.to.IsZero() || w.to.After(lookedAt))
		if !wasRunning || w.lost || w.root != root || !w.stages() {
			continue
		}
		rank := 1
		if w.reach.index { // a git command is likelier than an unknown program
			rank = 2
		}
		switch {
		case rank > best:
			best = rank
			session = w.session
		case rank == best && w.session != session:
			session = ""
		}
	}
	return session
}
