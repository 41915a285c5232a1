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

const maxSightings = 64

// A turn is one that is open, or may be opened again: in another checkout, or when its agent is sent back to work.
type turn struct {
	storage.Turn
	finalState core.TurnState // what it is to be when it closes
	changes    map[string]*change
	staged     map[string]storage.Staged
	unsaved    map[string]bool
	doubts     map[string]core.Doubt // about what files were before
	departed   map[uint64]bool       // inodes that have left a covered name
	since      time.Time             // by the clock that stamps files
	toolAt     time.Time             // when it last heard of a tool

	ownFolders   []string        // its agent's folders
	workedIn     map[string]bool // the folders of its commands
	commandWrote bool            // its latest command may have changed files

	// These are from when it was last opened.
	folder    string // the root as the agent names it, perhaps through links
	openedAt  time.Time
	head      git.Head
	uncovered map[string]bool
	large     map[string]int64
}

type change struct {
	storage.Change
	times      []moment
	reportedAt time.Time  // the last of them that the hub knows of
	earlier    core.Doubt // from before its turn was opened again
	byGit      core.Doubt
}

func newTurn(e core.Event, ending core.TurnState) *turn {
	t := &turn{
		finalState: ending, since: files.Clock(), toolAt: e.At,
		changes: map[string]*change{}, staged: map[string]storage.Staged{}, unsaved: map[string]bool{},
		doubts: map[string]core.Doubt{}, departed: map[uint64]bool{}, workedIn: map[string]bool{},
	}
	t.Turn = storage.Turn{
		Session: e.Session, Folders: map[string]fs.FileMode{}, Made: map[string]bool{}, Heads: map[string]git.Head{},
	}
	t.At = e.At
	if e.Kind == core.Prompted {
		t.Prompt = core.Headline(e.Text)
	}
	return t
}

func (t *turn) noteChange(path string, was, now storage.Version, at moment) *change {
	c := t.changes[path]
	if c == nil {
		c = &change{Change: storage.Change{Path: path, Before: was, After: was}}
		t.changes[path] = c
	}
	if c.After != was { // while the turn was closed
		c.earlier = cmp.Or(c.earlier, core.MaybeUser)
	}
	if c.byGit != "" {
		c.byGit = core.PartlyFollowed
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

// markTurnsPartial is for when the project could not be recorded, so that no open turn knows all that it changed.
func (p *project) markTurnsPartial() {
	for _, t := range p.open {
		if t.finalState == core.TurnWhole {
			t.finalState = core.TurnPartial
		}
	}
}

// checkpoint is a sweep that also reads where git stands.
func (p *project) checkpoint() error {
	var git sync.WaitGroup
	git.Go(p.lookAtHead)
	err := p.sweep()
	git.Wait()
	p.git.indexFile = p.tree.IndexFile()
	p.lookAtIndex()
	return err
}

func (p *project) begin(t *turn, folder string, hold *hold, moved func() bool) error {
	t.openedAt = files.Clock()
	err := p.checkpoint()
	released, early := hold.released()
	switch {
	case err != nil:
		t.fail(core.TurnLost)
	case early && (moved() || p.lastSweep.latest >= released.UnixNano()):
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
	at     time.Time
	wentOn func() bool
	// elsewhere says that it goes on in another checkout.
	elsewhere bool
}

func (p *project) end(session string, how ending) error {
	t := p.open[session]
	if t == nil {
		return nil
	}
	if !how.elsewhere {
		p.manager.windows.end(session, how.at, p.manager.oldestTurn(t.since))
	}
	var err error
	// A worktree that its session has left and removed is not a turn's deletion of every file in it.
	if !how.elsewhere || files.Exists(p.tree.Root) {
		err = p.lastCheckpoint(t, how.wentOn)
	}
	t.State = t.finalState
	t.Ended = how.at
	own, saveErr := p.save(t, slices.Sorted(maps.Keys(t.changes)), slices.Collect(maps.Values(t.staged))...)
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
	news := core.Event{Kind: core.Revised, Session: session, At: how.at}
	if len(own) > 0 {
		news.Kind = core.FilesChanged
		news.Call.Files = own
	}
	_, _ = p.manager.Hub.Report(news) // fails only when Skerry is stopping
	return errors.Join(err, saveErr)
}

func (p *project) lastCheckpoint(t *turn, moved func() bool) error {
	if err := p.checkpoint(); err != nil {
		t.fail(core.TurnLost)
		return err
	}
	if moved() {
		t.fail(core.TurnLate)
	}
	// What was ignored at its start may have gone by now.
	t.Gaps = slices.Concat(p.lastSweep.gaps, slices.DeleteFunc(slices.Clone(t.Gaps), func(gap *core.Message) bool {
		return slices.ContainsFunc(p.lastSweep.gaps, func(now *core.Message) bool { return now.Is(gap) })
	}))
	if len(t.changes) > 0 {
		p.markCopies(t)
	}
	if err := p.accountForHead(t); err != nil {
		t.fail(core.TurnLost) // others' work would pass for the turn's
		return err
	}
	return nil
}

// afterEnd does what no agent has to wait for.
func (p *project) afterEnd(t *turn) error {
	if t.toolAt.Equal(t.At) || t.Unrecorded() || !files.Exists(p.tree.Root) {
		return nil
	}
	uncovered := map[string]bool{}
	maps.Copy(uncovered, t.uncovered)
	maps.Copy(uncovered, p.lastSweep.uncovered)
	return p.nameUnkept(t, uncovered, t.openedAt)
}

func (p *project) saveTurns() (err error) {
	for _, t := range p.open {
		if len(t.unsaved) > 0 {
			_, saveErr := p.save(t, slices.Sorted(maps.Keys(t.unsaved)))
			err = errors.Join(err, saveErr)
		}
	}
	return err
}

// save judges and stores some of a turn's changes, and gives those of the paths that its own tools changed.
func (p *project) save(t *turn, paths []string, staged ...storage.Staged) (own []string, err error) {
	changes := make([]storage.Change, len(paths))
	news := core.Event{Kind: core.FilesTouched, Session: t.Session}
	for i, path := range paths {
		c := t.changes[path]
		doubt, ownAt := p.manager.windows.blame(t.Session, c)
		c.Doubt = cmp.Or(c.byGit, c.earlier, doubt, t.doubts[path])
		changes[i] = c.Change
		if ownAt.IsZero() || c.Doubt == core.FollowedHead {
			continue
		}
		named := files.Under(t.folder, files.NameIn(t.Root, path))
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
		news.Kind = core.Revised
		news.At = time.Now()
	}
	_, _ = p.manager.Hub.Report(news) // fails only when Skerry is stopping
	return own, err
}
