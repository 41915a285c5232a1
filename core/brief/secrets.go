package brief

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skerry/core/risk"
)

// maxSearched ends the search in a folder as large as a whole home.
const maxSearched = 500_000

var dependencies = []string{".git", "node_modules", ".venv", "venv", "__pycache__"}

// SecretFiles finds those of a whole project, nearest first. It is too slow for a hook that is waiting.
func SecretFiles(ctx context.Context, root string) []string {
	return secretsNamed(ctx, root, func(string) bool { return true })
}

func isEnvFile(name string) bool { return strings.Contains(name, ".env") }

// secretsNamed looks only at the files whose names are wanted, which saves most of the time.
func secretsNamed(ctx context.Context, root string, wanted func(name string) bool) (found []string) {
	searched := 0
	for queue := []string{root}; len(queue) > 0 && searched < maxSearched && ctx.Err() == nil; queue = queue[1:] {
		folder := queue[0]
		entries, _ := os.ReadDir(folder) // what cannot be read here, the agent cannot read either
		searched += len(entries)
		for _, entry := range entries {
			if !entry.IsDir() && !wanted(entry.Name()) {
				continue
			}
			path := filepath.Join(folder, entry.Name())
			if entry.IsDir() {
				if !slices.Contains(dependencies, entry.Name()) {
					queue = append(queue, path)
				}
			} else if risk.IsSecret(filepath.Join("/", filepath.Base(folder), entry.Name())) && isRegular(path) {
				found = append(found, path)
			}
		}
	}
	return found
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
