// Package swap changes one file from a known version to another, while other programs may be saving it.
//
// The new version is written beside the file, and the two exchange names. What comes out is then compared with what
// was expected, and goes back if it differs. So the file's name always has a whole version, and no save is dropped.
package swap

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"skerry/core"
	"skerry/core/checkpoint/storage"
	"skerry/platform/files"
)

// The reasons for leaving a file as it is.
var (
	ErrChanged = core.NewMessage("restore.changed")
	ErrInUse   = core.NewMessage("restore.inUse")
)

// exchangeAtOnce is replaced by tests, to stand for a file system that cannot exchange two names.
var exchangeAtOnce = files.Exchange

// A Swap is one file's change. Either version may be absent.
type Swap struct {
	Path     string
	From, To storage.Version
	// Token is unique to a restore. It lets recovery find the files that a killed Skerry has left.
	Token string
	// Detach means that the file's hard links, if it has any, must not change with it.
	Detach bool
	// Renamed is the name, if any, that the file to be brought back has had since.
	Renamed string
	// Content returns the bytes of a version.
	Content func(storage.Version) ([]byte, error)
}

// These are the endings of the temporary files that a swap makes beside its file.
// Each ending says what such a file can hold, which is all that recovery has to go by.
const (
	draft   = "draft"   // a part of the new version
	whole   = "whole"   // the new version, or whatever has come out of the file's place
	aside   = "aside"   // what has left the file's place, where names cannot be exchanged
	rewrite = "rewrite" // the original file, on its way from one version to the other
)

// beside returns the path of the swap's temporary file with the ending use.
func (s Swap) beside(use string) string {
	name := fmt.Sprintf(".skerry-%s-%s.%s", s.Token, core.FileID(s.Path), use)
	return filepath.Join(filepath.Dir(s.Path), name)
}

// Prepare writes the new version beside the file. The file's folder must exist.
func (s Swap) Prepare() error {
	if s.To.Kind == storage.Absent || s.linkRenamed() {
		return nil
	}
	content, err := s.Content(s.To)
	if err != nil {
		return err
	}
	if s.To.Kind == storage.Link {
		return os.Symlink(string(content), s.beside(whole))
	}
	file, err := os.OpenFile(s.beside(draft), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	err = errors.Join(err, file.Chmod(s.To.Mode), file.Sync(), file.Close())
	if err == nil {
		err = os.Rename(s.beside(draft), s.beside(whole))
	}
	if err != nil {
		_ = os.Remove(s.beside(draft))
	}
	return err
}

// Apply makes a prepared change. After an error, the file has not been put back.
func (s Swap) Apply() error {
	err := s.apply()
	if err == nil {
		return nil
	}
	if holds(s.beside(whole), s.To) {
		_ = os.Remove(s.beside(whole))
	}
	// The file may have been put back already, through one of its hard links.
	if errors.Is(err, ErrChanged) && holds(s.Path, s.To) {
		return nil
	}
	return err
}

func (s Swap) apply() error {
	spare := s.beside(whole)
	if s.From.Kind == storage.Absent {
		removeIfEmpty(s.Path)
		err := files.MoveIfFree(spare, s.Path)
		if errors.Is(err, fs.ErrExist) {
			return ErrChanged
		}
		return err
	}
	if err := expect(s.Path, s.From); err != nil {
		return err
	}
	tied := s.isTied()
	var err error
	if s.To.Kind == storage.Absent {
		err = os.Rename(s.Path, spare)
	} else {
		err = s.exchange()
	}
	if err != nil {
		return err
	}
	if err := expect(spare, s.From); err != nil {
		return s.giveBack(err)
	}
	if tied {
		return s.rewriteOriginal()
	}
	return os.Remove(spare)
}

// exchange swaps the names of the file and the whole version beside it. If the file system cannot do that in one
// step, exchange takes three.
func (s Swap) exchange() error {
	spare := s.beside(whole)
	if exchangeAtOnce(spare, s.Path) == nil {
		return nil
	}
	if err := os.Rename(s.Path, s.beside(aside)); err != nil {
		return err
	}
	if err := files.MoveIfFree(spare, s.Path); err != nil {
		if files.MoveIfFree(s.beside(aside), s.Path) == nil {
			return err
		}
		// A save has taken the file's place, and may have been meant to add to the old content.
		return s.keepBeside(s.beside(aside))
	}
	return os.Rename(s.beside(aside), spare)
}

// giveBack moves what has come out of the file's place back there. It returns reason, or a more serious error.
func (s Swap) giveBack(reason error) error {
	spare := s.beside(whole)
	if files.MoveIfFree(spare, s.Path) == nil {
		return reason
	}
	if holds(s.Path, s.To) {
		_ = s.exchange() // if it fails, the save is kept beside the file
	}
	return s.discard(spare, reason)
}

// discard removes a file if it has one of the swap's two versions, which are in the checkpoints, and returns reason.
// Any other content is one of two saves that came within an instant, and is kept.
func (s Swap) discard(path string, reason error) error {
	if !files.Exists(path) {
		return reason
	}
	if expect(path, s.From) == nil || expect(path, s.To) == nil {
		return errors.Join(reason, os.Remove(path))
	}
	return s.keepBeside(path)
}

// keepBeside gives a temporary file a name that a person will see, and returns an error that says where it is.
func (s Swap) keepBeside(path string) error {
	kept := s.Path + ".saved-" + s.Token
	if err := files.MoveIfFree(path, kept); err != nil {
		kept = path
	}
	return core.NewMessage("restore.keptBeside", "File", kept)
}

// expect fails unless a file has a version, and nobody is about to write more to it.
func expect(path string, version storage.Version) error {
	if files.BeingWritten(path) {
		return ErrInUse
	}
	if !holds(path, version) {
		return ErrChanged
	}
	return nil
}

// holds reports whether the file at a path has this version.
func holds(path string, version storage.Version) bool {
	stamp := files.StampOf(path)
	now, _ := storage.Read(path, stamp)
	return now == version && !stamp.IsFolder()
}

// removeIfEmpty removes a folder that holds nothing but empty folders.
func removeIfEmpty(path string) {
	if !files.StampOf(path).IsFolder() {
		return
	}
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		removeIfEmpty(filepath.Join(path, entry.Name()))
	}
	_ = os.Remove(path) // a folder with files in it stays, and the restore then leaves this path out
}
