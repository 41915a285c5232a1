package checkpoint

import (
	"cmp"
	"slices"

	"skerry/core"
	"skerry/core/checkpoint/storage"
	"skerry/core/git"
	"skerry/platform/files"
)

// An item is one row of a set.
type item struct {
	core.ChangedFile
	// changes has one change or, for a rename, the change at the new name and then the change at the old name.
	// If only git's index has changed, the change is from nothing to nothing.
	changes []storage.Change
	staged  []storage.Staged
	turns   []int // the numbers of the turns that changed the item
	// lastSeen is the user's latest mark, if the item has changed since.
	lastSeen *storage.Change
}

func (i item) before() storage.Version { return i.changes[len(i.changes)-1].Before }

func (i item) after() storage.Version { return i.changes[0].After }

// merge joins each file's changes from several turns into one item. The changes are sorted by path and then by turn.
func (s *set) merge(changes []storage.Change) (items []item) {
	for len(changes) > 0 {
		whole := changes[0]
		turns := []int{changes[0].Turn}
		changes = changes[1:]
		for len(changes) > 0 && changes[0].Path == whole.Path {
			next := changes[0]
			changes = changes[1:]
			whole.Doubt = joinDoubts(whole.Doubt, next.Doubt)
			if next.Before != whole.After && whole.Doubt == "" {
				whole.Doubt = core.ChangedBetween
			}
			whole.After = next.After
			whole.Ignored = whole.Ignored || next.Ignored
			whole.Linked = whole.Linked || next.Linked
			turns = append(turns, next.Turn)
		}
		if whole.Before != whole.After {
			items = append(items, s.newItem(whole, turns))
		}
	}
	return items
}

// joinDoubts returns the doubt about an item that is made of two changes.
func joinDoubts(earlier, later core.Doubt) core.Doubt {
	if (earlier == core.ChangedByGit) != (later == core.ChangedByGit) {
		return core.PartlyChangedByGit
	}
	return cmp.Or(earlier, later)
}

func (s *set) newItem(c storage.Change, turns []int) item {
	i := item{changes: []storage.Change{c}, turns: turns}
	i.ChangedFile = core.ChangedFile{
		ID:       core.FileID(c.Path),
		Path:     displayName(files.NameIn(s.Root, c.Path)),
		Kind:     core.FileEdited,
		Doubt:    c.Doubt,
		Ignored:  c.Ignored,
		Obstacle: cmp.Or(notKept(c.Before), notKept(c.After)),
	}
	switch {
	case c.Before == c.After:
	case c.Before.Kind == storage.Absent:
		i.Kind = core.FileCreated
	case c.After.Kind == storage.Absent:
		i.Kind = core.FileDeleted
	}
	return i
}

// addStaged gives each item its change to git's index. A change to the index alone becomes a new item.
// staged is sorted by path and then by turn.
func (s *set) addStaged(staged []storage.Staged) {
	places := map[string]int{}
	for at, i := range s.items {
		places[i.changes[0].Path] = at
	}
	for len(staged) > 0 {
		whole := staged[0]
		last := staged[0].Turn
		staged = staged[1:]
		for len(staged) > 0 && staged[0].Path == whole.Path {
			next := staged[0]
			staged = staged[1:]
			if next.Before != whole.After { // the file was committed or staged again between the turns, which stays
				whole = next
			}
			whole.After = next.After
			last = next.Turn
		}
		if whole.Before == whole.After || whole.Before == git.Conflict || whole.After == git.Conflict {
			continue
		}
		at, known := places[whole.Path]
		if !known {
			at = len(s.items)
			s.items = append(s.items, s.newItem(storage.Change{Path: whole.Path}, []int{last}))
		}
		s.items[at].staged = []storage.Staged{whole}
		s.items[at].Staged = true
	}
}

// notKept says why a version's content is not stored, or returns nil.
func notKept(v storage.Version) *core.Message {
	switch v.Kind {
	case storage.Huge:
		return core.NewMessage("changes.huge", "Size", storage.MaxFile>>20)
	case storage.Unknown:
		return core.NewMessage("changes.notCovered")
	default:
		return nil
	}
}

// pairRenames joins a deleted file and a created file that have the same bytes into one renamed item.
func pairRenames(items []item) []item {
	gone := map[[32]byte][]int{}
	for at, i := range items {
		if i.Kind == core.FileDeleted && i.Obstacle == nil && i.before().Size > 0 {
			hash := i.before().Hash
			gone[hash] = append(gone[hash], at)
		}
	}
	for at := range items {
		i := &items[at]
		hash := i.after().Hash
		if i.Kind != core.FileCreated || i.Obstacle != nil || len(gone[hash]) == 0 {
			continue
		}
		old := &items[gone[hash][0]]
		gone[hash] = gone[hash][1:]
		if i.Doubt == core.MovedIn {
			i.Doubt = ""
		}
		i.Kind = core.FileRenamed
		i.From = old.Path
		i.FromID = old.ID
		i.Doubt = joinDoubts(i.Doubt, old.Doubt)
		i.Ignored = i.Ignored || old.Ignored
		i.Staged = i.Staged || old.Staged
		i.changes = append(i.changes, old.changes...)
		i.staged = append(i.staged, old.staged...)
		i.turns = append(i.turns, old.turns...)
		old.ID = "" // marks the item for removal
	}
	return slices.DeleteFunc(items, func(i item) bool { return i.ID == "" })
}

// checkDisk compares an item with its files on disk, and updates its Restored, Obstacle and Doubt.
// It returns the files, one for each of the item's changes.
func (i *item) checkDisk(disk disk) (now []storage.File) {
	i.Restored = len(i.staged) == 0
	for _, c := range i.changes {
		if c.Before == c.After {
			now = append(now, storage.File{Path: c.Path})
			continue
		}
		f := disk.read(c.Path)
		now = append(now, f)
		if f.Version == c.Before {
			continue
		}
		i.Restored = false
		if f.Version == c.After {
			continue
		}
		i.Obstacle = cmp.Or(i.Obstacle, notKept(f.Version))
		if i.Doubt != core.GitMoved && i.Doubt != core.ChangedByGit {
			i.Doubt = core.ChangedSince
		}
	}
	return now
}
