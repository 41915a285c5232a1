package checkpoint

import (
	"slices"
	"time"

	"skerry/core"
	"skerry/core/checkpoint/storage"
	"skerry/core/git"
	"skerry/platform/files"
)

// A repository is what was last read of a project's git repository.
// git is asked again only when the files behind an answer have changed.
type repository struct {
	head       git.Head
	headStamps []files.Stamp // nil if any was too fresh to rely on

	indexFile  string // as of the last checkpoint
	index      git.Index
	indexKnown bool
	indexStamp *files.Stamp // nil if it was too fresh to rely on
	indexAt    time.Time    // when the index was last looked at
}

func (p *project) lookAtHead() {
	var stamps []files.Stamp
	for _, path := range p.tree.HeadFiles(p.git.head.Branch) {
		stamps = append(stamps, files.StampOf(path))
	}
	now := time.Now()
	if slices.Equal(stamps, p.git.headStamps) {
		return
	}
	p.git.head = p.tree.Head(p.manager.Lifetime)
	p.git.headStamps = stamps
	if slices.ContainsFunc(stamps, func(s files.Stamp) bool { return !s.Settled(now) }) {
		p.git.headStamps = nil
	}
}

// lookAtIndex finds what has been staged since the last look, and adds it to the turn whose command could have done so.
func (p *project) lookAtIndex() {
	stamp := files.StampOf(p.git.indexFile)
	now := time.Now()
	last := p.git
	p.git.indexAt = now
	if last.indexStamp != nil && *last.indexStamp == stamp {
		return
	}
	index, err := p.tree.Index(p.manager.Lifetime)
	p.git.index = index
	p.git.indexKnown = err == nil
	p.git.indexStamp = nil
	if err == nil && stamp.Settled(now) {
		p.git.indexStamp = &stamp
	}
	if err != nil || !last.indexKnown || index == last.index {
		return
	}
	session := p.manager.windows.stager(p.tree.Root, last.indexAt, time.Unix(0, stamp.Changed))
	t := p.open[session]
	if t == nil {
		return
	}
	for name, d := range last.index.Differences(index) {
		path := p.fullPath(name)
		if earlier, known := t.staged[path]; known {
			d.Before = earlier.Before
		}
		t.staged[path] = storage.Staged{Path: path, Before: d.Before, After: d.After}
	}
}

// accountForHead runs at the end of a turn. It tells the turn's own changes from changes that came with the commits
// of others.
func (p *project) accountForHead(t *turn) error {
	ctx := p.manager.Lifetime
	now := p.git.head
	t.Heads[p.tree.Root] = now
	moves, commits := p.tree.Between(ctx, t.head, now)
	moves = append(moves, p.tree.Merged(ctx, t.head, now)...)
	t.Commits = append(t.Commits, commits...)
	if err := p.rebaseStaged(t, now); err != nil {
		return err
	}
	incoming := map[*change][]git.Difference{}
	for _, move := range moves {
		differences, err := p.tree.Differences(ctx, move.From, move.To)
		if err != nil {
			return err
		}
		for name, d := range differences {
			if c := t.changes[p.fullPath(name)]; c != nil {
				incoming[c] = append(incoming[c], d)
			}
		}
	}
	for c, differences := range incoming {
		if doubt := p.howFollowed(c, differences); doubt != "" {
			c.byGit = doubt
		}
	}
	return nil
}

// rebaseStaged updates a turn's staged changes for the commits that were made during the turn. What has been
// committed is no longer staged, so a restore would put the index back to the new commit.
func (p *project) rebaseStaged(t *turn, now git.Head) error {
	if len(t.staged) == 0 {
		return nil
	}
	committed, err := p.tree.Differences(p.manager.Lifetime, t.head.Commit, now.Commit)
	if err != nil {
		return err
	}
	for name, d := range committed {
		if staged, known := t.staged[p.fullPath(name)]; known {
			staged.Before = d.After
			t.staged[staged.Path] = staged
		}
	}
	return nil
}

// howFollowed compares a change with what moves of HEAD did to the same file. It returns ChangedByGit if the moves
// explain the whole change, PartlyChangedByGit if they explain a part, and "" if they explain none of it.
func (p *project) howFollowed(c *change, moves []git.Difference) core.Doubt {
	first := moves[0]
	last := moves[len(moves)-1]
	if p.isCheckout(c.Before, last.After) {
		return "" // HEAD has come to what the file already was
	}
	for i := 1; i < len(moves); i++ {
		if moves[i].Before != moves[i-1].After {
			return core.PartlyChangedByGit
		}
	}
	if p.isCheckout(c.Before, first.Before) && p.isCheckout(c.After, last.After) {
		return core.ChangedByGit
	}
	return core.PartlyChangedByGit
}

// isCheckout reports whether a version is what git would check out for an entry.
func (p *project) isCheckout(version storage.Version, entry git.Entry) bool {
	if version.Kind == storage.Absent || entry == "" {
		return version.Kind == storage.Absent && entry == ""
	}
	content, err := p.store.Content(p.manager.Lifetime, version)
	return err == nil && entry.Holds(content)
}
