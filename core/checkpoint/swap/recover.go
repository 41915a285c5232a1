package swap

import (
	"bytes"
	"errors"
	"os"

	"skerry/core/checkpoint/storage"
	"skerry/platform/files"
)

// Recover cleans up after a run of Skerry that was killed during this swap.
// It reports whether the file may have been changed.
func (s Swap) Recover() (changed bool, err error) {
	_ = os.Remove(s.beside(draft)) // there seldom is a draft
	if displaced := s.beside(aside); files.Exists(displaced) {
		if moveErr := files.MoveIfFree(displaced, s.Path); moveErr != nil {
			err = s.discard(displaced, nil)
		}
	}
	spare := s.beside(whole)
	original := s.beside(rewrite)
	switch {
	case files.Exists(original) && s.isPartlyRewritten():
		err = errors.Join(err, s.finishRewriting())
	case files.Exists(original):
		err = errors.Join(err, s.discard(original, nil))
	case !files.Exists(spare):
	case holds(spare, s.From) && s.wasTied():
		err = errors.Join(err, s.rewriteOriginal())
	case holds(spare, s.From) || holds(spare, s.To):
		err = errors.Join(err, os.Remove(spare))
	default:
		return false, errors.Join(err, s.giveBack(nil))
	}
	now, _ := storage.Read(s.Path, files.StampOf(s.Path))
	return now != s.From, err
}

// wasTied is isTied for after the exchange. That works because isTied only compares the two files, in either order.
func (s Swap) wasTied() bool { return holds(s.Path, s.To) && s.isTied() }

// isPartlyRewritten reports whether the original has the start of the new version, and then the rest of the old.
func (s Swap) isPartlyRewritten() bool {
	now, readErr := files.Read(s.beside(rewrite), storage.MaxFile)
	from, fromErr := s.Content(s.From)
	to, toErr := s.Content(s.To)
	if errors.Join(readErr, fromErr, toErr) != nil {
		return false
	}
	written := 0
	for written < min(len(now), len(to)) && now[written] == to[written] {
		written++
	}
	if written == len(now) {
		return true
	}
	return written <= len(from) && bytes.Equal(now[written:], from[written:])
}
