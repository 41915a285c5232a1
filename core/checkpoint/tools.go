package checkpoint

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/checkpoint/storage"
	"skerry/core/rules/shell"
	"skerry/platform/files"
	"skerry/platform/lazy"
)

const (
	maxText  = 16 << 10 // how much of a command's text is searched for paths
	maxNamed = 100      // the most paths that are kept for one tool, or named in one list
)

// toolStarts opens a tool's window, after looking for what others have changed until then. It is called again when a
// tool that had to ask is allowed, since the user may have edited files meanwhile.
func (p *project) toolStarts(e core.Event, from time.Time, hold *hold) (err error) {
	t := p.open[e.Session]
	if t == nil {
		return nil
	}
	if p.known == nil {
		return nil // the turn is lost
	}
	all := &p.manager.windows
	known := all.find(e)
	fresh := known == nil || e.Kind == core.ToolStarted
	if fresh {
		known = p.newWindow(t, e)
	}
	w := all.update(known, func() {
		known.from = time.Now().Add(time.Hour) // so that nothing found before the tool starts is blamed on it
		if fresh {
			all.add(known)
		}
	})
	before := from
	if _, early := hold.released(); early {
		before = time.Time{}
	} else if !w.edits {
		if w.reach.writes() {
			err = p.beforeCommand(e.Session, before)
		}
		if w.stages() {
			p.lookAtIndex()
		}
		from = files.Clock()
		if at, early := hold.released(); early {
			from = at
		}
	}
	w = all.update(known, func() { known.from = from })
	t.toolAt = e.At
	adopted, pinErr := p.checkToolFiles(t, w, before, true)
	if _, early := hold.released(); early && adopted {
		t.fail(core.TurnLate)
	}
	return errors.Join(err, pinErr)
}

// toolEnded closes a tool's window, and looks at the files that the tool names.
func (p *project) toolEnded(e core.Event) error {
	t := p.open[e.Session]
	if t == nil || p.known == nil {
		return nil
	}
	w := p.closeWindow(t, e)
	_, err := p.checkToolFiles(t, w, time.Time{}, false)
	if w.reach.writes() {
		t.commandWrote = true
		t.workedIn[p.resolveCwd(t, e.Cwd)] = true
	}
	if w.stages() {
		p.lookAtIndex()
	}
	return err
}

// closeWindow ends the window of a tool and returns a copy of it, or the zero window if there is nothing to look at.
func (p *project) closeWindow(t *turn, e core.Event) window {
	all := &p.manager.windows
	known := all.find(e)
	closed := e.Kind == core.ToolClosed
	onlyItsEnd := known == nil // some agents do not report the starts of tools
	if onlyItsEnd && closed {
		return window{}
	}
	if onlyItsEnd {
		known = p.newWindow(t, e)
		known.from = t.toolAt
	}
	all.Lock()
	defer all.Unlock()
	switch {
	case onlyItsEnd:
		all.add(known)
	case closed && known.to.IsZero():
		all.remove(func(other *window) bool { return other == known }) // the tool never ran
		return window{}
	case closed && !known.edits:
		return window{}
	}
	// An edit lasts until it is closed, so that its window includes the user's own hooks, such as a formatter.
	known.to = e.At
	t.toolAt = e.At
	began := e.At.Add(-e.Took - hookTime)
	if e.Took > 0 && began.After(known.from) {
		known.from = began
	}
	return *known
}

// lookIsDue reports whether a quick sweep is due: when the time rest has passed since the last sweep, or sooner if
// another session has had a tool running since then.
func (p *project) lookIsDue(session string, rest time.Duration) bool {
	rested := time.Since(p.lastSweep.at) >= rest
	return p.lastSweep.listed && (rested || p.manager.windows.othersRan(session, p.tree.Root, p.lastSweep.at))
}

// resolveCwd follows the links in a tool's folder. That is usually the root, which was resolved as the turn began.
func (p *project) resolveCwd(t *turn, cwd string) string {
	if cwd == t.folder {
		return p.tree.Root
	}
	return files.Resolve(cwd)
}

// newWindow makes the window for a tool call. It may run git, so the caller must not hold the windows' lock.
func (p *project) newWindow(t *turn, e core.Event) *window {
	w := &window{
		session:     e.Session,
		root:        p.tree.Root,
		id:          e.Call.ID,
		fingerprint: e.Call.Fingerprint,
		edits:       e.Call.Kind == core.CallEdit,
	}
	for _, path := range e.Call.Paths() {
		path = files.Under(e.Cwd, path)
		if filepath.IsAbs(path) {
			w.paths = append(w.paths, files.Resolve(path))
		}
	}
	if !w.edits {
		p.readCommand(w, e.Call, p.resolveCwd(t, e.Cwd))
	}
	return w
}

var (
	commandWord = lazy.Regexp("\"[^\"]+\"|'[^']+'|[^\\s;&|<>()'\"`=,]+")
	redirection = lazy.Regexp(`>\s*[^\s&/>]`)
)

// readCommand works out what a tool other than an edit tool could change.
func (p *project) readCommand(w *window, call core.Call, cwd string) {
	w.reach = reach{anything: true}
	if call.Kind == core.CallRun && call.Command != "" && !call.WindowsShell {
		w.reach = reachOf(call.Command, shell.Place{Cwd: cwd, Home: p.tree.Host.UserHome})
	}
	if w.reach.commits && !w.reach.anything {
		w.reach.anything = p.tree.HasCommitHook(p.manager.Lifetime)
	}
	for _, path := range w.reach.targets {
		if p.known[files.NameIn(p.tree.Root, path)] != nil {
			w.paths = append(w.paths, path)
		}
	}
	if w.reach.anything {
		p.readWords(w, core.Clip(call.Command+"\n"+call.Input, maxText), cwd)
	}
}

// readWords reads each word of a command as a path.
func (p *project) readWords(w *window, text, cwd string) {
	w.redirects = redirection.MatchString(text)
	for _, word := range commandWord.FindAllString(text, -1) {
		path := filepath.Clean(files.Under(cwd, strings.Trim(word, `"'`)))
		if p.known[files.NameIn(p.tree.Root, path)] != nil && len(w.paths) < maxNamed {
			w.paths = append(w.paths, path)
		} else if len(w.words) < maxNamed {
			w.words = append(w.words, path)
		}
	}
}

// checkToolFiles looks at the files that a tool names, which is how files that git does not list come to be covered.
// adopted reports whether any of the files was not covered until now.
func (p *project) checkToolFiles(t *turn, w window, before time.Time, starting bool) (adopted bool, err error) {
	var sightings []sighting
	var looked []*file
	disk := newDisk("")
	for _, path := range w.paths {
		name := files.NameIn(p.tree.Root, path)
		stamp := disk.stamp(path)
		s := sighting{file: p.known[name], stamp: stamp}
		if slices.Contains(looked, s.file) {
			continue
		}
		if s.file == nil {
			s.file = &file{File: storage.File{Path: name}}
			s.wasHidden = p.lastSweep.uncoveredIn(name) != ""
			s.ignored = s.wasHidden && p.lastSweep.listed && !filepath.IsAbs(name)
			p.known[name] = s.file
			adopted = adopted || s.wasHidden
		}
		looked = append(looked, s.file)
		if s.wasHidden && starting {
			if err := p.adopt(t, s); err != nil {
				return adopted, err
			}
		} else if s.mayDiffer(stamp) {
			sightings = append(sightings, s)
		}
	}
	now := time.Now()
	err = p.record(sightings, before)
	for _, f := range looked {
		f.lookedAt = now
	}
	return adopted, err
}

// adopt starts to cover a file, and takes its present content as its state before the turn.
func (p *project) adopt(t *turn, s sighting) error {
	path := p.fullPath(s.Path)
	commandNamedIt := func(w *window) bool { return !w.edits && !w.from.Before(t.since) && w.names(path) }
	if s.stamp.Changed > t.since.UnixNano() || p.manager.windows.any(commandNamedIt) {
		t.doubts[path] = core.CoveredLate
	}
	now := storage.File{Path: s.Path}
	now.Version, now.Content = storage.Read(path, s.stamp)
	if err := p.store.Keep(p.id.Load(), []storage.File{now}); err != nil {
		s.Version = storage.Version{Kind: storage.Unknown}
		return err
	}
	s.Version = now.Version
	return nil
}
