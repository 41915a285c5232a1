package worktree

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/git"
	"skerry/core/store"
	"skerry/platform/files"
)

// discardedRefs is where the work of discarded worktrees is kept. A push of branches leaves these out.
const discardedRefs = "refs/skerry/discarded/"

// Remove removes a worktree and its branch, but only if all that they hold is also elsewhere and no session is working
// there. It reports whether it removed the folder.
func (w *Worktrees) Remove(ctx context.Context, tree core.Worktree) (bool, error) {
	record := w.At(tree.Path)
	record.Worktree = tree
	defer w.Lock(tree.Repository)()
	if !w.InUse(tree.Path) {
		w.StopAll(tree.Path)
	}
	why := w.ReasonToKeep(ctx, record)
	record = w.underPresentName(ctx, record)
	if why == nil {
		remove := []string{"worktree", "remove"}
		if submodules, _ := submodulesOf(ctx, w.User(tree.Path)); len(submodules) > 0 { // git does not look into them
			remove = append(remove, "--force")
		}
		_, why = w.User(tree.Repository).Git(ctx, append(remove, "--", tree.Path)...)
	}
	if why != nil {
		return false, core.NewMessage("worktree.kept", "Folder", tree.Path, "Cause", why)
	}
	w.forget(tree.Path)
	return true, w.deleteBranch(ctx, record)
}

// underPresentName follows a branch that has been renamed. Skerry did not choose that name, so the branch will stay.
func (w *Worktrees) underPresentName(ctx context.Context, record store.WorktreeRecord) store.WorktreeRecord {
	user := w.User(record.Path)
	branch := user.Branch(ctx)
	if branch != "" && branch != record.Branch && !user.HasRef(ctx, "refs/heads/"+record.Branch) {
		record.Branch = branch
		record.Borrowed = true
	}
	return record
}

// ClearDeleted removes what git still has of a worktree whose folder was deleted by hand.
// It does so only if other branches have all of its commits.
func (w *Worktrees) ClearDeleted(ctx context.Context, tree core.Worktree) error {
	record := w.At(tree.Path)
	if record.Session == "" || record.Discarded != "" {
		return nil
	}
	defer w.Lock(tree.Repository)()
	user := w.User(tree.Repository)
	isSafe, _ := isOnOtherBranches(ctx, user, tree.Branch) // what cannot be looked at stays
	if !isSafe || !user.Succeeds(ctx, "worktree", "remove", "--", tree.Path) {
		return nil
	}
	w.forget(record.Path)
	return w.deleteBranch(ctx, record)
}

func (w *Worktrees) deleteBranch(ctx context.Context, record store.WorktreeRecord) error {
	if record.Borrowed {
		return nil
	}
	_, err := w.User(record.Repository).Git(ctx, "branch", "--delete", "--force", "--", record.Branch)
	return err
}

// InUse reports whether a live session works in a checkout.
func (w *Worktrees) InUse(root string) bool {
	return slices.ContainsFunc(w.Hub.Latest().Sessions, func(session core.Session) bool {
		return session.Live() && files.Within(files.Resolve(session.Cwd), root)
	})
}

// ReasonToKeep returns why a worktree must not be removed, or nil.
func (w *Worktrees) ReasonToKeep(ctx context.Context, record store.WorktreeRecord) error {
	user := w.User(record.Path)
	record = w.underPresentName(ctx, record)
	changed, err := w.uncommitted(ctx, user, record)
	switch {
	case err != nil:
		return err
	case len(changed) > 0:
		return core.NewMessage("worktree.unsaved", "File", core.FirstLine(changed[0]))
	}
	isSafe, err := isOnOtherBranches(ctx, user, record.Branch)
	if err != nil || isSafe || w.IsMerged(ctx, record.Path) {
		return err
	}
	return core.NewMessage("worktree.unmerged", "Branch", record.Branch)
}

// isOnOtherBranches reports whether each commit of a branch is on another branch too.
func isOnOtherBranches(ctx context.Context, user git.User, branch string) (bool, error) {
	count, err := user.Git(ctx, "rev-list", "--count", "refs/heads/"+branch, "--not", "--exclude="+branch, "--branches")
	return count == "0", err
}

// IsMerged reports whether the base has all the work of a checkout's commits.
func (w *Worktrees) IsMerged(ctx context.Context, root string) bool {
	user := w.User(root)
	if merged := w.At(root).Merged; merged != "" && user.IsAncestor(ctx, "HEAD", merged) {
		return true
	}
	base := w.Base(ctx, root)
	if branch := user.Branch(ctx); branch == base.Branch { // it would be compared with itself
		return false
	}
	return user.IsMerged(ctx, base.Tips)
}

// uncommitted returns the files of a worktree that a commit of everything would take in. It fails if the worktree is in
// use, or holds something that such a commit would miss.
func (w *Worktrees) uncommitted(
	ctx context.Context,
	user git.User,
	record store.WorktreeRecord,
) (changed []string, _ error) {
	if w.InUse(record.Path) {
		return nil, core.NewMessage("worktree.inUse")
	}
	if user.Branch(ctx) != record.Branch {
		return nil, core.NewMessage("worktree.otherBranch", "Branch", record.Branch)
	}
	// Git itself would remove ignored files, such as .env, so the status has to include them.
	changed, ignored, err := user.Status(ctx, "--ignored=matching", "--ignore-submodules=none")
	if edited := editedIgnored(record, ignored); len(edited) > 0 {
		return nil, core.NewMessage("worktree.edited", "File", core.FirstLine(edited[0]))
	}
	if err := cmp.Or(err, checkSubmodules(ctx, user)); err != nil {
		return nil, err
	}
	// The status leaves out files that git has been told to take for unchanged. Their tag in this list is not H.
	listed, err := user.Records(ctx, "ls-files", "-v", "-z")
	for _, entry := range listed {
		tag, name, _ := strings.Cut(entry, " ")
		if tag != "H" && files.Exists(filepath.Join(record.Path, name)) {
			return nil, core.NewMessage("worktree.unsaved", "File", core.FirstLine(name))
		}
	}
	return changed, err
}

// Discard removes a worktree and its branch, and keeps all of its work under a ref.
func (w *Worktrees) Discard(ctx context.Context, tree core.Worktree) error {
	defer w.Lock(tree.Repository)()
	w.StopAll(tree.Path)
	if err := w.discard(ctx, w.At(tree.Path)); err != nil {
		return core.NewMessage("worktree.kept", "Folder", tree.Path, "Cause", err)
	}
	return nil
}

func (w *Worktrees) discard(ctx context.Context, record store.WorktreeRecord) error {
	user := w.User(record.Path)
	changed, err := w.uncommitted(ctx, user, record)
	if err != nil {
		return err
	}
	for _, name := range changed {
		if isCheckout(filepath.Join(record.Path, name)) { // a commit holds nothing of another repository
			return core.NewMessage("worktree.unsaved", "File", core.FirstLine(name))
		}
	}
	snapshot, err := user.Snapshot(ctx)
	if err != nil {
		return err
	}
	ref := discardedRefs + strings.TrimPrefix(record.Branch, branchPrefix)
	if _, err := user.Git(ctx, "update-ref", ref, snapshot); err != nil {
		return err
	}
	w.Update(record.Path, func(stored *store.WorktreeRecord) {
		stored.Discarded = ref
		stored.Port = 0
	})
	if _, err := user.In(record.Repository).Git(ctx, "worktree", "remove", "--force", "--", record.Path); err != nil {
		return err
	}
	return w.deleteBranch(ctx, record)
}

// ForgetDiscarded removes the work of a discarded worktree for good.
func (w *Worktrees) ForgetDiscarded(ctx context.Context, record store.WorktreeRecord) error {
	if isCheckout(record.Repository) {
		if _, err := w.User(record.Repository).Git(ctx, "update-ref", "-d", record.Discarded); err != nil {
			return err
		}
	}
	w.forget(record.Path)
	return nil
}

// Restore makes a session's worktree again, with its work if that was discarded.
func (w *Worktrees) Restore(ctx context.Context, tree core.Worktree, session string) error {
	defer w.Lock(tree.Repository)()
	user := w.User(tree.Repository)
	discarded := w.At(tree.Path).Discarded
	_, _ = user.Git(ctx, "worktree", "remove", "--", tree.Path) // Git may still list the worktree.
	args := []string{"--", tree.Path, tree.Branch}
	hasBranch := user.HasRef(ctx, "refs/heads/"+tree.Branch)
	if !hasBranch {
		start := slices.Concat(user.BaseNamed(ctx, tree.Base).Tips, []string{"HEAD"})[0]
		if discarded != "" {
			start = discarded + "^"
		}
		args = []string{"-b", tree.Branch, "--", tree.Path, start}
	}
	_, err := user.Git(ctx, append([]string{"worktree", "add", "--quiet"}, args...)...)
	if err == nil && discarded != "" {
		_, err = user.In(tree.Path).Git(ctx, "restore", "--source="+discarded, "--worktree", "--", ".")
	}
	if err != nil {
		return err
	}
	w.Update(tree.Path, func(stored *store.WorktreeRecord) {
		stored.Worktree = tree
		stored.Session = session
		stored.Borrowed = hasBranch && !strings.HasPrefix(tree.Branch, branchPrefix)
		stored.Discarded = ""
	})
	if discarded != "" {
		_, err = user.Git(ctx, "update-ref", "-d", discarded)
	}
	return err
}

// Leftovers lists the worktrees that no session works in.
func (w *Worktrees) Leftovers(ctx context.Context) []core.Leftover {
	leftovers := []core.Leftover{}
	for _, record := range w.All() {
		leftover := core.Leftover{Worktree: record.Worktree, Session: record.Session}
		switch {
		case w.InUse(record.Path):
			continue
		case files.Exists(record.Path):
			leftover.Size = sizeOf(ctx, record.Path)
			leftover.Kept = core.MessageOf(w.ReasonToKeep(ctx, record))
		case record.Discarded != "":
			leftover.Discarded = true
		default:
			continue
		}
		leftovers = append(leftovers, leftover)
	}
	return leftovers
}

// RemoveLeftovers removes as many of some leftover worktrees as it can.
func (w *Worktrees) RemoveLeftovers(ctx context.Context, paths []string) (err error) {
	for _, path := range paths {
		switch record := w.At(path); {
		case record.Session == "":
			err = errors.Join(err, core.NewMessage("worktree.notOurs", "Folder", path))
		case files.Exists(record.Path):
			_, failure := w.Remove(ctx, record.Worktree)
			err = errors.Join(err, failure)
		case record.Discarded != "":
			err = errors.Join(err, w.ForgetDiscarded(ctx, record))
		}
	}
	return err
}

func sizeOf(ctx context.Context, folder string) (size int64) {
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() { // what cannot be read is not counted
			size += files.StampOf(path).Size
		}
		return ctx.Err()
	})
	return size
}
