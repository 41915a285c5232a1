package changes

import (
	"strings"

	"skerry/core"
	"skerry/translations"
)

// A Node is one row of the tree of changed files.
type Node struct {
	Name  string
	Depth int
	// File is the index of the row's file. It is -1 for a folder.
	File int
	// Folder identifies a folder's row, for folding it.
	Folder string
	Folded bool
}

// followedFolder stands for the files that only followed git's HEAD. No path can be the same.
const followedFolder = "\x00"

// inTreeOrder puts each folder's folders before its files, and the files that only followed HEAD last.
func inTreeOrder(a, b core.ChangedFile) int {
	switch {
	case isFollowed(a) && !isFollowed(b):
		return 1
	case isFollowed(b) && !isFollowed(a):
		return -1
	}
	restA := a.Path
	restB := b.Path
	for {
		nameA, belowA, isFolderA := strings.Cut(restA, "/")
		nameB, belowB, isFolderB := strings.Cut(restB, "/")
		switch {
		case isFolderA && !isFolderB:
			return -1
		case isFolderB && !isFolderA:
			return 1
		case !isFolderA || nameA != nameB:
			return strings.Compare(nameA, nameB)
		}
		restA = belowA
		restB = belowB
	}
}

func isFollowed(f core.ChangedFile) bool { return f.Doubt == core.ChangedByGit }

// Tree gives the rows for the files of [Review.Listed], without what is in the folded folders. Folders that hold
// nothing but one other folder share a row.
func Tree(listed []core.ChangedFile, folded map[string]bool) []Node {
	t := tree{folded: folded}
	for _, f := range listed {
		name, folder := Names(f)
		var parts []string
		if isFollowed(f) {
			parts = append(parts, followedFolder)
		}
		if folder != "" {
			parts = append(parts, strings.Split(folder, "/")...)
		}
		t.paths = append(t.paths, append(parts, name))
	}
	t.add(0, len(listed), 0, 0)
	return t.nodes
}

type tree struct {
	paths  [][]string // of each file, part by part
	folded map[string]bool
	nodes  []Node
}

// add adds the rows for a range of files, whose paths have their first few parts in common.
func (t *tree) add(from, to, common, depth int) {
	for from < to {
		parts := t.paths[from]
		if len(parts) == common+1 {
			t.nodes = append(t.nodes, Node{Name: parts[common], Depth: depth, File: from})
			from++
			continue
		}
		end := from + 1
		for end < to && t.shareFolder(from, end, common) {
			end++
		}
		shared := common + 1
		for parts[common] != followedFolder && t.shareFolder(from, end-1, shared) {
			shared++
		}
		node := Node{Name: strings.Join(parts[common:shared], "/") + "/", Depth: depth, File: -1}
		node.Folder = strings.Join(parts[:shared], "/") + "/"
		node.Folded = t.folded[node.Folder]
		if parts[common] == followedFolder {
			node.Name = translations.T("changes.followed")
		}
		t.nodes = append(t.nodes, node)
		if !node.Folded {
			t.add(from, end, shared, depth+1)
		}
		from = end
	}
}

// shareFolder reports whether one part of two files' paths is the same folder.
func (t *tree) shareFolder(a, b, part int) bool {
	return len(t.paths[a]) > part+1 && len(t.paths[b]) > part+1 && t.paths[a][part] == t.paths[b][part]
}
