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
	// movesSubmodule says that the file is a submodule, and is at another commit.
	movesSubmodule bool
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
	known, err := b.gatherEvidence(ctx, c, wanted)
	if err != nil {
		return nil, err
	}
	var suspects []*changedFile
	for _, f := range changed {
		path := filepath.Join(c.Folder, f.name)
		switch {
		case f.movesSubmodule: // checkpoints do not cover that
			f.setWhole(core.UnsureWho)
		case len(known.own.Steps[path]) == 0 && known.outsideAuthor(path) == core.SomeoneElse:
			f.setWhole(core.SomeoneElse)
		default:
			suspects = append(suspects, f)
		}
	}
	if err := readTexts(ctx, c.User, suspects); err != nil {
		return nil, err
	}
	known.doubtMoves(c.Folder, suspects)
	for _, f := range suspects {
		f.divide(c.Folder, known)
	}
	return changed, nil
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
			f.movesSubmodule = strings.HasPrefix(fields[2], "SC") || fields[2][0] == 'S' && f.staged != f.head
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
func (f *changedFile) divide(root string, known evidence) {
	path := filepath.Join(root, f.name)
	steps := known.own.Steps[path]
	readable := !strings.Contains(f.headText+f.diskText, "\x00")
	for _, step := range steps {
		readable = readable && step.Before.Known && step.After.Known
	}
	isPlain := f.stamp.IsRegular() && (f.head.mode == absentMode || strings.HasPrefix(f.head.mode, "100"))
	isSecret := f.isNewSecret(root)
	if readable && isPlain && !isSecret {
		f.pieces = known.split(path, f.headText, f.diskText, steps)
	}
	if len(f.pieces) == 0 {
		author := known.authorOfWhole(f, path)
		if isSecret && author == core.ThisSession {
			author = core.UnsureWho
		}
		f.setWhole(author)
		return
	}
	for _, piece := range f.pieces {
		f.hunks = append(f.hunks, f.hunkOf(piece))
	}
	if f.kind() == core.FileEdited && f.diskMode != f.head.mode && f.diskMode != absentMode {
		f.addModeHunk(known, path)
	}
}

// addModeHunk adds a hunk, after those that have pieces, for a file that was made executable or no longer is.
func (f *changedFile) addModeHunk(known evidence, path string) {
	author := known.outsideAuthor(path)
	for _, step := range known.own.Steps[path] {
		if step.Before.Mode != step.After.Mode {
			author = known.authorOf(step, path)
		}
	}
	hunk := core.Hunk{Path: displayName(f.name), Kind: core.FileEdited, Author: author}
	hunk.Diff = "-" + f.head.mode + "\n+" + f.diskMode + "\n"
	hunk.ID = core.Digest(f.name, hunk.Diff)[:16]
	f.hunks = append(f.hunks, hunk)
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
