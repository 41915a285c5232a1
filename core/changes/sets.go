package changes

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"slices"
	"time"

	"skerry/core"
	"skerry/core/changes/vault"
	"skerry/platform/files"
)

// settleTime is how long a query waits for a checkpoint that is under way.
const settleTime = 3 * time.Second

// An item is one row of a set: a change or, for a rename, the new name's and then the old one's.
type item struct {
	core.ChangedFile
	changes []vault.Change
}

func (i item) before() vault.Version { return i.changes[len(i.changes)-1].Before }

func (i item) after() vault.Version { return i.changes[0].After }

// A set is a [core.ChangeSet] with the versions behind it.
type set struct {
	core.ChangeSet
	session core.Session
	vault   *vault.Vault
	items   []item
	open    bool
	folders map[string]fs.FileMode
}

func (k *Keeper) changed(ctx context.Context, q core.Changed) (core.ChangeSet, error) {
	s, err := k.setOf(ctx, q.Scope)
	if err != nil {
		return core.ChangeSet{}, err
	}
	if q.Git {
		s.Files, err = k.gitFiles(ctx, s.session.Root)
		return core.ChangeSet{Root: s.session.Root, Turns: s.Turns, Files: s.Files}, err
	}
	if len(s.Turns) == 0 {
		s.Files, err = k.loggedFiles(ctx, s.session)
		return s.ChangeSet, err
	}
	budget := int64(countedBytes)
	for _, i := range s.items {
		if err := ctx.Err(); err != nil {
			return core.ChangeSet{}, err
		}
		if !s.open {
			i.checkDisk()
		}
		i.Added, i.Removed = k.counts.of(ctx, s.vault, i.before(), i.after(), &budget)
		s.Files = append(s.Files, i.ChangedFile)
	}
	return s.ChangeSet, nil
}

func (k *Keeper) setOf(ctx context.Context, scope core.Scope) (s set, err error) {
	if s.session, err = core.Ask(ctx, k.hub, core.FindSession{Session: scope.Session}); err != nil {
		return s, err
	}
	k.settle(ctx, s.session.ID)
	err = k.fill(ctx, &s, scope.Turn)
	return s, err
}

// settle waits for the checkpoint that closes a turn, which comes just after its session shows as done.
func (k *Keeper) settle(ctx context.Context, session string) {
	k.endIdleTurns(k.hub.Latest())
	k.mu.Lock()
	r := k.running[session]
	var last <-chan struct{}
	if r != nil {
		last = r.project.last
	}
	k.mu.Unlock()
	if last != nil {
		select {
		case <-last:
		case <-ctx.Done():
		case <-time.After(settleTime):
		}
	}
}

func (k *Keeper) fill(ctx context.Context, s *set, number int) (err error) {
	s.ChangeSet, s.items = core.ChangeSet{Root: s.session.Root, Turns: []core.Turn{}, Files: []core.ChangedFile{}}, nil
	var turns []vault.Turn
	var changes []vault.Change
	if files.Exists(k.folder) {
		if s.vault, err = k.vault(); err == nil {
			turns, err = s.vault.Turns(ctx, s.session.ID)
		}
		if err == nil {
			changes, err = s.vault.Changes(ctx, s.session.ID, number)
		}
		if err != nil {
			return err
		}
	}
	late := s.describe(turns, number, k.hub.Latest().Settings.Keep.Checkpoints)
	if number != 0 && !slices.ContainsFunc(turns, func(t vault.Turn) bool { return t.Number == number }) {
		return core.Say("changes.noTurn", "N", number)
	}
	s.items = pairRenames(s.merge(changes, late))
	return nil
}

// describe says what holds for the whole set, and gives the first of its turns that was late, or 0.
func (s *set) describe(turns []vault.Turn, number, keptDays int) (late int) {
	var uncovered []*core.Message
	s.folders = map[string]fs.FileMode{}
	for _, t := range turns {
		maps.Copy(s.folders, t.Folders)
		s.Turns, s.open = append(s.Turns, t.Turn), s.open || t.State == core.TurnOpen
		if number != 0 && t.Number != number {
			continue
		}
		if s.Root = t.Root; !t.Restore {
			uncovered = t.Gaps
		}
		switch t.State {
		case core.TurnLate:
			late, s.Gaps = cmp.Or(late, t.Number), append(s.Gaps, core.Say("changes.late", "N", t.Number))
		case core.TurnPartial:
			s.Gaps = append(s.Gaps, core.Say("changes.partial", "N", t.Number))
		default:
		}
	}
	s.Gaps = append(s.Gaps, uncovered...)
	switch {
	case s.Root != "" && !files.Exists(s.Root):
		s.Obstacle = core.Say("changes.folderGone", "Folder", s.Root)
	case len(turns) == 0:
		s.Obstacle = core.Say("changes.noCheckpoints", "Days", keptDays)
	case number != 0 && late != 0:
		s.Obstacle, s.Gaps = s.Gaps[0], s.Gaps[1:]
	case s.open || s.session.Busy():
		s.Obstacle = core.Say("changes.busy")
	}
	return late
}

// merge makes one change of a file's changes in several turns.
func (s *set) merge(changes []vault.Change, late int) (items []item) {
	for len(changes) > 0 {
		whole, last := changes[0], changes[0].Turn
		for changes = changes[1:]; len(changes) > 0 && changes[0].Path == whole.Path; changes = changes[1:] {
			if whole.Doubt = cmp.Or(whole.Doubt, changes[0].Doubt); changes[0].Before != whole.After {
				whole.Doubt = cmp.Or(whole.Doubt, core.ChangedBetween)
			}
			whole.After, last = changes[0].After, changes[0].Turn
		}
		i := item{changes: []vault.Change{whole}}
		i.ID, i.Path, i.Kind, i.Doubt = core.FileID(whole.Path), files.NameIn(s.Root, whole.Path), core.FileEdited, whole.Doubt
		if whole.Before.Kind == vault.Absent {
			i.Kind = core.FileCreated
		} else if whole.After.Kind == vault.Absent {
			i.Kind = core.FileDeleted
		}
		if i.Obstacle = cmp.Or(notKept(whole.Before), notKept(whole.After)); late != 0 && late <= last {
			i.Obstacle = core.Say("changes.late", "N", late)
		}
		if whole.Before != whole.After {
			items = append(items, i)
		}
	}
	return items
}

func notKept(v vault.Version) *core.Message {
	switch v.Kind {
	case vault.Huge:
		return core.Say("changes.huge", "Size", vault.MaxFile>>20)
	case vault.Unknown:
		return core.Say("changes.notCovered")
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
		i.Kind, i.From, i.Doubt, i.changes = core.FileRenamed, old.Path, cmp.Or(i.Doubt, old.Doubt), append(i.changes, old.changes...)
		i.FromID = old.ID
		old.ID = ""
	}
	return slices.DeleteFunc(items, func(i item) bool { return i.ID == "" })
}

// checkDisk compares an item with its files as they are now, and gives those.
func (i *item) checkDisk() (now []vault.File) {
	i.Restored = true
	for _, c := range i.changes {
		f := vault.File{Path: c.Path, Stamp: files.StampOf(c.Path)}
		f.Version, f.Content = vault.Read(c.Path, f.Stamp)
		if now = append(now, f); f.Version == c.Before {
			continue
		}
		if i.Restored = false; f.Version != c.After {
			i.Doubt, i.Obstacle = core.ChangedSince, cmp.Or(i.Obstacle, notKept(f.Version))
		}
	}
	return now
}
