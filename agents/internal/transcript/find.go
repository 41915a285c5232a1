package transcript

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Find gives the files that match a pattern in a folder, whose own name may look like one.
func Find(folder, pattern string) []string {
	if !filepath.IsAbs(folder) {
		return nil
	}
	found, _ := fs.Glob(os.DirFS(folder), pattern)
	for i, name := range found {
		found[i] = filepath.Join(folder, name)
	}
	return found
}
