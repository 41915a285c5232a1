package checkpoint

import (
	"context"
	"slices"

	"skerry/core"
	"skerry/core/checkpoint/storage"
)

// lastTurnCount counts the files of the agent's latest turn, if that turn is known in full.
func (s *set) lastTurnCount() core.TurnCount {
	if len(s.Turns) == 0 {
		return core.TurnCount{}
	}
	last := s.Turns[len(s.Turns)-1]
	if last.Restore || last.State != core.TurnWhole || last.Uncovered {
		return core.TurnCount{}
	}
	return core.TurnCount{Began: last.At, Files: last.Files}
}

// countRenames counts the renames among some of a turn's files, which are given as the agent names them.
func (t *turn) countRenames(own []string) int {
	isOwn := map[string]bool{}
	for _, name := range own {
		isOwn[name] = true
	}
	var items []item
	for path, c := range t.changes {
		if isOwn[t.asAgentNames(path)] {
			items = append(items, new(set).newItem(c.Change, nil))
		}
	}
	return len(items) - len(pairRenames(items))
}

// undoneSoFar says how much of the agent's latest changes has been put back, after the restore with this number.
// If that cannot be read, it says that nothing has.
func (m *Manager) undoneSoFar(ctx context.Context, s *set, restore int) core.Undo {
	work := 0
	for _, t := range s.Turns {
		if !t.Restore && t.Files > 0 {
			work = t.Number
		}
	}
	turn := set{session: s.session}
	changes, err := s.store.Changes(ctx, s.session.ID, 0)
	if work == 0 || err != nil || m.fill(ctx, &turn, core.Scope{Turn: work}) != nil {
		return core.Undo{}
	}
	restoredTo := map[string]storage.Version{}
	for _, c := range changes {
		if c.Turn > work && c.Progress == storage.Done {
			restoredTo[c.Path] = c.After
		}
	}
	isPutBack := func(c storage.Change) bool {
		now, restored := restoredTo[c.Path]
		return restored && now != c.After
	}
	undo := core.Undo{Whole: true, Restore: restore}
	for _, i := range turn.items {
		onlyStaged := i.changes[0].Before == i.changes[0].After
		if slices.ContainsFunc(i.changes, isPutBack) {
			undo.Files++
		} else if i.Doubt == "" && !onlyStaged {
			undo.Whole = false
		}
	}
	if undo.Files == 0 {
		return core.Undo{}
	}
	return undo
}
