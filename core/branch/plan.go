package branch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"skerry/core"
	"skerry/core/branch/hunks"
	"skerry/core/checkpoint"
	"skerry/core/git"
	"skerry/core/rules/risk"
	"skerry/platform/files"
)

const (
	maxChangedFiles = 5000
	// A file larger than maxSplit is committed whole or not at all.
	maxSplit = 4 << 20
	// A hunk shows shownLines of its lines, for as long as the plan is smaller than maxShown.
	shownLines = 12
	maxShown   = 512 << 10

	absentMode = "000000"
	plainMode  = "100644"
)

// An entry is a file in a commit or in the index.
type entry struct{ mode, object string }

// A changedFile differs from the last commit.
type changedFile struct {
	name         string
	head, staged entry
	diskMode     string // as git sees it; empty if the file is untracked
	stamp        files.Stamp
	// These are read only for a file that the session may have changed.
	headText, diskText string
	lines              []string // of headText, once they are needed
	// pieces are empty if the file's change is one hunk. Otherwise there is one for each hunk.
	pieces []hunks.Piece
	hunks  []core.Hunk
}

func (f *changedFile) kind() core.ChangeKind {
	switch {
	case f.stamp == files.Stamp{}:
		return core.FileDeleted
	case f.head.mode == absentMode:
		return core.FileCreated
	}
	return core.FileEdited
}

// isNewSecret reports whether a file is one that is never committed unasked.
func (f *changedFile) isNewSecret(root string) bool {
	return f.kind() == core.FileCreated && risk.IsSecret(filepath.Join(root, f.name))
}

func (b *Branches) planCommit(ctx context.Context, q core.PlanCommit) (plan core.CommitPlan, _ error) {
	c, err := b.checkoutOf(ctx, q.Session)
	if err != nil {
		return plan, err
	}
	changed, err := b.survey(ctx, c)
	plan = core.CommitPlan{Branch: c.branch, Message: subjectFor(c.session), Hunks: []core.Hunk{}}
	shown := 0
	for _, f := range changed {
		hidden := core.CallerOf(ctx).Elsewhere() && risk.IsSecret(filepath.Join(c.Folder, f.name))
		for _, hunk := range f.hunks {
			shown += len(hunk.Diff)
			if hidden || shown > maxShown {
				hunk.Diff = ""
			}
			plan.Hunks = append(plan.Hunks, hunk)
		}
	}
	return plan, err
}

// survey returns the files of a checkout that differ from the last commit, each divided among its authors.
func (b *Branches) survey(ctx context.Context, c checkout) ([]*changedFile, error) {
	changed, err := changedFiles(ctx, c.User)
	if err != nil {
		return nil, err
	}
	wanted := map[string]bool{}
	for _, f := range changed {
		wanted[filepath.Join(c.Folder, f.name)] = true
	}
	own, err := b.Checkpoints.RecordOf(ctx, c.session.ID, wanted, false)
	if err != nil {
		return nil, err
	}
	var suspects []*changedFile
	for _, f := range changed {
		path := filepath.Join(c.Folder, f.name)
		if !own.Whole || len(own.Steps[path]) > 0 {
			suspects = append(suspects, f)
		} else {
			delete(wanted, path)
			f.setWhole(core.SomeoneElse)
		}
	}
	if err := readTexts(ctx, c.User, suspects); err != nil {
		return nil, err
	}
	others := b.othersRecords(ctx, c.session, wanted)
	for _, f := range suspects {
		f.divide(c.Folder, own, others)
	}
	return changed, nil
}

// othersRecords returns what the other sessions in a checkout have done to some files.
func (b *Branches) othersRecords(
	ctx context.Context,
	own core.Session,
	wanted map[string]bool,
) (all []checkpoint.Record) {
	for _, other := range b.Hub.Latest().Sessions {
		if other.Root == own.Root && other.ID != own.ID && len(wanted) > 0 {
			record, _ := b.Checkpoints.RecordOf(ctx, other.ID, wanted, true) // without it, more is unsure
			all = append(all, record)
		}
	}
	return all
}

// changedFiles lists what differs on disk from the last commit. It fails in the middle of a merge or the like.
func changedFiles(ctx context.Context, user git.User) (changed []*changedFile, _ error) {
	status, err := user.Records(ctx, "status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all")
	if len(status) > maxChangedFiles {
		return nil, core.NewMessage("changes.tooMany", "N", len(status), "Limit", maxChangedFiles)
	}
	listed := map[string]bool{}
	for _, record := range status {
		f := &changedFile{head: entry{mode: absentMode}, staged: entry{mode: absentMode}}
		switch fields := strings.SplitN(record, " ", 9); fields[0] {
		case "1":
			f.name = fields[8]
			f.head = entry{fields[3], fields[6]}
			f.staged = entry{fields[4], fields[7]}
			f.diskMode = fields[5]
		case "?":
			f.name = record[len("? "):]
		case "u":
			return nil, core.NewMessage("commit.midway")
		default:
			continue
		}
		f.stamp = files.StampOf(filepath.Join(user.Folder, f.name))
		neverWas := f.kind() == core.FileDeleted && f.head.mode == absentMode
		// A file that was taken out of the index is listed twice, and another repository is no file to commit.
		if !listed[f.name] && !neverWas && !strings.HasSuffix(f.name, "/") {
			changed = append(changed, f)
		}
		listed[f.name] = true
	}
	slices.SortFunc(changed, func(a, b *changedFile) int { return strings.Compare(a.name, b.name) })
	return changed, err
}

// readTexts reads files from the disk, and from the last commit in the form that a checkout would give them.
func readTexts(ctx context.Context, user git.User, all []*changedFile) error {
	committed := map[string]entry{}
	for _, f := range all {
		f.diskText = readText(filepath.Join(user.Folder, f.name))
		if f.head.mode != absentMode {
			committed[f.name] = f.head
		}
	}
	if len(committed) == 0 {
		return nil
	}
	return user.OwnIndex(ctx, func(own git.User, folder string) error {
		if err := setEntries(ctx, own, committed); err != nil {
			return err
		}
		var names strings.Builder
		for name := range committed {
			names.WriteString(name + "\x00")
		}
		prefix := filepath.ToSlash(folder) + "/head/"
		_, err := own.Given(names.String()).Git(ctx, "checkout-index", "--prefix="+prefix, "-z", "--stdin")
		for _, f := range all {
			f.headText = readText(prefix + f.name)
		}
		return err
	})
}

// readText gives a link's target, or a file's content. What cannot be read as lines is given as a zero byte.
func readText(path string) string {
	if target, err := os.Readlink(path); err == nil {
		return target
	}
	if !files.Exists(path) {
		return ""
	}
	content, err := files.Read(path, maxSplit+1)
	if err != nil || len(content) > maxSplit {
		return "\x00"
	}
	return string(content)
}

// divide makes a file's hunks.
func (f *changedFile) divide(root string, own checkpoint.Record, others []checkpoint.Record) {
	path := filepath.Join(root, f.name)
	outside := core.SomeoneElse
	if !own.Whole {
		outside = core.UnsureWho
	}
	var steps []hunks.Step
	readable := !strings.Contains(f.headText+f.diskText, "\x00")
	for _, step := range own.Steps[path] {
		author := authorOf(step, own, path)
		steps = append(steps, hunks.Step{Before: step.Before.Content, After: step.After.Content, Author: author})
		readable = readable && step.Before.Known && step.After.Known
	}
	isPlain := f.stamp.IsRegular() && (f.head.mode == absentMode || strings.HasPrefix(f.head.mode, "100"))
	if readable && isPlain {
		claims := hunks.Claims{Own: claimedLines(path, own), Others: claimedLines(path, others...)}
		f.pieces = hunks.Split(f.headText, f.diskText, steps, outside, claims)
	}
	isSecret := f.isNewSecret(root)
	if len(f.pieces) == 0 || isSecret {
		f.pieces = nil
		f.setWhole(f.authorOfWhole(own.Steps[path], steps, isSecret))
		return
	}
	for _, piece := range f.pieces {
		f.hunks = append(f.hunks, f.hunkOf(piece))
	}
	if f.kind() == core.FileEdited && f.diskMode != f.head.mode && f.diskMode != absentMode {
		f.addModeHunk(own, path, outside)
	}
}

// addModeHunk adds a hunk, after those that have pieces, for a file that was made executable or no longer is.
func (f *changedFile) addModeHunk(own checkpoint.Record, path string, author core.Author) {
	for _, step := range own.Steps[path] {
		if step.Before.Mode != step.After.Mode {
			author = authorOf(step, own, path)
		}
	}
	hunk := core.Hunk{Path: displayName(f.name), Kind: core.FileEdited, Author: author}
	hunk.Diff = "-" + f.head.mode + "\n+" + f.diskMode + "\n"
	hunk.ID = core.Digest(f.name, hunk.Diff)[:16]
	f.hunks = append(f.hunks, hunk)
}

func authorOf(step checkpoint.Step, own checkpoint.Record, path string) core.Author {
	switch {
	case step.Doubt == "" || step.Doubt == core.MovedIn:
		return core.ThisSession
	case step.Doubt == core.ChangedByGit:
		return core.SomeoneElse
	case step.Doubt == core.MaybeUser && len(own.Touched) > 0 && !own.Touched[path] && own.Edits[path] == nil:
		return core.SomeoneElse // the session's tools are reported, and none of them ran
	}
	return core.UnsureWho
}

// claimedLines gives the lines of a file that some sessions are known to have written or removed.
func claimedLines(path string, records ...checkpoint.Record) map[string]bool {
	claimed := map[string]bool{}
	for _, record := range records {
		lines := record.Edits[path]
		for _, step := range record.Steps[path] {
			if step.Doubt == "" {
				lines = slices.Concat(lines, strings.Split(core.CountedDiff(step.Before.Content, step.After.Content), "\n"))
			}
		}
		for _, line := range lines {
			claimed[strings.TrimSuffix(line, "\r")] = true
		}
	}
	return claimed
}

// authorOfWhole says who has made a change that cannot be divided.
func (f *changedFile) authorOfWhole(stored []checkpoint.Step, steps []hunks.Step, isSecret bool) core.Author {
	isOthers := func(step hunks.Step) bool { return step.Author == core.SomeoneElse }
	if len(steps) > 0 && !slices.ContainsFunc(steps, func(step hunks.Step) bool { return !isOthers(step) }) {
		return core.SomeoneElse
	}
	// The session's own steps have to lead from the last commit to the disk, without a gap.
	text := f.diskText
	exists := f.kind() != core.FileDeleted
	for i, step := range slices.Backward(stored) {
		follows := step.After.Known && step.After.Content == text && step.After.Exists == exists
		if !follows || steps[i].Author != core.ThisSession || isSecret {
			break
		}
		text = step.Before.Content
		exists = step.Before.Exists
		if step.Before.Known && text == f.headText && exists == (f.head.mode != absentMode) {
			return core.ThisSession
		}
	}
	return core.UnsureWho
}

func (f *changedFile) setWhole(author core.Author) {
	id := core.Digest(f.name, fmt.Sprint(f.stamp))[:16]
	f.hunks = []core.Hunk{{ID: id, Path: displayName(f.name), Kind: f.kind(), Author: author}}
}

func (f *changedFile) hunkOf(piece hunks.Piece) core.Hunk {
	hunk := core.Hunk{Path: displayName(f.name), Kind: f.kind(), Line: piece.Line, Author: piece.Author}
	hunk.Added = len(piece.Lines)
	hunk.Removed = piece.To - piece.From
	hunk.ID = core.Digest(f.name, f.head.object, fmt.Sprint(piece.Patch), strconv.Itoa(f.earlierTwins(piece)))[:16]
	var diff strings.Builder
	show := func(sign string, lines []string) {
		const longest = 200
		for _, line := range lines[:min(len(lines), shownLines/2)] {
			diff.WriteString(sign + core.Clip(displayName(strings.TrimRight(line, "\r\n")), longest) + "\n")
		}
	}
	show("-", f.headLines()[piece.From:piece.To])
	show("+", piece.Lines)
	hunk.Diff = diff.String()
	return hunk
}

func (f *changedFile) headLines() []string {
	if f.lines == nil {
		f.lines = hunks.Lines(f.headText)
	}
	return f.lines
}

// earlierTwins counts the pieces before this one that go to the same place, and so could have the same id.
func (f *changedFile) earlierTwins(piece hunks.Piece) (count int) {
	for at := len(f.hunks) - 1; at >= 0 && f.pieces[at].From == piece.From; at-- {
		count++
	}
	return count
}

func displayName(name string) string { return strings.ToValidUTF8(name, "?") }
