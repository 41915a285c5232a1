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
	// needs is the step that writes a renamed file under its old name. Until then, this one must not delete it.
	needs   *step
	phase   phase
	failure error
}

// The steps of a restore come in this order, so that a file is deleted as late as it can be.
type phase int

const (
	clearing phase = iota // what stands where a file or a folder has to be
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
	var unkept []storage.File
	size, disk := int64(0), newDisk("")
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
		unkept = append(unkept, now...)
		size += now[0].Size
		if len(unkept) >= batchFiles || size >= batchBytes {
			if err := s.store.Keep(0, unkept); err != nil {
				return plan{}, err
			}
			unkept = nil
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
	return p, s.store.Keep(0, unkept)
}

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
		if s.phase == deleting && (folders[s.Path] || slices.ContainsFunc(foldersAbove(s.Path), isWritten)) {
			s.phase = clearing
			s.needs = nil
		}
	}
	slices.SortStableFunc(p.steps, func(a, b *step) int { return cmp.Compare(a.phase, b.phase) })
}

// foldersAbove gives them from the nearest on.
func foldersAbove(path string) (folders []string) {
	for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		folders = append(folders, folder)
	}
	return folders
}
