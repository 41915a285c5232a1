package checkpoint

import (
	"slices"
	"time"

	"skerry/core"
	"skerry/core/checkpoint/storage"
	"skerry/core/git"
	"skerry/platform/files"
)

// A repository is what was last read of a project's. git is asked again only when the files behind it have changed.
type repository struct {
	head       git.Head
	headStamps []files.Stamp

	indexFile  string // as of the last checkpoint
	index      git.Index
	indexKnown bool
	indexStamp *files.Stamp // nil if it was too fresh to go by
	indexAt    time.Time
}

func (p *project) lookAtHead() {
	stampAll := func() (stamps []files.Stamp) {
		for _, path := range p.tree.HeadFiles(p.git.head.Branch) {
			stamps = append(stamps, files.StampOf(path))
		}
		return stamps
	}
	stamps, now := stampAll(), time.Now()
	if slices.Equal(stamps, p.git.headStamps) {
		return
	}
	p.git.head = p.tree.Head(p.manager.Lifetime)
	p.git.headStamps = stamps
	if slices.ContainsFunc(stamps, func(s files.Stamp) bool { return !s.Settled(now) }) {
		p.git.headStamps = nil
	}
}

// lookAtIndex puts what has been staged since the last look down to the turn whose command could have done that.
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
	t := p.open[p.manager.windows.stager(p.tree.Root, last.indexAt, time.Unix(0, stamp.Changed))]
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

// accountForHead tells apart, at the end of a turn, what it did from what came with the commits of others.
func (p *project) accountForHead(t *turn) error {
	ctx := p.manager.Lifetime
	now := p.git.head
	t.Heads[p.tree.Root] = now
	moves, commits := p.tree.Between(ctx, t.head, now)
	moves = append(moves, p.tree.Merged(ctx, t.head, now)...)
	t.Commits = append(t.Commits, commits...)
	if len(t.staged) > 0 {
		committed, err := p.tree.Differences(ctx, t.head.Commit, now.Commit)
		if err != nil {
			return err
		}
		// What has been committed is no longer staged, so it is the new commit that the index would go back to.
		for name, d := range committed {
			if staged, known := t.staged[p.fullPath(name)]; known {
				staged.Before = d.After
				t.staged[staged.Path] = staged
			}
		}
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

// howFollowed says whether a change is all that moves of HEAD did to its file, has other changes in it too,
// or has none of that.
func (p *project) howFollowed(c *change, moves []git.Difference) core.Doubt {
	first := moves[0]
	last := moves[len(moves)-1]
	if p.isCheckout(c.Before, last.After) {
		return "" // HEAD has come to what the file already was
	}
	for i := 1; i < len(moves); i++ {
		if moves[i].Before != moves[i-1].After {
			return core.PartlyFollowed
		}
	}
	if p.isCheckout(c.Before, first.Before) && p.isCheckout(c.After, last.After) {
		return core.FollowedHead
	}
	return core.PartlyFollowed
}

func (p *project) isCheckout(version storage.Version, entry git.Entry) bool {
	if version.Kind == storage.Absent || entry == "" {
		return version.Kind == storage.Absent && entry == ""
	}
	content, err := p.store.Content(p.manager.Lifetime, version)
	return err == nil && entry.Holds(content)
}
