package swap

import (
	"errors"
	"io/fs"
	"os"

	"skerry/core/checkpoint/storage"
	"skerry/platform/files"
)

// isTied reports whether putting the prepared file in the original's place would break a hard link or change the owner.
func (s Swap) isTied() bool {
	if s.Detach || s.From.Kind != storage.Regular || s.To.Kind != storage.Regular {
		return false
	}
	return files.TiesOf(s.Path) != files.TiesOf(s.beside(whole))
}

// linkRenamed prepares a hard link to the renamed file in place of a copy, if a copy would lack the file's hard links
// or its owner. It reports whether it has done so.
func (s Swap) linkRenamed() bool {
	if s.Renamed == "" || s.From.Kind != storage.Absent || s.To.Kind != storage.Regular {
		return false
	}
	ties := files.TiesOf(s.Renamed)
	ordinary := ties.Names <= 1 && ties.Owner == max(os.Geteuid(), 0)
	if ordinary || !holds(s.Renamed, s.To) {
		return false
	}
	return os.Link(s.Renamed, s.beside(whole)) == nil
}

// rewriteOriginal writes the new version into the original file, which has just left its place, and then moves the
// original back. The prepared file stands in meanwhile, so that the file's name never has half of a version.
func (s Swap) rewriteOriginal() error {
	if err := os.Rename(s.beside(whole), s.beside(rewrite)); err != nil {
		return s.giveBack(err)
	}
	return s.finishRewriting()
}

func (s Swap) finishRewriting() error {
	original := s.beside(rewrite)
	spare := s.beside(whole)
	failure := s.writeInPlace(original, s.To)
	if failure != nil && !holds(original, s.From) {
		_ = s.writeInPlace(original, s.From) // only the first failure is reported
	}
	if err := os.Rename(original, spare); err != nil {
		return err
	}
	if failure != nil {
		return s.giveBack(failure)
	}
	if expect(s.Path, s.To) != nil { // the stand-in has been saved over, and that save stays
		return s.discard(spare, nil)
	}
	if err := s.exchange(); err != nil {
		return s.discard(spare, err)
	}
	if expect(spare, s.To) != nil {
		return s.giveBack(nil)
	}
	return os.Remove(spare)
}

func (s Swap) writeInPlace(path string, version storage.Version) error {
	content, err := s.Content(version)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrPermission) && os.Chmod(path, version.Mode|0o200) == nil {
		file, err = os.OpenFile(path, os.O_WRONLY, 0)
	}
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err == nil {
		err = file.Truncate(version.Size)
	}
	// Only a file's owner may set its mode, even to the mode that it already has.
	if err == nil && files.StampOf(path).Permissions() != version.Mode {
		err = file.Chmod(version.Mode)
	}
	return errors.Join(err, file.Sync(), file.Close())
}
