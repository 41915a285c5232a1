package checkpoint

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"skerry/core/checkpoint/storage"
	"skerry/platform/files"
)

// A disk looks at files without following links. A file whose folder has become a link counts as gone, whatever its
// old name still leads to. A disk remembers the folders that it has checked, so make a new one for each look.
type disk struct {
	root    string          // relative names start here
	folders map[string]bool // whether each folder can be reached without a link
}

func newDisk(root string) disk { return disk{root: root, folders: map[string]bool{}} }

// reaches reports whether all the folders on the way to a file are real folders, and not links.
func (d disk) reaches(name string) bool {
	lastSeparator := strings.LastIndexAny(name, "/"+string(filepath.Separator))
	folder := name[:max(lastSeparator, 0)]
	if folder == "" || folder == filepath.VolumeName(name) {
		return true
	}
	isReal, known := d.folders[folder]
	if !known {
		isReal = d.reaches(folder) && files.StampOf(files.Under(d.root, folder)).IsFolder()
		d.folders[folder] = isReal
	}
	return isReal
}

func (d disk) stamp(path string) files.Stamp {
	if !d.reaches(path) {
		return files.Stamp{}
	}
	return files.StampOf(path)
}

// read returns the file at a full path, with its content.
func (d disk) read(path string) storage.File {
	f := storage.File{Path: path, Stamp: d.stamp(path)}
	f.Version, f.Content = storage.Read(path, f.Stamp)
	return f
}

// displayName returns a name as text, with \xff and the like for the bytes that are not UTF-8.
func displayName(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	var text strings.Builder
	for name != "" {
		r, size := utf8.DecodeRuneInString(name)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&text, `\x%02x`, name[0])
		} else {
			text.WriteString(name[:size])
		}
		name = name[size:]
	}
	return text.String()
}
