package branch

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/branch/hunks"
	"skerry/core/git"
	"skerry/platform/files"
)

// midwayFiles are in git's folder while a merge or the like is under way.
var midwayFiles = []string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"}

func isMidway(ctx context.Context, user git.User) bool {
	folder := user.Value(ctx, "rev-parse", "--absolute-git-dir")
	return slices.ContainsFunc(midwayFiles, func(name string) bool { return files.Exists(files.Under(folder, name)) })
}

// commit makes the commit from an index of its own, so that what others have staged stays out of it.
func (b *Branches) commit(_ context.Context, action core.Commit) error {
	ctx := b.Lifetime
	c, err := b.checkoutOf(ctx, action.Session)
	switch {
	case err != nil:
		return err
	case core.CheckMessage(action.Message) != nil:
		return core.NewMessage("commit.noMessage")
	case isMidway(ctx, c.User):
		return core.NewMessage("commit.midway")
	case c.branch == "":
		return core.NewMessage("commit.detached")
	case len(action.Hunks) == 0:
		return core.NewMessage("commit.nothing")
	}
	defer b.Worktrees.Lock(c.session.Repository)()
	head := c.CommitOf(ctx, "HEAD")
	changed, err := b.survey(ctx, c)
	if err != nil {
		return err
	}
	picks, err := pick(changed, action.Hunks)
	if err != nil {
		return err
	}
	defer b.revised(c.session)
	return c.OwnIndex(ctx, func(own git.User, _ string) error {
		if err := fill(ctx, own, head, picks); err != nil {
			return err
		}
		return c.commitIndex(ctx, own, head, picks, leftOut(changed, picks), action.Message)
	})
}

// A picked file has some of its hunks chosen.
type picked struct {
	*changedFile
	whole   bool
	patches []hunks.Patch
	mode    string
}

// pick finds the hunks with these ids. It fails if one of them has changed since it was listed.
func pick(changed []*changedFile, ids []string) (picks []picked, _ error) {
	left := map[string]bool{}
	for _, id := range ids {
		left[id] = true
	}
	for _, f := range changed {
		p := picked{changedFile: f, mode: f.head.mode}
		count := 0
		for i, hunk := range f.hunks {
			if !left[hunk.ID] {
				continue
			}
			delete(left, hunk.ID)
			count++
			if i < len(f.pieces) {
				p.patches = append(p.patches, f.pieces[i].Patch)
			} else {
				p.mode = f.diskMode
			}
		}
		if p.mode == absentMode {
			p.mode = plainMode
		}
		p.whole = count == len(f.hunks)
		if count > 0 {
			picks = append(picks, p)
		}
	}
	if len(left) > 0 {
		return nil, core.NewMessage("commit.changed")
	}
	return picks, nil
}

// leftOut returns the names of the files that have a hunk which is not picked.
func leftOut(changed []*changedFile, picks []picked) map[string]bool {
	names := map[string]bool{}
	for _, f := range changed {
		names[f.name] = true
	}
	for _, p := range picks {
		names[p.name] = !p.whole
	}
	return names
}

// fill makes an index hold the last commit, with the picked changes.
func fill(ctx context.Context, own git.User, head string, picks []picked) error {
	reset := []string{"read-tree", "--reset", head}
	if head == "" {
		reset = []string{"read-tree", "--empty"}
	}
	if _, err := own.Git(ctx, reset...); err != nil {
		return err
	}
	var whole strings.Builder
	parts := map[string]entry{}
	for _, p := range picks {
		if p.whole {
			whole.WriteString(p.name + "\x00")
			continue
		}
		text := hunks.Apply(p.headText, p.patches)
		object, err := own.Given(text).Git(ctx, "hash-object", "-w", "--stdin", "--path="+p.name)
		if err != nil {
			return err
		}
		parts[p.name] = entry{p.mode, object}
	}
	if _, err := own.Given(whole.String()).
		Git(ctx, "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
		return err
	}
	for _, p := range picks {
		if p.whole && files.StampOf(files.Under(own.Folder, p.name)) != p.stamp {
			return core.NewMessage("commit.changed")
		}
	}
	return setEntries(ctx, own, parts)
}

// commitIndex commits an index of its own. The real index gets the changes first: if Skerry is killed in between, they
// are merely staged. The other way round, the index would hold their reversal, for the user's next commit to take in.
func (c checkout) commitIndex(
	ctx context.Context, own git.User, head string, picks []picked, unpicked map[string]bool, message string,
) error {
	planned, err := own.Git(ctx, "write-tree")
	if err != nil {
		return err
	}
	start := head
	if head == "" {
		start = c.Value(ctx, "hash-object", "-t", "tree", "--stdin")
	}
	undo, err := c.restage(ctx, start, planned, picks)
	if err != nil {
		return err
	}
	if c.CommitOf(ctx, "HEAD") != head { // this commit would take back the one that came between
		err = core.NewMessage("commit.changed")
	} else {
		_, err = own.Given(message).Git(ctx, "commit", "--quiet", "--cleanup=whitespace", "--file=-")
	}
	ctx = context.WithoutCancel(ctx)
	if err == nil {
		err = takeBackIfWidened(ctx, own, head, planned, unpicked)
	}
	if err != nil && c.CommitOf(ctx, "HEAD") == head || errors.Is(err, core.NewMessage("commit.changed")) {
		return errors.Join(err, undo(ctx))
	}
	_, hookErr := c.restage(ctx, planned, "HEAD", picks) // a hook may have changed what was committed
	return errors.Join(err, hookErr)
}

// takeBackIfWidened takes the new commit back if a hook has added the whole of a file with changes that were left out.
// Many hooks format the staged files and then add them again.
func takeBackIfWidened(ctx context.Context, own git.User, head, planned string, unpicked map[string]bool) error {
	made := own.CommitOf(ctx, "HEAD")
	byHook, err := own.Records(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", planned, made)
	widened := slices.DeleteFunc(byHook, func(name string) bool {
		return !unpicked[name] || !own.Succeeds(ctx, "--literal-pathspecs", "diff", "--quiet", made, "--", name)
	})
	if len(widened) == 0 {
		return err
	}
	back := []string{"update-ref", "-m", "take back a commit", "HEAD", head, made}
	if head == "" {
		back = []string{"update-ref", "-d", "HEAD", made}
	}
	if _, err := own.Git(ctx, back...); err != nil {
		return err
	}
	return core.NewMessage("commit.widened", "Files", nameSome(widened))
}

// restage carries the change from one tree to another over to the real index, and returns a way to take that back.
func (c checkout) restage(
	ctx context.Context,
	from, to string,
	picks []picked,
) (undo func(context.Context) error, _ error) {
	differences, err := c.Records(ctx, "diff-tree", "-r", "-z", "--no-renames", from, to)
	before := map[string]entry{}
	after := map[string]entry{}
	undo = func(ctx context.Context) error { return c.putBack(ctx, before, after) }
	if err != nil || len(differences) == 0 {
		return undo, err
	}
	index, err := entriesIn(ctx, c.User)
	if err != nil {
		return nil, err
	}
	for pair := range slices.Chunk(differences, 2) {
		fields := strings.Fields(pair[0][1:])
		name := pair[1]
		was := present(entry{fields[0], fields[2]})
		now := present(entry{fields[1], fields[3]})
		before[name] = index[name]
		after[name] = now
		if staged := index[name]; staged != was && staged != now {
			after[name], err = c.combine(ctx, was, staged, now, diskTextOf(picks, name))
			if err != nil {
				return nil, err
			}
		}
	}
	return undo, setEntries(ctx, c.User, after)
}

// putBack gives the index some entries back, unless somebody has staged those files since.
func (c checkout) putBack(ctx context.Context, before, after map[string]entry) error {
	index, err := entriesIn(ctx, c.User)
	if err != nil {
		return err
	}
	maps.DeleteFunc(before, func(name string, _ entry) bool { return index[name] != after[name] })
	return setEntries(ctx, c.User, before)
}

// combine gives the entry that has both what was staged of a file and what is committed.
func (c checkout) combine(ctx context.Context, was, staged, now entry, disk string) (entry, error) {
	if staged.object == "" || now.object == "" || !strings.HasPrefix(staged.mode, "100") {
		return staged, nil
	}
	var texts [3]string
	for i, e := range []entry{was, staged, now} {
		if e.object != "" {
			var err error
			texts[i], err = c.Run(ctx, "git", "cat-file", "blob", e.object)
			if err != nil {
				return staged, err
			}
		}
	}
	if staged.mode == was.mode {
		staged.mode = now.mode
	}
	if strings.Contains(strings.Join(texts[:], ""), "\x00") {
		return staged, nil
	}
	text := hunks.Restage(texts[0], texts[1], texts[2], disk)
	object, err := c.Given(text).Git(ctx, "hash-object", "-w", "--no-filters", "--stdin")
	return entry{staged.mode, object}, err
}

func diskTextOf(picks []picked, name string) string {
	if at := slices.IndexFunc(picks, func(p picked) bool { return p.name == name }); at >= 0 {
		return picks[at].diskText
	}
	return ""
}

// present gives the zero entry for a file that is absent.
func present(e entry) entry {
	if e.mode == absentMode {
		return entry{}
	}
	return e
}

func entriesIn(ctx context.Context, user git.User) (map[string]entry, error) {
	listed, err := user.Records(ctx, "ls-files", "--stage", "-z")
	entries := make(map[string]entry, len(listed))
	for _, record := range listed {
		about, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(about)
		entries[name] = entry{fields[0], fields[1]}
	}
	return entries, err
}

// setEntries writes entries to an index. The zero entry removes its file.
func setEntries(ctx context.Context, user git.User, entries map[string]entry) error {
	if len(entries) == 0 {
		return nil
	}
	var input strings.Builder
	anyObject := user.Value(ctx, "hash-object", "--stdin") // a removal needs one of the right length
	for name, e := range entries {
		input.WriteString(cmp.Or(e.mode, "0") + " " + cmp.Or(e.object, anyObject) + "\t" + name + "\x00")
	}
	_, err := user.Given(input.String()).Git(ctx, "update-index", "-z", "--index-info")
	return err
}
