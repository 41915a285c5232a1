package branch

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/git"
	"skerry/core/store"
)

// mergeCause is what git's reflog says of a base that Skerry has moved.
const mergeCause = "skerry merge"

// A merger merges one branch. It makes the new commit on the side, and the base only ever moves forward to that,
// so a failure or a kill leaves no merge half done.
type merger struct {
	checkout
	core.Merge
	head string
	base git.Base
	// tip is the commit of the base's branch, and folder the checkout that has that branch, if any.
	tip, folder string
	// parent is the commit that a squash goes on top of. It is ahead of tip if the branch started from the remote's.
	parent string
	record store.WorktreeRecord
}

func (b *Branches) merge(_ context.Context, action core.Merge) error {
	ctx := b.Lifetime
	c, err := b.checkoutOf(ctx, action.Session)
	if err != nil {
		return err
	}
	m := &merger{checkout: c, Merge: action, head: c.CommitOf(ctx, "HEAD")}
	err = b.mergeChecked(ctx, m)
	b.mu.Lock()
	delete(b.obstacles, c.Folder)
	if errors.Is(err, core.ErrConflict) || errors.Is(err, core.ErrInTheWay) {
		b.obstacles[c.Folder] = obstacle{why: core.MessageOf(err), head: m.head}
	}
	b.mu.Unlock()
	b.revised(c.session)
	return err
}

func (b *Branches) obstacleIn(ctx context.Context, c checkout) *core.Message {
	b.mu.Lock()
	known := b.obstacles[c.Folder]
	b.mu.Unlock()
	if known.why == nil || known.head != c.CommitOf(ctx, "HEAD") {
		return nil
	}
	return known.why
}

func (b *Branches) mergeChecked(ctx context.Context, m *merger) error {
	m.base = b.Worktrees.Base(ctx, m.Folder)
	m.record = b.Worktrees.At(m.Folder)
	if err := cmp.Or(b.Worktrees.CheckSettings(), b.checkCommitted(ctx, m.checkout)); err != nil {
		return err
	}
	switch {
	case m.branch == "":
		return core.NewMessage("commit.detached")
	case m.branch == m.base.Branch:
		return core.NewMessage("merge.onBase", "Base", m.base.Branch)
	case m.base.Branch == "" || !m.HasRef(ctx, "refs/heads/"+m.base.Branch):
		return core.NewMessage("merge.noTarget", "Base", m.base.Name)
	case m.IsMerged(ctx, []string{m.CommitOf(ctx, "refs/heads/"+m.base.Branch)}):
		return core.NewMessage("merge.nothing", "Base", m.base.Branch)
	}
	// This first try spares the user a long check for a merge that cannot be made.
	tryAside := func(scratch git.User) error {
		_, err := m.try(ctx, scratch)
		return err
	}
	if err := m.Scratch(ctx, tryAside); err != nil {
		return err
	}
	if err := b.check(ctx, m); err != nil {
		return err
	}
	defer b.Worktrees.Lock(m.session.Repository)()
	tree, err := m.try(ctx, m.User)
	if err != nil {
		return err
	}
	commit, err := m.commitOf(ctx, tree)
	if err != nil {
		return err
	}
	err = m.advance(ctx, commit)
	if err == nil && m.Squash {
		b.Worktrees.Update(m.Folder, func(record *store.WorktreeRecord) {
			record.Squashed = m.head
			record.Squash = commit
		})
	}
	return err
}

// checkCommitted fails if the session may have changes that a merge would leave behind.
func (b *Branches) checkCommitted(ctx context.Context, c checkout) error {
	changed, err := b.survey(ctx, c)
	var names []string
	for _, f := range changed {
		mayBeOwn := slices.ContainsFunc(f.hunks, func(hunk core.Hunk) bool { return hunk.Author != core.SomeoneElse })
		if mayBeOwn && !f.isNewSecret(c.Folder) {
			names = append(names, displayName(f.name))
		}
	}
	if len(names) > 0 {
		return core.NewMessage("merge.uncommitted", "Files", nameSome(names))
	}
	return err
}

func (b *Branches) check(ctx context.Context, m *merger) error {
	if b.Worktrees.Settings(m.Folder)[core.CheckCommand] == "" {
		return nil
	}
	wait, err := b.Worktrees.Start(m.Folder, core.CheckCommand)
	if err != nil {
		return err
	}
	if failure := wait().Failure; failure != nil {
		return core.NewMessage("merge.checkFailed", "Cause", failure)
	}
	if m.CommitOf(ctx, "HEAD") != m.head {
		return core.NewMessage("merge.moved")
	}
	return nil
}

// try returns the merged tree. It fails for a conflict, and for changes in the base's checkout that are in the way.
func (m *merger) try(ctx context.Context, user git.User) (string, error) {
	m.tip = m.CommitOf(ctx, "refs/heads/"+m.base.Branch)
	m.parent = m.tip
	// A squash must not take in the remote's commits as the user's own.
	if fork := m.ForkPoint(ctx, m.base.Tips); m.Squash && fork != "" && !m.IsAncestor(ctx, fork, m.tip) {
		if !m.IsAncestor(ctx, m.tip, fork) {
			return "", core.NewMessage("merge.baseBehind", "Base", m.base.Branch)
		}
		m.parent = fork
	}
	ours, err := user.Joined(ctx, m.merged(ctx))
	if err != nil {
		return "", err
	}
	tree, conflicts, err := user.MergeTree(ctx, ours, m.head)
	if len(conflicts) > 0 {
		return "", core.NewMessage("merge.conflict", "Base", m.base.Branch, "Files", nameSome(conflicts))
	}
	if err != nil {
		return "", err
	}
	m.folder = m.Value(ctx, "for-each-ref", "--format=%(worktreepath)", "refs/heads/"+m.base.Branch)
	if m.folder == "" {
		return tree, nil
	}
	if isMidway(ctx, m.In(m.folder)) {
		return "", core.NewMessage("merge.midway", "Folder", m.folder)
	}
	arriving, err := user.Records(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", m.tip, tree)
	if err != nil {
		return "", err
	}
	changed, ignored, err := m.In(m.folder).Status(ctx, "--ignored=matching")
	dirty := map[string]bool{}
	for _, name := range slices.Concat(changed, ignored) {
		dirty[name] = true
	}
	if inTheWay := slices.DeleteFunc(arriving, func(name string) bool { return !dirty[name] }); len(inTheWay) > 0 {
		return "", core.NewMessage("merge.inTheWay", "Folder", m.folder, "Files", nameSome(inTheWay))
	}
	return tree, err
}

// merged returns the commits whose work the base has. Git itself does not know what an earlier squash has brought.
func (m *merger) merged(ctx context.Context) []string {
	if m.record.Squash != "" && m.IsAncestor(ctx, m.record.Squash, m.parent) {
		return []string{m.parent, m.record.Squashed}
	}
	return []string{m.parent}
}

// commitOf returns the commit that the base is to move to, and makes it if need be.
func (m *merger) commitOf(ctx context.Context, tree string) (string, error) {
	forward := m.Value(ctx, "config", "--get", "merge.ff")
	isAhead := m.IsAncestor(ctx, m.tip, m.head)
	args := []string{"commit-tree", tree, "-p", m.parent}
	message := "Merge branch '" + m.branch + "'"
	switch {
	case m.Squash:
		commits, _ := m.commitsAfter(ctx, m.merged(ctx))
		title, body := summarize(m.session, commits)
		message = strings.TrimSpace(title + "\n\n" + body)
		if len(commits) == 1 {
			message = m.Value(ctx, "rev-list", "--no-commit-header", "--format=%B", "-1", m.head)
		}
	case isAhead && forward != "false":
		return m.head, nil
	case forward == "only":
		return "", core.NewMessage("merge.forwardOnly", "Base", m.base.Branch)
	default:
		args = append(args, "-p", m.head)
	}
	message, err := m.runHooks(ctx, tree, cmp.Or(strings.TrimSpace(m.Message), message))
	if err != nil {
		return "", err
	}
	if m.Value(ctx, "config", "--type=bool", "--get", "commit.gpgSign") == "true" { // commit-tree does not read this
		args = append(args, "-S")
	}
	return m.Given(message).Git(ctx, args...)
}

// runHooks runs the hooks that can refuse a merge's commit, and returns the message as they have left it.
func (m *merger) runHooks(ctx context.Context, tree, message string) (edited string, _ error) {
	err := m.In(cmp.Or(m.folder, m.Folder)).OwnIndex(ctx, func(own git.User, folder string) error {
		if _, err := own.Git(ctx, "read-tree", "--reset", tree); err != nil { // a hook looks at what is staged
			return err
		}
		file := filepath.Join(folder, "MERGE_MSG")
		if err := os.WriteFile(file, []byte(strings.TrimSpace(message)+"\n"), 0o600); err != nil {
			return err
		}
		for _, hook := range [][]string{{"pre-merge-commit"}, {"prepare-commit-msg", file, "merge"}, {"commit-msg", file}} {
			args := append([]string{"hook", "run", "--ignore-missing", hook[0], "--"}, hook[1:]...)
			if _, err := own.Git(ctx, args...); err != nil {
				return err
			}
		}
		content, err := os.ReadFile(file)
		edited = string(content)
		return err
	})
	return edited, err
}

// advance moves the base forward to a commit. Git refuses if the base has moved, or if a change there would be lost.
func (m *merger) advance(ctx context.Context, commit string) (err error) {
	user := m.With("GIT_REFLOG_ACTION=" + mergeCause)
	if m.folder == "" {
		_, err = user.Git(ctx, "fetch", "--quiet", "--no-write-fetch-head", ".", commit+":refs/heads/"+m.base.Branch)
		return err
	}
	target := user.In(m.folder)
	if target.Branch(ctx) != m.base.Branch {
		return core.NewMessage("merge.moved")
	}
	// The user's own options for this branch could squash, or leave the merge uncommitted.
	noOptions := "branch." + m.base.Branch + ".mergeOptions="
	_, err = target.Git(ctx, "-c", noOptions, "merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore",
		commit)
	return err
}
