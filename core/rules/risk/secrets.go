package risk

import (
	"os"
	"path/filepath"
	"slices"
)

// maxNames keeps a search quick enough for a waiting hook.
const maxNames = 3000

var skippedFolders = []string{
	".git",
	"node_modules",
	"vendor",
	"target",
	"dist",
	"build",
	".venv",
	"venv",
	"__pycache__",
}

// SecretsIn finds the secret files in a folder, ignored ones too, nearest first.
func SecretsIn(folder string) (found []string) {
	for queue, looked := []string{folder}, 0; len(queue) > 0 && looked < maxNames; queue = queue[1:] {
		entries, _ := os.ReadDir(queue[0])
		for _, entry := range entries[:min(len(entries), maxNames)] {
			path := filepath.Join(queue[0], entry.Name())
			looked++
			if entry.IsDir() && !slices.Contains(skippedFolders, entry.Name()) {
				queue = append(queue, path)
			} else if !entry.IsDir() && IsSecret(filepath.Join("/", filepath.Base(queue[0]), entry.Name())) {
				if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
					found = append(found, path)
				}
			}
		}
	}
	return found
}
