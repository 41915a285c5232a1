// Package worktree looks after the checkouts that sessions work in. It adds and removes git worktrees, copies ignored
// files into them, gives each its ports, and runs a project's commands in them.
package worktree

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/git"
	"skerry/core/store"
	"skerry/platform/files"
	"skerry/platform/process"
)

// Hub is what worktrees need of the hub.
type Hub interface {
	Latest() *core.Snapshot
	Settings() *core.Settings
	Restrain(id process.ID) (release func())
}

// Deps is what worktrees work with.
type Deps struct {
	// Lifetime ends the projects' commands.
	Lifetime context.Context
	Hub      Hub
	Store    *store.Store
	// Host returns the host as the user's own terminal would see it.
	Host func() adapter.Host
}

// Worktrees knows the checkouts of one host.
type Worktrees struct {
	Deps
	running sync.WaitGroup

	mu      sync.Mutex
	records map[string]store.WorktreeRecord // by path
	jobs    map[jobKey]*job
	turns   map[string]*sync.Mutex // by repository
}

// New returns the checkouts that were stored.
func New(deps Deps) *Worktrees {
	w := &Worktrees{
		Deps:    deps,
		records: map[string]store.WorktreeRecord{},
		jobs:    map[jobKey]*job{},
		turns:   map[string]*sync.Mutex{},
	}
	stored, _ := deps.Store.Worktrees(context.Background()) // trouble with the store is reported where it is opened
	for _, record := range stored {
		w.records[record.Path] = record
	}
	return w
}

// User returns a way to run git in a folder.
// Git's hooks can be an agent's work, so they get no more rights than it has.
func (w *Worktrees) User(folder string) git.User {
	return git.User{Host: w.Host(), Folder: folder, Started: func(pid int) func() {
		id, _ := process.Identify(pid) // one that has ended already needs no restraint
		return w.Hub.Restrain(id)
	}}
}

// Lock waits until nothing else of Skerry changes a repository, and returns the function that ends that.
func (w *Worktrees) Lock(repository string) (unlock func()) {
	w.mu.Lock()
	repository = files.Resolve(repository)
	turn := cmp.Or(w.turns[repository], &sync.Mutex{})
	w.turns[repository] = turn
	w.mu.Unlock()
	turn.Lock()
	return turn.Unlock
}

// At returns what is known of the checkout at a root.
func (w *Worktrees) At(root string) store.WorktreeRecord {
	root = files.Resolve(root)
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.recordAt(root)
}

func (w *Worktrees) recordAt(root string) store.WorktreeRecord {
	record, known := w.records[root]
	if !known {
		record.Path = root
		record.Repository = MainCheckout(root, git.RepositoryOf(root))
	}
	return record
}

// All returns the worktrees that Skerry has made, by path.
func (w *Worktrees) All() []store.WorktreeRecord {
	w.mu.Lock()
	defer w.mu.Unlock()
	byPath := func(a, b store.WorktreeRecord) int { return cmp.Compare(a.Path, b.Path) }
	all := slices.SortedFunc(maps.Values(w.records), byPath)
	return slices.DeleteFunc(all, func(record store.WorktreeRecord) bool { return record.Session == "" })
}

// Group returns the worktrees that were made for one task, in the order of their agents.
func (w *Worktrees) Group(group string) []store.WorktreeRecord {
	all := slices.DeleteFunc(
		w.All(),
		func(record store.WorktreeRecord) bool { return group == "" || record.Group != group },
	)
	slices.SortFunc(all, func(a, b store.WorktreeRecord) int { return a.Place - b.Place })
	return all
}

// Update changes what is known of a checkout, and stores that.
func (w *Worktrees) Update(root string, change func(*store.WorktreeRecord)) {
	root = files.Resolve(root)
	w.mu.Lock()
	defer w.mu.Unlock()
	record := w.recordAt(root)
	change(&record)
	w.records[root] = record
	if err := w.Store.SaveWorktree(record); err != nil {
		slog.Warn("cannot store a worktree", "error", err)
	}
}

func (w *Worktrees) forget(root string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.records, root)
	maps.DeleteFunc(w.jobs, func(key jobKey, _ *job) bool { return key.root == root })
	_ = w.Store.DeleteWorktree(root) // if this fails, the next start finds that the folder is gone
}

// Settings returns the settings of the project that a checkout belongs to.
func (w *Worktrees) Settings(root string) core.ProjectSettings {
	settings := w.Hub.Settings()
	folder, _ := settings.ProjectEntry(w.Hub.Latest().UserHome, w.At(root).Repository)
	return settings.Projects[folder]
}

// CheckSettings fails if a broken settings file may be hiding a project's check or its base.
func (w *Worktrees) CheckSettings() error {
	for _, problem := range w.Hub.Latest().Problems {
		if problem.Topic == core.ConfigTopic && len(w.Hub.Settings().Projects) == 0 {
			return problem.Message
		}
	}
	return nil
}

// Base returns what the branch of a checkout is compared with and merged into.
func (w *Worktrees) Base(ctx context.Context, root string) git.Base {
	record := w.At(root)
	user := w.User(root)
	if record.Base != "" {
		// The branch that the work started from may have been merged and deleted since.
		if base := user.BaseNamed(ctx, record.Base); len(base.Tips) > 0 {
			return base
		}
	}
	name := w.Settings(root)[core.BaseBranch]
	if name == "" {
		_, inMain := git.ProjectAt(record.Repository)
		name = cmp.Or(user.DefaultBase(ctx), inMain)
	}
	return user.BaseNamed(ctx, name)
}

// ForkPoint returns the commit at which the branch of a checkout has left its base.
func (w *Worktrees) ForkPoint(ctx context.Context, root string) (string, error) {
	user := w.User(root)
	base := w.Base(ctx, root)
	fork := user.ForkPoint(ctx, base.Against(user.Branch(ctx)))
	if fork == "" {
		return "", core.NewMessage("worktree.noBase", "Base", base.Name)
	}
	return fork, nil
}

// MainCheckout returns the repository that the checkout at root belongs to.
// It returns root if there is none, or if the repository is bare and so has no files to work on.
func MainCheckout(root, repository string) string {
	if repository != "" && isCheckout(repository) {
		return repository
	}
	return root
}

// RepositoryAround returns the main checkout of the repository that a folder is in.
func RepositoryAround(folder string) (string, error) {
	root, _ := git.ProjectAt(files.Resolve(folder))
	if !files.Exists(folder) || !isCheckout(root) {
		return "", core.NewMessage("worktree.noRepository", "Folder", folder)
	}
	return MainCheckout(root, git.RepositoryOf(root)), nil
}

func isCheckout(root string) bool { return root != "" && files.Exists(files.Under(root, ".git")) }
