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
	// A restore notes how far it has come after so many files.
	stepsAtOnce = 128
	// Files that are flushed at the same time share their wait for the disk.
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
	err = core.ErrNotRunning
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

// restoreNow is a job of the project's, so no checkpoint sees it half done.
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
		m.reportRestore(s.session, namesOf(restored), restoreNote(a.Scope, s, restored))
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

// A restore is itself a turn, so that it can be undone. That is stored before any file is touched.
type restore struct {
	manager *Manager
	set     *set
	plan
	turn   storage.Turn
	staged bool // the index has been put back
}

// prepareTurn makes the restore's turn, or takes up the one that it is to finish.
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
	for _, i := range r.items {
		for _, number := range i.turns {
			for root := range r.set.turn(number).Heads {
				if _, known := r.turn.Heads[root]; !known {
					r.turn.Heads[root] = r.tree(root).Head(r.manager.Lifetime)
				}
			}
		}
	}
	for _, s := range r.steps {
		for _, folder := range foldersAbove(s.Path) {
			if _, known := r.turn.Folders[displayName(folder)]; known || folder == r.set.Root {
				break
			}
			if stamp := files.StampOf(folder); stamp.IsFolder() {
				r.turn.Folders[displayName(folder)] = stamp.Permissions()
			}
		}
	}
}

// copyOf gives a copy of a map, which can be written to also if that was nil.
func copyOf[V any](from map[string]V) map[string]V {
	to := map[string]V{}
	maps.Copy(to, from)
	return to
}

func (r *restore) tree(root string) git.Tree { return git.Tree{Root: root, Host: r.manager.Host} }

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
	defer r.claimFiles()()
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
	return cmp.Or(err, r.manager.storeTurn(&r.turn, changesOf(last)))
}

// claimFiles keeps the restore's changes from passing as those of another session's tool, until release is called.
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

// restage puts the index back, and gives what that has changed in it.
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

// changesOf gives steps as they are stored. One that has failed has changed nothing.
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
	return swap.Swap{Path: c.Path, From: c.Before, To: c.After, Token: token, Detach: c.Linked, Content: content}
}

func (r *restore) apply(batch []*step) {
	var writers sync.WaitGroup
	places := make(chan struct{}, writersAtOnce)
	for _, s := range batch {
		s.failure = r.prepareFolder(s)
		if s.failure != nil {
			continue
		}
		places <- struct{}{}
		writers.Go(func() {
			change := swapOf(r.set.store, r.turn.Token, s.Change)
			if s.item.Kind == core.FileRenamed {
				change.Renamed = s.item.changes[0].Path
			}
			s.failure = change.Prepare()
			<-places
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

// prepareFolder makes sure of a step's folder.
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

// makeFolder brings a folder back with its mode or, where that is not known, for its owner only.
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

// removeMadeFolders removes the folders that came with the files which are now gone, unless anything is left in them.
func (r *restore) removeMadeFolders() {
	for _, s := range r.steps {
		if s.phase == writing || !s.succeeded() {
			continue
		}
		for _, folder := range foldersAbove(s.Path) {
			if !r.set.made[displayName(folder)] || !files.StampOf(folder).IsFolder() || os.Remove(folder) != nil {
				break
			}
		}
	}
}

func (s *step) succeeded() bool { return s.Progress == storage.Done && s.failure == nil }

// restored gives the items that have been put back whole.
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

// failures names the files that have not been put back, if there are any.
func (r *restore) failures() error {
	var reasons []string
	named := map[*item]bool{}
	for _, s := range r.steps {
		if s.failure != nil && !named[s.item] {
			named[s.item] = true
			reasons = append(reasons, core.NewMessage("restore.failed", "File", s.item.Path, "Cause", s.failure).Error())
		}
	}
	if len(reasons) == 0 {
		return nil
	}
	first := strings.Join(reasons[:min(len(reasons), namedInGap)], " ")
	return core.NewMessage("restore.some", "Done", len(r.items)-len(reasons), "Total", len(r.items), "Reasons", first)
}
