package checkpoint

import (
	"errors"

	"skerry/core"
	"skerry/core/checkpoint/storage"
	"skerry/platform/files"
)

// recoverRestores cleans up after the restores that were under way when Skerry was killed, and records how far each
// had come.
func (m *Manager) recoverRestores(store *storage.Store) error {
	turns, err := store.Restoring(m.Lifetime)
	for _, t := range turns {
		err = errors.Join(err, m.recoverRestore(store, t))
	}
	return err
}

func (m *Manager) recoverRestore(store *storage.Store, t storage.Turn) error {
	changes, err := store.Changes(m.Lifetime, t.Session, t.Number)
	if err != nil {
		return err
	}
	var settled []storage.Change
	var done []string
	t.State = core.TurnWhole
	for _, c := range changes {
		if c.Progress == storage.UnderWay {
			changed, recoverErr := swapOf(store, t.Token, c).Recover()
			err = errors.Join(err, recoverErr)
			c.Progress = storage.Waiting
			if changed {
				c.Progress = storage.Done
			}
			settled = append(settled, c)
		}
		if c.Progress == storage.Done {
			done = append(done, displayName(files.NameIn(t.Root, c.Path)))
		} else {
			t.State = core.TurnUnfinished
		}
	}
	saveErr := store.Save(&t, settled)
	if saveErr != nil || len(done) == 0 {
		return errors.Join(err, saveErr)
	}
	m.jobs.Go(func() {
		if session, err := core.Ask(m.Lifetime, m.Hub, core.FindSession{Session: t.Session}); err == nil {
			m.reportRestore(session, t.Prompt, cutShortNote(done), core.Undo{})
		}
	})
	return err
}
