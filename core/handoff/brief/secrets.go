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
	// maxSearched is the number of entries at which a search ends, as it may in a whole home folder.
	maxSearched   = 500_000
	foldersAtOnce = 64
)

var skippedFolders = []string{".git", "node_modules", ".venv", "venv", "__pycache__"}

// SecretFiles finds the secret files of a whole project, shallowest first. It is too slow for a waiting hook.
func SecretFiles(ctx context.Context, root string) []string {
	return secretsNamed(ctx, root, func(string) bool { return true })
}

func isEnvFile(name string) bool { return strings.Contains(name, ".env") }

// secretsNamed finds the secret files whose names are wanted. Passing over the other names saves most of the time.
func secretsNamed(ctx context.Context, root string, wanted func(name string) bool) (found []string) {
	searched := 0
	queue := []string{root}
	for len(queue) > 0 && searched < maxSearched && ctx.Err() == nil {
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
		if entry.IsDir() {
			if !slices.Contains(skippedFolders, name) {
				search.folders = append(search.folders, filepath.Join(folder, name))
			}
			continue
		}
		if !wanted(name) || !risk.IsSecret(filepath.Join("/", filepath.Base(folder), name)) {
			continue
		}
		if path := filepath.Join(folder, name); isRegular(path) {
			search.secrets = append(search.secrets, path)
		}
	}
	return search
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
