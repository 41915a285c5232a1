package checkpoint

import (
	"errors"

	"skerry/core"
	"skerry/core/checkpoint/storage"
	"skerry/platform/files"
)

// recoverRestores clears up after those that were under way when Skerry was killed, and notes how far each had come.
func (k *Manager) recoverRestores(v *storage.Store) error {
	turns, err := v.Restoring(k.Lifetime)
	for _, t := range turns {
		err = errors.Join(err, k.recoverRestore(v, t))
	}
	return err
}

func (k *Manager) recoverRestore(v *storage.Store, t storage.Turn) error {
	changes, err := v.Changes(k.Lifetime, t.Session, t.Number)
	if err != nil {
		return err
	}
	var settled []storage.Change
	var done []string
	t.State = core.TurnWhole
	for _, c := range changes {
		if c.Progress == storage.UnderWay {
			changed, recoverErr := swapOf(v, t.Token, c).Recover()
			err = errors.Join(err, recoverErr)
			c.Progress = storage.Waiting
			if changed {
				c.Progress = storage.Done
			}
			settled = append(settled, c)
		}
		if c.Progress == storage.Done {
			done = append(done, shown(files.NameIn(t.Root, c.Path)))
		} else {
			t.State = core.TurnUnfinished
		}
	}
	if saveErr := v.Save(&t, settled); saveErr != nil || len(done) == 0 {
		return errors.Join(err, saveErr)
	}
	k.jobs.Go(func() {
		if session, err := core.Ask(k.Lifetime, k.Hub, core.FindSession{Session: t.Session}); err == nil {
			k.tell(session, t.Prompt, cutShortNote(done))
		}
	})
	return err
}
