package worktree

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/git"
	"skerry/core/store"
	"skerry/platform/files"
)

const (
	includeFile = ".worktreeinclude"
	// A file larger than maxCompared is taken to differ from the main checkout's.
	maxCompared = 16 << 20
)

// Programs fill these, and can do so again. The lists are short, since what is in them is deleted unasked.
var (
	cacheFolders = strings.Fields(`.angular .cache .dart_tool .gradle .mypy_cache .next .nox .nuxt .nyc_output
		.parcel-cache .pnpm-store .pytest_cache .ruff_cache .stack-work .svelte-kit .tox .turbo .venv .vite .zig-cache
		DerivedData __pycache__ _build bower_components build coverage dist htmlcov node_modules target venv zig-out`)
	cacheEndings = strings.Fields(`.DS_Store .class .coverage .eslintcache .o .pyc .tsbuildinfo`)
)

// editedIgnored lists the files at or below some ignored names that must not be lost. A file may go if it is a cache,
// if the main checkout has the same, or if it has not changed since it was copied or set up.
func editedIgnored(record store.WorktreeRecord, ignored []string) (edited []string) {
	note := func(full string, entry fs.DirEntry, err error) error {
		inside, _ := filepath.Rel(record.Path, full)
		name := filepath.ToSlash(inside)
		switch {
		case err != nil, slices.Contains(record.Edited, name):
		case entry.IsDir() && isCacheFolder(full):
			return fs.SkipDir
		case entry.IsDir(), slices.Contains(cacheEndings, filepath.Ext(full)), wasPrepared(record, full):
			return nil
		}
		if err != nil || entry.Type() != fs.ModeSymlink && !sameContent(full, filepath.Join(record.Repository, inside)) {
			edited = append(edited, name)
		}
		return nil
	}
	for _, name := range ignored {
		_ = filepath.WalkDir(filepath.Join(record.Path, name), note) // note takes what cannot be read for edited
	}
	return edited
}

// rememberEdited keeps the edits made so far from counting as the work of a set-up that writes to the same files.
func (w *Worktrees) rememberEdited(ctx context.Context, root string) error {
	record := w.At(root)
	if record.Session == "" { // Skerry never removes such a checkout
		return nil
	}
	_, ignored, err := w.User(root).Status(ctx, "--ignored=matching")
	if edited := editedIgnored(record, ignored); len(edited) > 0 {
		w.Update(root, func(stored *store.WorktreeRecord) { stored.Edited = edited })
	}
	return err
}

func isCacheFolder(folder string) bool {
	isTagged := files.Exists(filepath.Join(folder, "CACHEDIR.TAG"))
	return isTagged || slices.Contains(cacheFolders, filepath.Base(folder))
}

func wasPrepared(record store.WorktreeRecord, file string) bool {
	stamp := files.StampOf(file)
	changed := max(stamp.Changed, stamp.Modified)
	return slices.ContainsFunc(
		record.Prepared,
		func(span [2]int64) bool { return span[0] <= changed && changed < span[1] },
	)
}

func sameContent(a, b string) bool {
	first, firstErr := files.Read(a, maxCompared)
	second, secondErr := files.Read(b, maxCompared)
	return firstErr == nil && secondErr == nil && len(first) < maxCompared && bytes.Equal(first, second)
}

// preparing notes the time until the function that it returns is called as one in which Skerry has made the files.
func (w *Worktrees) preparing(root string) (done func()) {
	began := nextFileTime()
	return func() {
		span := [2]int64{began, nextFileTime()}
		w.Update(root, func(record *store.WorktreeRecord) { record.Prepared = append(slices.Clone(record.Prepared), span) })
	}
}

// nextFileTime waits for a time that is later than every change to a file so far, and no later than any that follows.
func nextFileTime() int64 {
	now := time.Now()
	for files.Clock().Before(now) {
		time.Sleep(time.Millisecond)
	}
	return now.UnixNano()
}

// CopyIgnored gives a worktree the ignored files of the main checkout that it is meant to have. It replaces no file.
func (w *Worktrees) CopyIgnored(ctx context.Context, root string) error {
	record := w.At(root)
	main := w.User(record.Repository)
	names, err := included(ctx, main)
	if err == nil && record.CopyEnv {
		names = append(names, EnvFiles(ctx, main)...)
	}
	if err != nil || len(names) == 0 {
		return err
	}
	defer w.preparing(root)()
	target, err := os.OpenRoot(root) // the branch may have a link that leads elsewhere
	if err != nil {
		return err
	}
	defer target.Close()
	for _, name := range names {
		if err := copyFile(filepath.Join(record.Repository, name), target, name); err != nil {
			return core.NewMessage("worktree.notCopied", "File", name, "Cause", err)
		}
	}
	return nil
}

// included lists the files that are both ignored and named in the include file.
func included(ctx context.Context, main git.User) ([]string, error) {
	if !files.Exists(filepath.Join(main.Folder, includeFile)) {
		return nil, nil
	}
	named, err := main.Records(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-from="+includeFile)
	if err != nil || len(named) == 0 {
		return nil, err
	}
	// It fails if none of them is ignored.
	ignored, _ := main.Given(strings.Join(named, "\x00")).Records(ctx, "check-ignore", "-z", "--stdin")
	return ignored, ctx.Err()
}

// EnvFiles lists the ignored .env files of a main checkout that has no include file.
func EnvFiles(ctx context.Context, main git.User) []string {
	if files.Exists(filepath.Join(main.Folder, includeFile)) {
		return nil
	}
	ignored, _ := main.Records(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	return slices.DeleteFunc(ignored, func(name string) bool {
		_, file := path.Split(name)
		return file != ".env" && !strings.HasPrefix(file, ".env.")
	})
}

func copyFile(from string, target *os.Root, name string) error {
	if _, err := target.Lstat(name); err == nil || strings.HasSuffix(name, "/") { // the latter is another repository
		return nil
	}
	if err := target.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	if link, err := os.Readlink(from); err == nil {
		return target.Symlink(link, name)
	}
	source, _, err := files.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	partial := name + ".skerry-partial" // so that a kill leaves no half of a file under its name
	copied, err := target.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, files.StampOf(from).Permissions())
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	if err := errors.Join(err, copied.Close()); err != nil {
		return errors.Join(err, target.Remove(partial))
	}
	return target.Rename(partial, name)
}
