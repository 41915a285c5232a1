package changes

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/changes/git"
	"skerry/core/changes/vault"
	"skerry/platform/files"
)

const maxGitFiles = 5000

func (k *Keeper) status(ctx context.Context, root string) (git.Tree, []git.Change, error) {
	tree := git.Tree{Root: files.Resolve(root), Host: k.host}
	switch {
	case root == "":
		return tree, nil, git.ErrNoRepository
	case !files.Exists(root):
		return tree, nil, core.Say("changes.folderGone", "Folder", root)
	}
	changes, err := tree.Status(ctx)
	if len(changes) > maxGitFiles {
		return tree, nil, core.Say("changes.tooMany", "N", len(changes), "Limit", maxGitFiles)
	}
	return tree, changes, err
}

func (k *Keeper) gitFiles(ctx context.Context, root string) ([]core.ChangedFile, error) {
	tree, changes, err := k.status(ctx, root)
	if err == nil {
		err = tree.Count(ctx, changes)
	}
	listed, budget := []core.ChangedFile{}, countedBytes
	for _, c := range changes {
		if c.Untracked && budget > 0 {
			added := untracked(filepath.Join(tree.Root, c.Path))
			c.Added, _ = core.FileChange{Diff: added.Diff}.Count()
			budget -= len(added.Diff)
		}
		listed = append(listed, core.ChangedFile{
			ID: gitID(c), Path: shown(c.Path), From: shown(c.From), Kind: c.Kind, Added: c.Added, Removed: c.Removed,
		})
	}
	return listed, err
}

// gitID differs for the two rows of a file that is removed from the index but still there.
func gitID(c git.Change) string { return core.FileID(string(c.Kind) + c.Path) }

func untracked(path string) core.Comparison {
	if files.Exists(filepath.Join(path, ".git")) {
		return core.Comparison{Remarks: []*core.Message{core.Say("remark.repository")}}
	}
	version, content := vault.Read(path, files.StampOf(path))
	return compare(vault.Version{}, version, nil, content)
}

func (k *Keeper) gitDiff(ctx context.Context, root, id string) (c core.Comparison, err error) {
	tree, changes, err := k.status(ctx, root)
	if err != nil {
		return c, err
	}
	at := slices.IndexFunc(changes, func(c git.Change) bool { return gitID(c) == id })
	if at < 0 {
		return c, core.Say("changes.noFile")
	}
	path := filepath.Join(tree.Root, changes[at].Path)
	if changes[at].Untracked || files.StampOf(path).Size > vault.MaxFile {
		return untracked(path), nil
	}
	patch, err := tree.Patch(ctx, changes[at])
	headers, _, _ := strings.Cut(patch, "\n@@ ")
	switch c = withHunks(c, patch); {
	case strings.Contains(headers, "\nBinary files "):
		c.Remarks = append(c.Remarks, core.Say("remark.binaryInGit"))
	case files.Exists(filepath.Join(path, ".git")):
		c.Remarks = append(c.Remarks, core.Say("remark.repository"))
	case strings.Contains(headers, "\nold mode "):
		c.Remarks = append(c.Remarks, core.Say("remark.modeInGit"))
	case c.Diff == "":
		c.Remarks = append(c.Remarks, core.Say("remark.same"))
	}
	return c, err
}
