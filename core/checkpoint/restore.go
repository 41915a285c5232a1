package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"skerry/core"
	"skerry/core/checkpoint/storage"
	"skerry/core/checkpoint/swap"
	"skerry/core/git"
	"skerry/platform/files"
)

const (
	// A restore stores its progress after every stepsAtOnce files.
	stepsAtOnce = 128
	// Up to writersAtOnce files are flushed at the same time, so that they share their wait for the disk.
	writersAtOnce = 64
)

func (m *Manager) restore(ctx context.Context, a core.Restore) error {
	m.pruneMu.RLock()
	defer m.pruneMu.RUnlock()
	s, err := m.setOf(ctx, a.Scope)
	switch {
	case err != nil:
		return err
	case s.Obstacle != nil:
		return s.Obstacle
	}
	err = core.ErrNotRunning // stays if the manager has stopped, since the job then never runs
	m.mu.Lock()
	done := m.enqueue(m.project(s.Root), func() error {
		err = m.restoreNow(ctx, &s, a)
		return nil
	})
	m.mu.Unlock()
	<-done
	m.reportRevised(s.session.ID)
	return err
}

// restoreNow runs as one of the project's jobs, so no checkpoint sees a restore half done.
func (m *Manager) restoreNow(ctx context.Context, s *set, a core.Restore) error {
	if err := m.fill(ctx, s, a.Scope); err != nil {
		return err
	}
	if s.Obstacle != nil {
		return s.Obstacle
	}
	if err := m.compareWithGit(ctx, s); err != nil {
		return err
	}
	plan, err := s.plan(ctx, a)
	if err != nil {
		return err
	}
	m.countRestore(s.session.ID, 1)
	defer m.countRestore(s.session.ID, -1)
	r := &restore{manager: m, set: s, plan: plan}
	r.prepareTurn(a.Scope)
	err = r.run()
	m.recount(s.session.ID)
	if restored := r.restored(); len(restored) > 0 {
		undone := m.undoneSoFar(m.Lifetime, s, r.turn.Number)
		m.reportRestore(s.session, namesOf(restored), restoreNote(a.Scope, s, restored), undone)
	}
	return cmp.Or(err, r.failures())
}

func (m *Manager) countRestore(session string, step int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.restores[session] += step
	if m.restores[session] == 0 {
		delete(m.restores, session)
	}
}

// A restore carries out a plan. It is itself a turn, so that it can be undone, and that turn is stored before any
// file is touched.
type restore struct {
	manager *Manager
	set     *set
	plan
	turn   storage.Turn
	staged bool // the index has been put back
}

// prepareTurn makes the restore's turn, or takes up the turn of the unfinished restore that is to be finished.
func (r *restore) prepareTurn(scope core.Scope) {
	r.turn = storage.Turn{Session: r.set.session.ID, Root: r.set.Root, Token: core.NewID()}
	r.turn.Turn = core.Turn{Restore: true, Prompt: namesOf(r.items), At: time.Now()}
	if scope.Rest {
		r.turn = *r.set.unfinished
	}
	r.turn.State = core.TurnRestoring
	r.turn.Ended = time.Now()
	r.turn.Heads = map[string]git.Head{}
	r.turn.Made = copyOf(r.turn.Made)
	r.turn.Folders = copyOf(r.turn.Folders)
	r.noteHeads()
	r.noteFolderModes()
}

// noteHeads records where HEAD stands in each checkout that the restored items were changed in.
func (r *restore) noteHeads() {
	for _, i := range r.items {
		for _, number := range i.turns {
			for root := range r.set.turn(number).Heads {
				if _, known := r.turn.Heads[root]; !known {
					r.turn.Heads[root] = r.tree(root).Head(r.manager.Lifetime)
				}
			}
		}
	}
}

// noteFolderModes records the modes of the folders above each step's file, in case the restore removes them.
func (r *restore) noteFolderModes() {
	for _, s := range r.steps {
		for _, folder := range foldersAbove(s.Path) {
			name := displayName(folder)
			if _, known := r.turn.Folders[name]; known || folder == r.set.Root {
				break
			}
			if stamp := files.StampOf(folder); stamp.IsFolder() {
				r.turn.Folders[name] = stamp.Permissions()
			}
		}
	}
}

// copyOf returns a copy of a map. Unlike maps.Clone, it never returns nil.
func copyOf[V any](from map[string]V) map[string]V {
	to := map[string]V{}
	maps.Copy(to, from)
	return to
}

func (r *restore) tree(root string) git.Tree { return git.Tree{Root: root, Host: r.manager.Host} }

// run restores the index and then the files, and stores its progress before each batch.
func (r *restore) run() error {
	// The index goes first, since it fails as a whole, and most often because git is at work.
	staged, err := r.restage()
	if err != nil {
		return err
	}
	r.staged = true
	if err := r.manager.storeTurn(&r.turn, changesOf(r.steps), staged...); err != nil {
		return err
	}
	if err := r.set.store.Sync(); err != nil {
		return err
	}
	release := r.claimFiles()
	defer release()
	var last []*step
	for _, batch := range r.batches() {
		if r.manager.Lifetime.Err() != nil {
			err = core.ErrNotRunning
			break
		}
		setProgress(batch, storage.UnderWay)
		err = r.manager.storeTurn(&r.turn, changesOf(slices.Concat(last, batch)))
		if err != nil {
			setProgress(batch, storage.Waiting)
			break
		}
		r.apply(batch)
		last = batch
	}
	r.removeMadeFolders()
	r.turn.State = core.TurnWhole
	if err != nil {
		r.turn.State = core.TurnUnfinished
	}
	storeErr := r.manager.storeTurn(&r.turn, changesOf(last))
	return cmp.Or(err, storeErr)
}

// claimFiles keeps the restore's changes from being blamed on another session's tool, until release is called.
func (r *restore) claimFiles() (release func()) {
	w := &window{root: r.set.Root, from: files.Clock(), edits: true, restored: map[string]bool{}}
	for _, s := range r.steps {
		w.restored[s.Path] = true
	}
	all := &r.manager.windows
	all.Lock()
	defer all.Unlock()
	all.add(w)
	return func() {
		all.Lock()
		defer all.Unlock()
		w.to = time.Now()
	}
}

// restage puts git's index back, and returns the changes that it has made to the index.
func (r *restore) restage() (changed []storage.Staged, err error) {
	byRoot := map[string]map[string]git.Difference{}
	for _, i := range r.items {
		for _, s := range i.staged {
			root := checkoutOf(r.set.turn(s.Turn), s.Path).root
			if byRoot[root] == nil {
				byRoot[root] = map[string]git.Difference{}
			}
			byRoot[root][files.NameIn(root, s.Path)] = git.Difference{Before: s.After, After: s.Before}
			changed = append(changed, storage.Staged{Path: s.Path, Before: s.After, After: s.Before})
		}
	}
	for root, entries := range byRoot {
		if err := r.tree(root).Stage(r.manager.Lifetime, entries); err != nil {
			return nil, err
		}
	}
	return changed, nil
}

// batches cuts the steps into runs of one phase.
func (r *restore) batches() (batches [][]*step) {
	for rest := r.steps; len(rest) > 0; {
		n := 1
		for n < min(len(rest), stepsAtOnce) && rest[n].phase == rest[0].phase {
			n++
		}
		batches = append(batches, rest[:n])
		rest = rest[n:]
	}
	return batches
}

func setProgress(steps []*step, progress storage.Progress) {
	for _, s := range steps {
		s.Progress = progress
	}
}

// changesOf returns steps in the form in which they are stored. A step that has failed has changed nothing.
func changesOf(steps []*step) []storage.Change {
	changes := make([]storage.Change, len(steps))
	for n, s := range steps {
		changes[n] = s.Change
		if s.failure != nil {
			changes[n].After = s.Before
		}
	}
	return changes
}

func swapOf(store *storage.Store, token string, c storage.Change) swap.Swap {
	content := func(version storage.Version) ([]byte, error) { return store.Content(context.Background(), version) }
	return swap.Swap{
		Path:    c.Path,
		From:    c.Before,
		To:      c.After,
		Token:   token,
		Detach:  c.Linked,
		Content: content,
	}
}

// apply writes a batch's new versions beside their files, many at once, and then swaps them in one by one.
func (r *restore) apply(batch []*step) {
	var writers sync.WaitGroup
	slots := make(chan struct{}, writersAtOnce)
	for _, s := range batch {
		s.failure = r.prepareFolder(s)
		if s.failure != nil {
			continue
		}
		slots <- struct{}{}
		writers.Go(func() {
			change := swapOf(r.set.store, r.turn.Token, s.Change)
			if s.item.Kind == core.FileRenamed {
				change.Renamed = s.item.changes[0].Path
			}
			s.failure = change.Prepare()
			<-slots
		})
	}
	writers.Wait()
	for _, s := range batch {
		if s.failure == nil {
			s.failure = swapOf(r.set.store, r.turn.Token, s.Change).Apply()
		}
		s.Progress = storage.Done
	}
}

// prepareFolder checks that a step can go ahead, and makes the folder of a file that is to be written.
func (r *restore) prepareFolder(s *step) error {
	folder := filepath.Dir(s.Path)
	switch {
	case s.needs != nil && s.needs.failure != nil:
		return s.needs.failure
	case files.Resolve(folder) != folder:
		return core.NewMessage("restore.throughLink")
	case s.phase != writing:
		return nil
	}
	return r.makeFolder(folder)
}

// makeFolder brings a folder back with its old mode. If that mode is not known, only the owner gets access.
func (r *restore) makeFolder(path string) error {
	if files.Exists(path) {
		return nil
	}
	if err := r.makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	if err := os.Mkdir(path, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	r.turn.Made[displayName(path)] = true
	return os.Chmod(path, r.set.folders[displayName(path)]|0o700)
}

// removeMadeFolders removes the folders that the undone turns made for the deleted files, unless anything is left
// in them.
func (r *restore) removeMadeFolders() {
	for _, s := range r.steps {
		if s.phase == writing || !s.succeeded() {
			continue
		}
		for _, folder := range foldersAbove(s.Path) {
			if !r.set.made[displayName(folder)] || !files.StampOf(folder).IsFolder() {
				break
			}
			if err := os.Remove(folder); err != nil {
				break
			}
		}
	}
}

func (s *step) succeeded() bool { return s.Progress == storage.Done && s.failure == nil }

// restored returns the items that have been put back completely.
func (r *restore) restored() []*item {
	if !r.staged {
		return nil
	}
	left := map[*item]bool{}
	for _, s := range r.steps {
		left[s.item] = left[s.item] || !s.succeeded()
	}
	return slices.DeleteFunc(slices.Clone(r.items), func(i *item) bool { return left[i] })
}

// failures returns an error that names the files which could not be put back, or nil if there are none.
func (r *restore) failures() error {
	var reasons []string
	named := map[*item]bool{}
	for _, s := range r.steps {
		if s.failure != nil && !named[s.item] {
			named[s.item] = true
			reason := core.NewMessage("restore.failed", "File", s.item.Path, "Cause", s.failure)
			reasons = append(reasons, reason.Error())
		}
	}
	if len(reasons) == 0 {
		return nil
	}
	first := strings.Join(reasons[:min(len(reasons), namedInGap)], " ")
	total := len(r.items)
	return core.NewMessage("restore.some", "Done", total-len(reasons), "Total", total, "Reasons", first)
}
