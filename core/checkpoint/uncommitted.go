package checkpoint

import (
	"context"
	"path/filepath"
	"strings"
	"sync"

	"skerry/core"
	"skerry/core/checkpoint/storage"
	"skerry/core/git"
	"skerry/platform/files"
)

const maxGitFiles = 5000

// status returns what git sees as changed among some paths or, if none is given, in the whole project.
// With wholeBranch, the branch's commits count as changes too.
func (m *Manager) status(
	ctx context.Context, root string, wholeBranch bool, paths ...string,
) (git.Tree, []git.Change, error) {
	tree := git.Tree{Root: files.Resolve(root), Host: m.Host}
	switch {
	case root == "":
		return tree, nil, git.ErrNoRepository
	case !files.Exists(root):
		return tree, nil, core.NewMessage("changes.folderGone", "Folder", root)
	}
	if wholeBranch {
		var err error
		tree.Base, err = m.ForkPoint(ctx, tree.Root)
		if err != nil {
			return tree, nil, err
		}
	}
	changes, err := tree.Status(ctx, paths...)
	if len(changes) > maxGitFiles {
		return tree, nil, core.NewMessage("changes.tooMany", "N", len(changes), "Limit", maxGitFiles)
	}
	return tree, changes, err
}

func (m *Manager) gitFiles(ctx context.Context, root string, wholeBranch bool) ([]core.ChangedFile, error) {
	tree, changes, err := m.status(ctx, root, wholeBranch)
	if err == nil {
		err = tree.Count(ctx, changes)
	}
	m.listed.remember(changes)
	listed := []core.ChangedFile{}
	budget := countedBytes
	for _, c := range changes {
		if c.Untracked && budget > 0 {
			added := untracked(filepath.Join(tree.Root, c.Path))
			c.Added, _ = core.FileChange{Diff: added.Diff}.Count()
			budget -= len(added.Diff)
		}
		listed = append(listed, core.ChangedFile{
			ID:      gitID(c),
			Path:    displayName(c.Path),
			From:    displayName(c.From),
			Kind:    c.Kind,
			Added:   c.Added,
			Removed: c.Removed,
			Version: m.versionOf(files.StampOf(filepath.Join(tree.Root, c.Path)), c.Added, c.Removed),
		})
	}
	return listed, err
}

// gitID identifies a change. It includes the kind, since a file that is removed from the index but is still on disk
// has two rows.
func gitID(c git.Change) string { return core.FileID(string(c.Kind) + c.Path) }

func byGitID(changes []git.Change) map[string]git.Change {
	byID := make(map[string]git.Change, len(changes))
	for _, c := range changes {
		byID[gitID(c)] = c
	}
	return byID
}

// gitListing is the latest list of git's changes. It only tells which paths to ask git about again.
type gitListing struct {
	mu   sync.Mutex
	byID map[string]git.Change
}

func (l *gitListing) remember(changes []git.Change) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.byID = byGitID(changes)
}

func (l *gitListing) find(id string) (git.Change, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change, found := l.byID[id]
	return change, found
}

// gitChanges returns the changes with these ids. For a single id, git need not look through the whole project.
func (m *Manager) gitChanges(ctx context.Context, root string, q core.FileDiffs) (git.Tree, []git.Change, error) {
	ids := q.Files
	if hint, found := m.listed.find(ids[0]); found && len(ids) == 1 {
		tree, changes, _ := m.status(ctx, root, q.Branch, hint.Names()...) // after a failure, git is asked about all files
		if change, found := byGitID(changes)[ids[0]]; found {
			return tree, []git.Change{change}, nil
		}
	}
	tree, all, err := m.status(ctx, root, q.Branch)
	if err != nil {
		return tree, nil, err
	}
	byID := byGitID(all)
	chosen := make([]git.Change, len(ids))
	for i, id := range ids {
		change, found := byID[id]
		if !found {
			return tree, nil, core.NewMessage("changes.noFile")
		}
		chosen[i] = change
	}
	return tree, chosen, nil
}

// untracked shows a file as wholly new, without asking git.
func untracked(path string) core.Comparison {
	if files.Exists(filepath.Join(path, ".git")) {
		return core.Comparison{Remarks: []*core.Message{core.NewMessage("remark.repository")}}
	}
	version, content := storage.Read(path, files.StampOf(path))
	return compare(storage.Version{}, version, nil, content)
}

// gitDiffs compares the first of some files, and as many more as fit one answer.
func (m *Manager) gitDiffs(ctx context.Context, root string, q core.FileDiffs) ([]core.Comparison, error) {
	tree, changes, err := m.gitChanges(ctx, root, q)
	if err != nil {
		return nil, err
	}
	var size int64
	for i, change := range changes {
		size += min(files.StampOf(filepath.Join(tree.Root, change.Path)).Size, storage.MaxFile)
		if size > answerBytes {
			changes = changes[:i+1]
			break
		}
	}
	comparisons, err := compareInGit(ctx, tree, changes)
	elsewhere := core.CallerOf(ctx).Elsewhere()
	disk := newDisk("")
	for i, change := range changes {
		if change.Kind == core.FileDeleted || elsewhere && isSecret(tree.Root, change.Path, change.From) {
			continue
		}
		now := disk.read(filepath.Join(tree.Root, change.Path))
		comparisons[i] = withContext(comparisons[i], now.Content, q.WithText)
	}
	return comparisons, err
}

func compareInGit(ctx context.Context, tree git.Tree, changes []git.Change) ([]core.Comparison, error) {
	comparisons := make([]core.Comparison, len(changes))
	var tracked []git.Change
	var places []int
	for i, change := range changes {
		path := filepath.Join(tree.Root, change.Path)
		if change.Untracked || files.StampOf(path).Size > storage.MaxFile {
			comparisons[i] = untracked(path)
			continue
		}
		tracked = append(tracked, change)
		places = append(places, i)
	}
	patches, err := tree.Patches(ctx, tracked)
	for n, patch := range patches {
		comparisons[places[n]] = fromPatch(filepath.Join(tree.Root, tracked[n].Path), patch)
	}
	return comparisons, err
}

func fromPatch(path, patch string) core.Comparison {
	headers, _, _ := strings.Cut(patch, "\n@@ ")
	c := withHunks(core.Comparison{}, core.Hunks(patch))
	switch {
	case strings.Contains(headers, "\nBinary files "):
		c.Remarks = append(c.Remarks, core.NewMessage("remark.binaryInGit"))
	case files.Exists(filepath.Join(path, ".git")):
		c.Remarks = append(c.Remarks, core.NewMessage("remark.repository"))
	case strings.Contains(headers, "\nold mode "):
		c.Remarks = append(c.Remarks, core.NewMessage("remark.modeInGit"))
	case c.Diff == "":
		c.Remarks = append(c.Remarks, core.NewMessage("remark.same"))
	}
	return c
}
