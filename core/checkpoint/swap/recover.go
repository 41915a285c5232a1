package swap

import (
	"bytes"
	"errors"
	"os"

	"skerry/core/checkpoint/storage"
	"skerry/platform/files"
)

// Recover clears up after a Skerry that was killed during this swap. It reports whether the file may have been changed.
func (s Swap) Recover() (changed bool, err error) {
	_ = os.Remove(s.beside(draft)) // it is seldom there
	if files.Exists(s.beside(aside)) && files.MoveIfFree(s.beside(aside), s.Path) != nil {
		err = s.discard(s.beside(aside), nil)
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

// wasTied is isTied after the exchange, which it survives because it only compares the two files.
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
	return written == len(now) || written <= len(from) && bytes.Equal(now[written:], from[written:])
}
