package risk

import (
	"os"
	"path/filepath"
	"slices"
)

// maxNames is how many names a walk through a folder looks at. It keeps the walk quick enough for a waiting hook.
const maxNames = 3000

// skippedFolders hold dependencies, build output and git's data, rather than the project's own files.
var skippedFolders = []string{
	".git", "node_modules", "vendor", "target", "dist", "build", ".venv", "venv", "__pycache__",
}

// SecretsIn finds the secret files in a folder, nearest first. It includes the files that git ignores.
func SecretsIn(folder string) (found []string) {
	queue := []string{folder}
	looked := 0
	for len(queue) > 0 && looked < maxNames {
		dir := queue[0]
		queue = queue[1:]
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries[:min(len(entries), maxNames)] {
			looked++
			name := entry.Name()
			path := filepath.Join(dir, name)
			if entry.IsDir() {
				if !slices.Contains(skippedFolders, name) {
					queue = append(queue, path)
				}
				continue
			}
			lastTwoNames := filepath.Join("/", filepath.Base(dir), name)
			if IsSecret(lastTwoNames) && isRegularFile(path) {
				found = append(found, path)
			}
		}
	}
	return found
}

func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
