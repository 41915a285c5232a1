package checkpoint

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/checkpoint/storage"
	"skerry/platform/files"
)

// settleTime is how long a query waits for a checkpoint that is under way.
const settleTime = 3 * time.Second

// A set is a [core.ChangeSet] with the versions behind it.
type set struct {
	core.ChangeSet
	session core.Session
	store   *storage.Store
	stored  []storage.Turn // all of the session's turns
	items   []item
	open    bool // one of the turns is still open
	// unfinished is the restore that was cut short. Left counts the files that it has yet to put back.
	unfinished *storage.Turn
	folders    map[string]fs.FileMode // the modes of folders that files were deleted from
	made       map[string]bool        // the folders that the set's turns made
}

func (m *Manager) changeSet(ctx context.Context, q core.ChangedFiles) (core.ChangeSet, error) {
	s, err := m.setOf(ctx, q.Scope)
	if err != nil {
		return core.ChangeSet{}, err
	}
	if q.Git {
		s.Files, err = m.gitFiles(ctx, s.session.Root, q.Branch)
		return core.ChangeSet{Root: s.session.Root, Turns: s.Turns, Files: s.Files}, err
	}
	if len(s.Turns) == 0 {
		s.Files, err = m.loggedFiles(ctx, s.session)
		return s.ChangeSet, err
	}
	if !s.open {
		s.Missed = m.missedSince(ctx, s.session.ID, s.stored)
		if err := m.compareWithGit(ctx, &s); err != nil {
			return core.ChangeSet{}, err
		}
	}
	if s.Missed {
		s.Gaps = slices.Insert(s.Gaps, 0, core.NewMessage("changes.missed"))
	}
	if err := s.readSeen(ctx, q.Turn != 0); err != nil {
		return core.ChangeSet{}, err
	}
	budget := int64(countedBytes)
	disk := newDisk("")
	for _, i := range s.items {
		if err := ctx.Err(); err != nil {
			return core.ChangeSet{}, err
		}
		if !s.open {
			i.checkDisk(disk)
		}
		i.Added, i.Removed = m.counts.of(ctx, s.store, i.before(), i.after(), &budget)
		i.Version = m.itemVersion(&i)
		if i.lastSeen != nil {
			added, removed := m.counts.of(ctx, s.store, i.lastSeen.After, i.after(), &budget)
			i.SinceSeen = &core.LineCount{Added: added, Removed: removed}
		}
		s.Files = append(s.Files, i.ChangedFile)
	}
	return s.ChangeSet, nil
}

func (m *Manager) setOf(ctx context.Context, scope core.Scope) (s set, err error) {
	s.session, err = core.Ask(ctx, m.Hub, core.FindSession{Session: scope.Session})
	if err != nil {
		return s, err
	}
	m.awaitCheckpoint(ctx, s.session.ID)
	err = m.fill(ctx, &s, scope)
	return s, err
}

// awaitCheckpoint waits for the checkpoint that closes a turn, which comes just after its session shows as done.
func (m *Manager) awaitCheckpoint(ctx context.Context, session string) {
	known := m.Hub.Session(session)
	m.mu.Lock()
	r := m.running[session]
	var last <-chan struct{}
	if r != nil {
		m.endIfIdle(r, known)
		last = r.project.last
	}
	m.mu.Unlock()
	if last != nil {
		select {
		case <-last:
		case <-ctx.Done():
		case <-time.After(settleTime):
		}
	}
}

// fill reads the turns and the items of a scope into s, of which only the session is kept.
func (m *Manager) fill(ctx context.Context, s *set, scope core.Scope) (err error) {
	*s = set{session: s.session}
	s.ChangeSet = core.ChangeSet{Root: s.session.Root, Turns: []core.Turn{}, Files: []core.ChangedFile{}}
	m.mu.Lock()
	busy := s.session.Busy() && !m.closed[s.session.ID]
	restoring := m.restores[s.session.ID] > 0
	m.mu.Unlock()
	if err := m.readTurns(ctx, s); err != nil {
		return err
	}
	if !restoring {
		if err := s.findUnfinished(ctx); err != nil {
			return err
		}
	}
	number := scope.Turn
	if scope.Rest {
		if s.unfinished == nil {
			return core.NewMessage("restore.nothing")
		}
		number = s.unfinished.Number
	}
	if number != 0 && s.turn(number) == nil {
		return core.NewMessage("changes.noTurn", "N", number)
	}
	unrecorded := s.describeTurns(number)
	switch {
	case s.Root != "" && !files.Exists(s.Root):
		s.Obstacle = core.NewMessage("changes.folderGone", "Folder", s.Root)
	case len(s.stored) == 0:
		s.Obstacle = core.NewMessage("changes.noCheckpoints", "Days", m.Hub.Settings().Keep.Checkpoints)
	case number != 0 && unrecorded != nil:
		s.Obstacle = s.Gaps[0]
		s.Gaps = s.Gaps[1:]
	case s.open || busy:
		s.Obstacle = core.ErrTurnOpen
	}
	if len(s.stored) == 0 {
		return nil
	}
	return s.load(ctx, number, scope.Rest, unrecorded)
}

// readTurns reads the turns of a set's session, unless no checkpoint has ever been stored.
func (m *Manager) readTurns(ctx context.Context, s *set) (err error) {
	if !files.Exists(m.Folder) {
		return nil
	}
	s.store, err = m.openStore()
	if err != nil {
		return err
	}
	s.stored, err = m.turnsOf(ctx, s.store, s.session.ID)
	return err
}

// turn returns the turn with this number, or nil.
func (s *set) turn(number int) *storage.Turn {
	byNumber := func(t storage.Turn, number int) int { return t.Number - number }
	at, found := slices.BinarySearchFunc(s.stored, number, byNumber)
	if !found {
		return nil
	}
	return &s.stored[at]
}

// findUnfinished looks for a restore that was cut short, after which the session has changed nothing.
func (s *set) findUnfinished(ctx context.Context) (err error) {
	for at, t := range slices.Backward(s.stored) {
		if t.State == core.TurnUnfinished || t.State == core.TurnRestoring {
			s.Left, err = s.store.CountUnfinished(ctx, t)
			if s.Left > 0 {
				s.unfinished = &s.stored[at]
			}
			return err
		}
		if t.Files > 0 {
			break
		}
	}
	return nil
}

// describeTurns fills in what holds for the whole set, which is the turn with this number or, for 0, all turns.
// It returns the first of the set's turns whose changes are not known, or nil.
func (s *set) describeTurns(number int) (unrecorded *core.Turn) {
	var uncovered []*core.Message
	var unkept, commits []string
	s.folders = map[string]fs.FileMode{}
	s.made = map[string]bool{}
	for _, t := range s.stored {
		s.Turns = append(s.Turns, t.Turn)
		s.open = s.open || t.State == core.TurnOpen
		maps.Copy(s.folders, t.Folders)
		if number != 0 && t.Number != number {
			continue
		}
		s.Root = cmp.Or(t.Root, s.Root)
		if !t.Restore {
			uncovered = t.Gaps
		}
		for folder, made := range t.Made {
			s.made[folder] = s.made[folder] || made
		}
		unkept = append(unkept, t.Unkept...)
		commits = append(commits, t.Commits...)
		if gap := t.Gap(); gap != nil {
			s.Gaps = append(s.Gaps, gap)
		}
		if t.Unrecorded() && unrecorded == nil {
			unrecorded = &t.Turn
		}
	}
	if len(unkept) > 0 {
		slices.Sort(unkept)
		names := summarizeSorted(slices.Compact(unkept))
		s.Gaps = append(s.Gaps, core.NewMessage("gap.changed", "Files", names))
	}
	s.Gaps = append(s.Gaps, uncovered...)
	if len(commits) > 0 {
		slices.Reverse(commits)
		s.Commits = core.NewMessage("changes.commits", "Commits", summarize(commits))
	}
	return unrecorded
}

// load makes the items of one turn or, for number 0, of all turns. With rest, they are what a restore has yet to do.
func (s *set) load(ctx context.Context, number int, rest bool, unrecorded *core.Turn) error {
	changes, err := s.store.Changes(ctx, s.session.ID, number)
	if err != nil {
		return err
	}
	var staged []storage.Staged
	if rest {
		changes = slices.DeleteFunc(changes, func(c storage.Change) bool { return c.Progress == storage.Done })
		for i, c := range changes {
			changes[i].Before = c.After
			changes[i].After = c.Before
		}
	} else {
		changes = slices.DeleteFunc(changes, func(c storage.Change) bool { return c.Progress == storage.Waiting })
		staged, err = s.store.Staged(ctx, s.session.ID, number)
	}
	s.items = s.merge(changes)
	s.addStaged(staged)
	for at := range s.items {
		i := &s.items[at]
		if unrecorded != nil && unrecorded.Number <= slices.Max(i.turns) {
			i.Obstacle = unrecorded.Gap()
		}
	}
	s.items = pairRenames(s.items)
	slices.SortStableFunc(s.items, compareItems)
	return err
}

// compareItems orders items by path, but puts the items that only followed HEAD last.
func compareItems(a, b item) int {
	byGroup := boolRank(a.Doubt == core.ChangedByGit) - boolRank(b.Doubt == core.ChangedByGit)
	return cmp.Or(byGroup, strings.Compare(a.changes[0].Path, b.changes[0].Path))
}
