package checkpoint

import (
	"cmp"
	"slices"

	"skerry/core"
	"skerry/core/checkpoint/storage"
	"skerry/core/git"
	"skerry/platform/files"
)

// An item is one row of a set: a change or, for a rename, the new name's and then the old one's.
// Where only the index has changed, its change is from nothing to nothing.
type item struct {
	core.ChangedFile
	changes []storage.Change
	staged  []storage.Staged
	turns   []int // that changed it
}

func (i item) before() storage.Version { return i.changes[len(i.changes)-1].Before }

func (i item) after() storage.Version { return i.changes[0].After }

// merge makes one change of a file's changes in several turns.
func (s *set) merge(changes []storage.Change) (items []item) {
	for len(changes) > 0 {
		whole := changes[0]
		turns := []int{changes[0].Turn}
		for changes = changes[1:]; len(changes) > 0 && changes[0].Path == whole.Path; changes = changes[1:] {
			next := changes[0]
			whole.Doubt = joinDoubts(whole.Doubt, next.Doubt)
			if next.Before != whole.After {
				whole.Doubt = cmp.Or(whole.Doubt, core.ChangedBetween)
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

func joinDoubts(earlier, later core.Doubt) core.Doubt {
	if (earlier == core.FollowedHead) != (later == core.FollowedHead) {
		return core.PartlyFollowed
	}
	return cmp.Or(earlier, later)
}

func (s *set) newItem(c storage.Change, turns []int) item {
	i := item{changes: []storage.Change{c}, turns: turns}
	i.ChangedFile = core.ChangedFile{
		ID: core.FileID(c.Path), Path: displayName(files.NameIn(s.Root, c.Path)), Kind: core.FileEdited,
		Doubt: c.Doubt, Ignored: c.Ignored, Obstacle: cmp.Or(notKept(c.Before), notKept(c.After)),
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

// addStaged gives each item its change to the index, and makes items of those that have no file's to go with.
func (s *set) addStaged(staged []storage.Staged) {
	places := map[string]int{}
	for at, i := range s.items {
		places[i.changes[0].Path] = at
	}
	for len(staged) > 0 {
		whole := staged[0]
		last := staged[0].Turn
		for staged = staged[1:]; len(staged) > 0 && staged[0].Path == whole.Path; staged = staged[1:] {
			if staged[0].Before != whole.After { // it was committed or staged anew in between, which stays
				whole = staged[0]
			}
			whole.After = staged[0].After
			last = staged[0].Turn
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

// pairRenames joins a file that went with one that came with the same bytes.
func pairRenames(items []item) []item {
	gone := map[[32]byte][]int{}
	for at, i := range items {
		if i.Kind == core.FileDeleted && i.Obstacle == nil && i.before().Size > 0 {
			gone[i.before().Hash] = append(gone[i.before().Hash], at)
		}
	}
	for at := range items {
		i := &items[at]
		if i.Kind != core.FileCreated || i.Obstacle != nil || len(gone[i.after().Hash]) == 0 {
			continue
		}
		old := &items[gone[i.after().Hash][0]]
		gone[i.after().Hash] = gone[i.after().Hash][1:]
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
		old.ID = ""
	}
	return slices.DeleteFunc(items, func(i item) bool { return i.ID == "" })
}

// checkDisk compares an item with its files as they are now, and gives those.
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
		if i.Doubt != core.GitMoved && i.Doubt != core.FollowedHead {
			i.Doubt = core.ChangedSince
		}
	}
	return now
}
