package transcript

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Find returns the files in a folder that match a pattern. Wildcards in the folder's own name are taken literally.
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
