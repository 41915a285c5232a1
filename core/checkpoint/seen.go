package checkpoint

import (
	"context"
	"fmt"

	"skerry/core"
	"skerry/core/checkpoint/storage"
)

// versionOf returns a [core.ChangedFile.Version] that changes with any of these values.
func (m *Manager) versionOf(values ...any) string {
	return core.Digest(m.salt, fmt.Sprint(values...))[:16]
}

func (m *Manager) itemVersion(i *item) string { return m.versionOf(i.before(), i.after()) }

// markSeen stores the versions that the user has compared, so that a later diff can start where this one ended.
func (m *Manager) markSeen(ctx context.Context, a core.MarkSeen) error {
	m.pruneMu.RLock()
	defer m.pruneMu.RUnlock()
	s, err := m.setOf(ctx, a.Scope)
	if err != nil {
		return err
	}
	if a.Git || len(s.Turns) == 0 {
		return core.NewMessage("changes.noMarks")
	}
	var marks []storage.Change
	for at := range s.items {
		i := &s.items[at]
		version, chosen := a.Files[i.ID]
		if chosen && (a.Unseen || version == m.itemVersion(i)) {
			mark := storage.Change{Path: i.changes[0].Path, Before: i.before(), After: i.after(), Ignored: i.Ignored}
			marks = append(marks, mark)
		}
	}
	save := s.store.MarkSeen
	if a.Unseen {
		save = s.store.ForgetSeen
	}
	if err := save(s.session.ID, marks); err != nil {
		return err
	}
	m.reportRevised(s.session.ID)
	if len(marks) < len(a.Files) {
		return core.NewMessage("changes.changedMeanwhile")
	}
	return nil
}

// readSeen tells each of a set's items how much of it the user has seen.
func (s *set) readSeen(ctx context.Context, oneTurn bool) error {
	marks, err := s.store.Seen(ctx, s.session.ID)
	byPath := map[string][]storage.Change{}
	for _, mark := range marks {
		byPath[mark.Path] = append(byPath[mark.Path], mark)
	}
	for at := range s.items {
		i := &s.items[at]
		if own := byPath[i.changes[0].Path]; len(own) > 0 {
			i.applyMarks(own, oneTurn)
		}
	}
	return err
}

// applyMarks sets an item's Seen or its lastSeen. In a whole session only the marks count that lead on from the item's
// first version without a break, so that seeing a later turn does not hide an earlier one.
func (i *item) applyMarks(marks []storage.Change, oneTurn bool) {
	reached := reachedFrom(i.before(), marks)
	for _, mark := range marks {
		counts := reached[mark.Before]
		if mark.After == i.after() && (counts || oneTurn) {
			i.Seen = true
			i.lastSeen = nil
			return
		}
		if counts && !oneTurn {
			i.lastSeen = &mark
		}
	}
}

// reachedFrom returns a version, and the versions that the marks lead to from there.
func reachedFrom(start storage.Version, marks []storage.Change) map[storage.Version]bool {
	reached := map[storage.Version]bool{}
	reached[start] = true
	for known := 0; known < len(reached); {
		known = len(reached)
		for _, mark := range marks {
			if reached[mark.Before] {
				reached[mark.After] = true
			}
		}
	}
	return reached
}
