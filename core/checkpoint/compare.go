package checkpoint

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"skerry/core"
	"skerry/core/checkpoint/storage"
	"skerry/core/git"
	"skerry/platform/files"
)

const (
	maxDiff = 4 << 20
	// An answer with many diffs ends with the diff that takes it past answerBytes.
	answerBytes = 4 << 20
	// countedBytes is how much content one query counts the lines of. The next query counts the rest.
	countedBytes = 16 << 20
	maxCounts    = 10_000
	// As in git, a zero byte within the first binaryProbe bytes makes a file binary.
	binaryProbe = 8000
)

func (m *Manager) fileDiff(ctx context.Context, q core.FileDiff) (core.Comparison, error) {
	comparisons, err := m.fileDiffs(
		ctx,
		core.FileDiffs{Scope: q.Scope, DiffOptions: q.DiffOptions, Files: []string{q.File}},
	)
	if err != nil {
		return core.Comparison{}, err
	}
	return comparisons[0], nil
}

func (m *Manager) fileDiffs(ctx context.Context, q core.FileDiffs) ([]core.Comparison, error) {
	if len(q.Files) == 0 {
		return nil, core.NewMessage("changes.noFile")
	}
	s, err := m.setOf(ctx, q.Scope)
	if err != nil {
		return nil, err
	}
	if q.Git {
		return m.gitDiffs(ctx, s.session.Root, q)
	}
	compareFile, err := m.comparerOf(ctx, &s, q)
	if err != nil {
		return nil, err
	}
	var comparisons []core.Comparison
	size := 0
	for _, id := range q.Files {
		if size >= answerBytes {
			break
		}
		comparison, err := compareFile(id)
		if err != nil {
			return nil, err
		}
		comparisons = append(comparisons, comparison)
		size += len(comparison.Diff) + len(comparison.Text)
	}
	return comparisons, nil
}

// A comparer returns the diff of one of a set's files.
type comparer func(id string) (core.Comparison, error)

func (m *Manager) comparerOf(ctx context.Context, s *set, q core.FileDiffs) (comparer, error) {
	if len(s.Turns) == 0 {
		return m.loggedComparer(ctx, s)
	}
	byID := map[string]*item{}
	listed := make([]*core.ChangedFile, len(s.items))
	for at := range s.items {
		byID[s.items[at].ID] = &s.items[at]
		listed[at] = &s.items[at].ChangedFile
	}
	if q.SinceSeen {
		if err := s.readSeen(ctx, q.Turn != 0); err != nil {
			return nil, err
		}
	}
	elsewhere := core.CallerOf(ctx).Elsewhere()
	if elsewhere {
		if err := m.markIgnored(ctx, s.Root, listed...); err != nil {
			return nil, err
		}
	}
	return func(id string) (core.Comparison, error) {
		i := byID[id]
		if i == nil {
			return core.Comparison{}, core.NewMessage("changes.noFile")
		}
		before := i.before()
		private := i.Ignored
		if i.lastSeen != nil {
			before = i.lastSeen.After
			private = private || i.lastSeen.Ignored
		}
		if elsewhere && (private || isSecret(s.Root, i.Path, i.From)) {
			return privateComparison(), nil
		}
		return compareKept(ctx, s.store, before, i.after(), q.WithText)
	}, nil
}

// privateComparison takes the place of a diff that must not be sent to another device.
func privateComparison() core.Comparison {
	return core.Comparison{Remarks: []*core.Message{core.NewMessage("remark.private")}}
}

// markIgnored marks the files that git ignores at present. Not every checkpoint knows whether git ignored them then.
func (m *Manager) markIgnored(ctx context.Context, root string, changed ...*core.ChangedFile) error {
	names := make([]string, len(changed))
	for i, f := range changed {
		names[i] = f.Path
	}
	tree := git.Tree{Root: files.Resolve(root), Host: m.Host}
	listing, err := listAround(ctx, tree, names)
	if errors.Is(err, git.ErrNoRepository) {
		return nil
	}
	ignored := sweepResult{listed: true, uncovered: map[string]bool{}}
	for _, name := range listing.Ignored {
		ignored.uncovered[displayName(name)] = true
	}
	for _, f := range changed {
		if !filepath.IsAbs(f.Path) && ignored.uncoveredIn(f.Path) != "" {
			f.Ignored = true
		}
	}
	return err
}

// listAround lists enough of a tree to tell whether git ignores the files with these display names.
func listAround(ctx context.Context, tree git.Tree, names []string) (git.Listing, error) {
	for _, name := range names {
		if strings.Contains(name, `\x`) { // the file's real name may not be text, so list the whole tree
			return new(git.Lister).List(ctx, tree)
		}
	}
	return tree.ListAround(ctx, names)
}

func compareKept(
	ctx context.Context, store *storage.Store, before, after storage.Version, withText bool,
) (core.Comparison, error) {
	was, err := store.Content(ctx, before)
	if err != nil {
		return core.Comparison{}, err
	}
	now, err := store.Content(ctx, after)
	return withContext(compare(before, after, was, now), now, withText), err
}

// withContext says how many lines a file has after its change, and adds its text if that is wanted. It leaves both out
// unless the diff is whole and the text is small enough to send.
func withContext(c core.Comparison, now []byte, withText bool) core.Comparison {
	isCut := func(remark *core.Message) bool { return remark.Key == "remark.cut" }
	if c.Diff == "" || len(now) == 0 || len(now) > maxDiff || slices.ContainsFunc(c.Remarks, isCut) {
		return c
	}
	c.Lines = bytes.Count(bytes.TrimSuffix(now, []byte("\n")), []byte("\n")) + 1
	if withText {
		c.Text = string(now)
	}
	return c
}

func compare(before, after storage.Version, was, now []byte) (c core.Comparison) {
	remark := func(message *core.Message) { c.Remarks = append(c.Remarks, message) }
	for _, side := range []storage.Version{before, after} {
		if why := notKept(side); why != nil {
			return core.Comparison{Remarks: []*core.Message{why}}
		}
	}
	if before.Kind == storage.Regular && after.Kind == storage.Regular && before.Mode != after.Mode {
		oldMode := fmt.Sprintf("%o", before.Mode.Perm())
		newMode := fmt.Sprintf("%o", after.Mode.Perm())
		remark(core.NewMessage("remark.mode", "Before", oldMode, "After", newMode))
	}
	if before.Kind == storage.Link || after.Kind == storage.Link {
		remark(core.NewMessage("remark.link"))
	}
	switch {
	case bytes.Equal(was, now):
		if len(c.Remarks) == 0 {
			remark(core.NewMessage("remark.same"))
		}
		return c
	case isBinary(was) || isBinary(now):
		remark(core.NewMessage("remark.binary", "Before", len(was), "After", len(now)))
		return c
	case bytes.Equal(withoutCarriageReturns(was), withoutCarriageReturns(now)):
		remark(core.NewMessage("remark.lineEndings"))
	}
	return withHunks(c, core.CountedDiff(string(was), string(now)))
}

func isBinary(content []byte) bool {
	return bytes.IndexByte(content[:min(len(content), binaryProbe)], 0) >= 0
}

func withoutCarriageReturns(text []byte) []byte {
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}

// withHunks sets the diff of a comparison, cut at the size limit.
func withHunks(c core.Comparison, hunks string) core.Comparison {
	c.Diff = hunks
	if len(c.Diff) > maxDiff {
		lastLineEnd := strings.LastIndexByte(c.Diff[:maxDiff], '\n')
		c.Diff = c.Diff[:lastLineEnd+1]
		c.Remarks = append(c.Remarks, core.NewMessage("remark.cut", "Size", maxDiff>>20))
	}
	return c
}

// lineCounts remembers how many lines differ between two versions.
type lineCounts struct {
	mu    sync.Mutex
	known map[[2]storage.Version][2]int
}

// of returns how many lines were added and removed between two versions. A count that is not remembered takes the
// versions' sizes from budget, and is zero once the budget is used up.
func (c *lineCounts) of(
	ctx context.Context, store *storage.Store, before, after storage.Version, budget *int64,
) (added, removed int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := [2]storage.Version{before, after}
	if count, known := c.known[key]; known || *budget <= 0 {
		return count[0], count[1]
	}
	*budget -= min(before.Size, storage.MaxFile) + min(after.Size, storage.MaxFile)
	comparison, err := compareKept(ctx, store, before, after, false)
	if err != nil {
		return 0, 0
	}
	if c.known == nil || len(c.known) > maxCounts {
		c.known = map[[2]storage.Version][2]int{}
	}
	added, removed = core.FileChange{Diff: comparison.Diff}.Count()
	c.known[key] = [2]int{added, removed}
	return added, removed
}

// recount tells the hub how many lines a session has added and removed in all, including by its commands, and
// how many files its latest turn has changed. It does so in the background.
func (m *Manager) recount(session string) {
	m.jobs.Go(func() {
		s := set{session: core.Session{ID: session}}
		notWhole := func(t core.Turn) bool { return t.State != core.TurnWhole }
		if m.fill(m.Lifetime, &s, core.Scope{}) != nil {
			return
		}
		m.report(core.Event{Kind: core.TimelineRevised, Session: session, At: time.Now(), Counted: s.lastTurnCount()})
		if slices.ContainsFunc(s.Turns, notWhole) {
			return
		}
		total := core.Event{Kind: core.LinesCounted, Session: session, At: time.Now()}
		budget := int64(countedBytes)
		for _, i := range s.items {
			if i.Doubt != core.OtherSession && i.Doubt != core.ChangedByGit && !i.Ignored {
				added, removed := m.counts.of(m.Lifetime, s.store, i.before(), i.after(), &budget)
				total.Added += added
				total.Removed += removed
			}
		}
		m.report(total)
	})
}
