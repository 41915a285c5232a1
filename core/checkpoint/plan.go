package checkpoint

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"skerry/core"
	"skerry/core/checkpoint/storage"
)

// A step changes one file, from how the plan found it to how it was before the set.
type step struct {
	storage.Change
	item *item
	// needs is the step that writes a renamed file under its old name. This step must not delete the new name unless
	// that step has succeeded.
	needs   *step
	phase   phase
	failure error
}

// A phase orders the steps of a restore, so that a file is deleted as late as possible.
type phase int

const (
	clearing phase = iota // deletes what stands where a file or a folder has to go
	writing
	deleting
)

// A plan is what a restore is to do. Each step checks its file again when its time comes.
type plan struct {
	items []*item
	steps []*step
}

// plan checks every chosen file, and stores it as it is now.
func (s *set) plan(ctx context.Context, a core.Restore) (plan, error) {
	listed := make([]core.ChangedFile, len(s.items))
	for at, i := range s.items {
		listed[at] = i.ChangedFile
	}
	wanted, err := a.Wanted(listed)
	if err != nil {
		return plan{}, err
	}
	var p plan
	var batch []storage.File // read, and not yet stored
	var size int64
	disk := newDisk("")
	for at := range s.items {
		i := &s.items[at]
		forced, chosen := wanted[i.ID]
		delete(wanted, i.ID)
		if !chosen {
			continue
		}
		now := i.checkDisk(disk)
		if i.Restored {
			continue
		}
		if err := s.check(ctx, i, forced); err != nil {
			return plan{}, core.NewMessage("restore.failed", "File", i.Path, "Cause", err)
		}
		p.add(i, now)
		batch = append(batch, now...)
		size += now[0].Size
		if len(batch) >= batchFiles || size >= batchBytes {
			if err := s.store.Keep(0, batch); err != nil {
				return plan{}, err
			}
			batch = nil
			size = 0
		}
	}
	switch {
	case len(wanted) > 0:
		return plan{}, core.NewMessage("changes.noFile")
	case len(p.items) == 0:
		return plan{}, core.NewMessage("restore.nothing")
	}
	p.order()
	return p, s.store.Keep(0, batch)
}

// check returns the reason why an item cannot be restored, or nil.
func (s *set) check(ctx context.Context, i *item, forced bool) error {
	switch {
	case i.Obstacle != nil:
		return i.Obstacle
	case i.Doubt == core.GitMoved && !forced:
		return s.Moved
	case i.Doubt != "" && !forced:
		return core.NewMessage("doubt." + string(i.Doubt))
	}
	for _, c := range i.changes {
		if _, err := s.store.Content(ctx, c.Before); err != nil {
			return err
		}
	}
	return nil
}

// add plans the steps for an item. now has its files as they are on disk, one for each of its changes.
func (p *plan) add(i *item, now []storage.File) {
	p.items = append(p.items, i)
	var write *step
	for n, c := range slices.Backward(i.changes) {
		if now[n].Version == c.Before {
			continue
		}
		next := &step{item: i, phase: writing, needs: write}
		next.Change = storage.Change{
			Path:     c.Path,
			Before:   now[n].Version,
			After:    c.Before,
			Ignored:  i.Ignored,
			Linked:   c.Linked,
			Progress: storage.Waiting,
		}
		if c.Before.Kind == storage.Absent {
			next.phase = deleting
		}
		write = next
		p.steps = append(p.steps, next)
	}
}

// order sorts the steps by phase. A deletion that is in the way of a write moves to the clearing phase.
func (p *plan) order() {
	written := map[string]bool{}
	folders := map[string]bool{}
	for _, s := range p.steps {
		if s.phase == writing {
			written[s.Path] = true
			for _, folder := range foldersAbove(s.Path) {
				folders[folder] = true
			}
		}
	}
	for _, s := range p.steps {
		isWritten := func(folder string) bool { return written[folder] }
		inTheWay := folders[s.Path] || slices.ContainsFunc(foldersAbove(s.Path), isWritten)
		if s.phase == deleting && inTheWay {
			s.phase = clearing
			s.needs = nil
		}
	}
	slices.SortStableFunc(p.steps, func(a, b *step) int { return cmp.Compare(a.phase, b.phase) })
}

// foldersAbove returns the folders that hold a path, nearest first, without the root of the file system.
func foldersAbove(path string) (folders []string) {
	for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		folders = append(folders, folder)
	}
	return folders
}
