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

// linkRenamed prepares a renamed file itself, and not a copy, if a copy would lack its hard links or its owner.
func (s Swap) linkRenamed() bool {
	if s.Renamed == "" || s.From.Kind != storage.Absent || s.To.Kind != storage.Regular {
		return false
	}
	ties := files.TiesOf(s.Renamed)
	ordinary := ties.Names <= 1 && ties.Owner == max(os.Geteuid(), 0)
	return !ordinary && holds(s.Renamed, s.To) && os.Link(s.Renamed, s.beside(whole)) == nil
}

// rewriteOriginal writes the new version into the original file, which has just left its place, and then returns it
// there. The prepared file stands in for it meanwhile, so that its name never has half of a version.
func (s Swap) rewriteOriginal() error {
	if err := os.Rename(s.beside(whole), s.beside(rewrite)); err != nil {
		return s.giveBack(err)
	}
	return s.finishRewriting()
}

func (s Swap) finishRewriting() error {
	failure := s.writeInPlace(s.beside(rewrite), s.To)
	if failure != nil && !holds(s.beside(rewrite), s.From) {
		_ = s.writeInPlace(s.beside(rewrite), s.From) // the first failure is the one to tell of
	}
	if err := os.Rename(s.beside(rewrite), s.beside(whole)); err != nil {
		return err
	}
	if failure != nil {
		return s.giveBack(failure)
	}
	if expect(s.Path, s.To) != nil { // the stand-in has been saved over, and that save stays
		return s.discard(s.beside(whole), nil)
	}
	if err := s.exchange(); err != nil {
		return s.discard(s.beside(whole), err)
	}
	if expect(s.beside(whole), s.To) != nil {
		return s.giveBack(nil)
	}
	return os.Remove(s.beside(whole))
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
	// Only a file's owner may set its mode, even to the one that it has.
	if err == nil && files.StampOf(path).Permissions() != version.Mode {
		err = file.Chmod(version.Mode)
	}
	return errors.Join(err, file.Sync(), file.Close())
}
