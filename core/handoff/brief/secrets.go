package brief

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"skerry/core/rules/risk"
)

const (
	// maxSearched ends the search in a folder as large as a whole home.
	maxSearched   = 500_000
	foldersAtOnce = 64
)

var skippedFolders = []string{".git", "node_modules", ".venv", "venv", "__pycache__"}

// SecretFiles finds those of a whole project, nearest first. It is too slow for a hook that is waiting.
func SecretFiles(ctx context.Context, root string) []string {
	return secretsNamed(ctx, root, func(string) bool { return true })
}

func isEnvFile(name string) bool { return strings.Contains(name, ".env") }

// secretsNamed looks only at the files whose names are wanted, which saves most of the time.
func secretsNamed(ctx context.Context, root string, wanted func(name string) bool) (found []string) {
	searched := 0
	for queue := []string{root}; len(queue) > 0 && searched < maxSearched && ctx.Err() == nil; {
		searches := make([]folderSearch, min(len(queue), foldersAtOnce))
		var searchers sync.WaitGroup
		for i, folder := range queue[:len(searches)] {
			searchers.Go(func() { searches[i] = searchFolder(folder, wanted) })
		}
		searchers.Wait()
		queue = queue[len(searches):]
		for _, search := range searches {
			searched += search.entries
			queue = append(queue, search.folders...)
			found = append(found, search.secrets...)
		}
	}
	return found
}

// A folderSearch is what one folder holds.
type folderSearch struct {
	entries          int
	folders, secrets []string
}

func searchFolder(folder string, wanted func(name string) bool) folderSearch {
	entries, _ := os.ReadDir(folder) // what cannot be read here, the agent cannot read either
	search := folderSearch{entries: len(entries)}
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case entry.IsDir() && !slices.Contains(skippedFolders, name):
			search.folders = append(search.folders, filepath.Join(folder, name))
		case entry.IsDir() || !wanted(name) || !risk.IsSecret(filepath.Join("/", filepath.Base(folder), name)):
		case isRegular(filepath.Join(folder, name)):
			search.secrets = append(search.secrets, filepath.Join(folder, name))
		}
	}
	return search
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
