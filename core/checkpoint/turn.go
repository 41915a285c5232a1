package checkpoint

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"sync"
	"time"

	"skerry/core"
	"skerry/core/checkpoint/storage"
	"skerry/core/git"
	"skerry/platform/files"
)

// maxSightings limits how many of the times that a file changed are kept. The latest time is always kept as well.
const maxSightings = 64

// A turn is a turn that is open, or that may be opened again: in another checkout, or when its agent is sent back
// to work.
type turn struct {
	storage.Turn
	finalState core.TurnState // the state that the turn gets when it closes
	changes    map[string]*change
	staged     map[string]storage.Staged
	unsaved    map[string]bool       // the paths whose changes have yet to be stored
	doubts     map[string]core.Doubt // doubts about what files were before the turn
	departed   map[uint64]bool       // inodes that have left a covered name
	since      time.Time             // the turn's start, by the clock that stamps files
	toolAt     time.Time             // when a tool was last heard of

	ownFolders   []string        // where the agent keeps its own files
	workedIn     map[string]bool // the folders that commands ran in
	commandWrote bool            // the latest command may have changed files

	// These fields are from when the turn was last opened.
	folder    string // the root as the agent names it, perhaps through links
	openedAt  time.Time
	head      git.Head
	uncovered map[string]bool
	large     map[string]int64 // see largeFiles
}

// A change is what an open turn knows about one changed file.
type change struct {
	storage.Change
	times      []moment   // when the file changed
	reportedAt time.Time  // the last of the times that the hub knows of
	earlier    core.Doubt // the doubt from before the turn was opened again
	byGit      core.Doubt // set if a move of HEAD brought all or part of the change
}

func newTurn(e core.Event, finalState core.TurnState) *turn {
	t := &turn{
		finalState: finalState,
		since:      files.Clock(),
		toolAt:     e.At,
		changes:    map[string]*change{},
		staged:     map[string]storage.Staged{},
		unsaved:    map[string]bool{},
		doubts:     map[string]core.Doubt{},
		departed:   map[uint64]bool{},
		workedIn:   map[string]bool{},
	}
	t.Turn = storage.Turn{
		Session: e.Session,
		Folders: map[string]fs.FileMode{},
		Made:    map[string]bool{},
		Heads:   map[string]git.Head{},
	}
	t.At = e.At
	if e.Kind == core.Prompted {
		t.Prompt = core.FirstLine(e.Text)
	}
	return t
}

// noteChange records that a file went from one version to another.
func (t *turn) noteChange(path string, was, now storage.Version, at moment) *change {
	c := t.changes[path]
	if c == nil {
		c = &change{Change: storage.Change{Path: path, Before: was, After: was}}
		t.changes[path] = c
	}
	if c.After != was { // the file changed while the turn was closed
		c.earlier = cmp.Or(c.earlier, core.MaybeUser)
	}
	if c.byGit != "" {
		c.byGit = core.PartlyChangedByGit
	}
	c.After = now
	c.times = append(c.times[:min(len(c.times), maxSightings)], at)
	t.unsaved[path] = true
	return c
}

// fail notes that the turn's checkpoints are late or lost.
func (t *turn) fail(how core.TurnState) {
	if t.finalState != core.TurnLost {
		t.finalState = how
	}
	t.State = t.finalState
}

// markTurnsPartial is called when the project could not be recorded, since no open turn then knows all its changes.
func (p *project) markTurnsPartial() {
	for _, t := range p.open {
		if t.finalState == core.TurnWhole {
			t.finalState = core.TurnPartial
		}
	}
}

// checkpoint is a sweep that also reads where git stands.
func (p *project) checkpoint() error {
	var reading sync.WaitGroup
	reading.Go(p.lookAtHead)
	err := p.sweep()
	reading.Wait()
	p.git.indexFile = p.tree.IndexFile()
	p.lookAtIndex()
	return err
}

// begin takes a turn's first checkpoint. wentOn reports whether the agent has gone on without waiting for it.
func (p *project) begin(t *turn, folder string, hold *hold, wentOn func() bool) error {
	t.openedAt = files.Clock()
	err := p.checkpoint()
	released, early := hold.released()
	switch {
	case err != nil:
		t.fail(core.TurnLost)
	case early && (wentOn() || p.lastSweep.latest >= released.UnixNano()):
		t.fail(core.TurnLate)
	case !t.Unrecorded():
		t.State = core.TurnOpen
	}
	t.Root = p.tree.Root
	t.Gaps = p.lastSweep.gaps
	t.folder = folder
	t.head = p.git.head
	t.uncovered = p.lastSweep.uncovered
	t.large = p.largeFiles()
	p.open[t.Session] = t
	return errors.Join(err, p.manager.storeTurn(&t.Turn, nil))
}

// An ending says how a turn leaves a project.
type ending struct {
	at time.Time
	// wentOn reports whether the agent has been let go on to run a tool since the turn ended.
	wentOn func() bool
	// elsewhere means that the turn goes on in another checkout.
	elsewhere bool
}

// end takes the last checkpoint of a session's turn, stores the turn and tells the hub.
func (p *project) end(session string, how ending) error {
	t := p.open[session]
	if t == nil {
		return nil
	}
	if !how.elsewhere {
		p.manager.windows.end(session, how.at, p.manager.oldestTurn(t.since))
	}
	var err error
	// If the session has left a worktree and removed it, the turn has not deleted every file in that worktree.
	if !how.elsewhere || files.Exists(p.tree.Root) {
		err = p.lastCheckpoint(t, how.wentOn)
	}
	t.State = t.finalState
	t.Ended = how.at
	paths := slices.Sorted(maps.Keys(t.changes))
	staged := slices.Collect(maps.Values(t.staged))
	own, saveErr := p.save(t, paths, staged...)
	if saveErr != nil && !how.elsewhere {
		p.manager.markLost(t.Turn)
		p.manager.seal(session, t)
	}
	for _, c := range t.changes {
		c.earlier = c.Doubt
		c.times = nil
	}
	delete(p.open, session)
	p.manager.recount(session)
	news := core.Event{Kind: core.TimelineRevised, Session: session, At: how.at}
	if len(own) > 0 {
		news.Kind = core.FilesChanged
		news.Call.Files = own
		news.Renames = t.countRenames(own)
	}
	p.manager.report(news)
	return errors.Join(err, saveErr)
}

// asAgentNames returns a path as the agent would write it, which may be through a link.
func (t *turn) asAgentNames(path string) string {
	return files.Under(t.folder, files.NameIn(t.Root, path))
}

func (p *project) lastCheckpoint(t *turn, wentOn func() bool) error {
	if err := p.checkpoint(); err != nil {
		t.fail(core.TurnLost)
		return err
	}
	if wentOn() {
		t.fail(core.TurnLate)
	}
	// The gaps from the turn's start stay, since what was ignored then may have gone by now.
	gaps := slices.Clone(p.lastSweep.gaps)
	for _, gap := range t.Gaps {
		if !slices.ContainsFunc(p.lastSweep.gaps, func(now *core.Message) bool { return now.Is(gap) }) {
			gaps = append(gaps, gap)
		}
	}
	t.Gaps = gaps
	if len(t.changes) > 0 {
		p.markCopies(t)
	}
	if err := p.accountForHead(t); err != nil {
		t.fail(core.TurnLost) // or the work of others would count as the turn's
		return err
	}
	return nil
}

// afterEnd names what a turn changed among the files that are not covered. No agent waits for it.
func (p *project) afterEnd(t *turn) error {
	ranNoTool := t.toolAt.Equal(t.At)
	if ranNoTool || t.Unrecorded() || !files.Exists(p.tree.Root) {
		return nil
	}
	uncovered := map[string]bool{}
	maps.Copy(uncovered, t.uncovered)
	maps.Copy(uncovered, p.lastSweep.uncovered)
	return p.nameUnkept(t, uncovered, t.openedAt)
}

// saveTurns stores the unsaved changes of every open turn.
func (p *project) saveTurns() (err error) {
	for _, t := range p.open {
		if len(t.unsaved) > 0 {
			_, saveErr := p.save(t, slices.Sorted(maps.Keys(t.unsaved)))
			err = errors.Join(err, saveErr)
		}
	}
	return err
}

// save decides who made a turn's changes at some paths, stores them and tells the hub.
// It returns the paths that the turn's own tools changed.
func (p *project) save(t *turn, paths []string, staged ...storage.Staged) (own []string, err error) {
	changes := make([]storage.Change, len(paths))
	news := core.Event{Kind: core.FilesTouched, Session: t.Session}
	for i, path := range paths {
		c := t.changes[path]
		doubt, ownAt := p.manager.windows.blame(t.Session, c)
		c.Doubt = cmp.Or(c.byGit, c.earlier, doubt, t.doubts[path])
		c.Guessed = c.Guessed || p.manager.windows.isGuess(t.Session, c)
		changes[i] = c.Change
		if ownAt.IsZero() || c.Doubt == core.ChangedByGit {
			continue
		}
		named := t.asAgentNames(path)
		if c.Before != c.After {
			own = append(own, named)
		}
		// Only the turn's end tells whether git has changed a file for the agent, or brought it from a colleague.
		byGit := func(w *window) bool { return w.mayMoveHeadAt(ownAt) }
		undecided := t.State == core.TurnOpen && p.manager.windows.any(byGit)
		if ownAt.After(c.reportedAt) && !undecided {
			c.reportedAt = ownAt
			news.Call.Files = append(news.Call.Files, named)
			if ownAt.After(news.At) {
				news.At = ownAt
			}
		}
	}
	err = p.manager.storeTurn(&t.Turn, changes, staged...)
	if err == nil {
		clear(t.unsaved)
	}
	if news.At.IsZero() {
		news.Kind = core.TimelineRevised
		news.At = time.Now()
	}
	p.manager.report(news)
	return own, err
}
