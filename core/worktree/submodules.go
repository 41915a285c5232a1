package worktree

import (
	"context"
	"io/fs"
	"path/filepath"

	"skerry/core"
	"skerry/core/git"
	"skerry/platform/files"
)

// submodulesOf returns git's own folders for a worktree's submodules. They are deleted with the worktree.
func submodulesOf(ctx context.Context, user git.User) (folders []string, _ error) {
	modules, err := user.Path(ctx, "modules")
	if err != nil || !files.Exists(modules) {
		return nil, err
	}
	err = filepath.WalkDir(modules, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "objects" && files.Exists(filepath.Join(path, "..", "HEAD")) {
			folders = append(folders, filepath.Dir(path))
			return fs.SkipDir
		}
		return err
	})
	return folders, err
}

// checkSubmodules fails if a submodule has a commit, a stash or a file that its remote lacks.
func checkSubmodules(ctx context.Context, user git.User) error {
	folders, err := submodulesOf(ctx, user)
	for _, folder := range folders {
		module := user.In(folder).With("GIT_DIR=" + folder)
		commit, listErr := module.Git(ctx, "rev-list", "-1", "HEAD", "--branches", "--glob=stas[h]", "--not", "--remotes")
		changes, statusErr := module.Git(ctx, "status", "--porcelain", "--ignored", "--untracked-files=normal")
		if commit != "" || changes != "" || listErr != nil || statusErr != nil {
			return core.NewMessage("worktree.submodules")
		}
	}
	return err
}
