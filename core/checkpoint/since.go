package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/checkpoint/storage"
	"skerry/core/git"
	"skerry/platform/files"
)

// A gitState reads how the checkouts of a set stand now, each thing once.
type gitState struct {
	ctx       context.Context
	host      adapter.Host
	heads     map[string]git.Head
	indexes   map[string]map[string]git.Entry
	committed map[place]map[string]git.Difference
	moves     map[place]move
}

// A place is where a checkout stood at the end of a turn.
type place struct {
	root string
	head git.Head
}

// A move is what has taken a checkout from a place. The zero move is none.
type move struct {
	gone, switched, stashed bool
	command                 string
}

// checkoutOf gives the innermost of a turn's checkouts that holds a path. Its root is empty if none does.
func checkoutOf(t *storage.Turn, path string) (at place) {
	for root, head := range t.Heads {
		if files.Within(path, root) && len(root) > len(at.root) {
			at = place{root: root, head: head}
		}
	}
	return at
}

// compareWithGit marks the files that git has since moved from under a set, and keeps of its changes to the index only
// those that can still be taken back.
func (m *Manager) compareWithGit(ctx context.Context, s *set) error {
	now := gitState{
		ctx: ctx, host: m.Host, heads: map[string]git.Head{}, indexes: map[string]map[string]git.Entry{},
		committed: map[place]map[string]git.Difference{}, moves: map[place]move{},
	}
	for at := range s.items {
		i := &s.items[at]
		for _, number := range i.turns {
			moved := now.markMoved(i, s.turn(number))
			s.Moved = cmp.Or(s.Moved, moved)
		}
		if err := now.checkIndex(i, s); err != nil {
			return err
		}
	}
	s.items = slices.DeleteFunc(
		s.items,
		func(i item) bool { return i.before() == i.after() && !i.Staged && i.From == "" },
	)
	return ctx.Err()
}

func (p *gitState) tree(root string) git.Tree { return git.Tree{Root: root, Host: p.host} }

func (p *gitState) head(root string) git.Head {
	head, known := p.heads[root]
	if !known {
		head = p.tree(root).Head(p.ctx)
		p.heads[root] = head
	}
	return head
}

// markMoved gives what has happened since a turn that changed an item, if that is a reason to leave it.
func (p *gitState) markMoved(i *item, t *storage.Turn) *core.Message {
	then := checkoutOf(t, i.changes[0].Path)
	if then.root == "" {
		return nil
	}
	m, known := p.moves[then]
	if !known {
		m = p.moveFrom(then, t)
		p.moves[then] = m
	}
	if m.gone {
		i.Obstacle = core.NewMessage("changes.folderGone", "Folder", then.root)
		return nil
	}
	if m == (move{}) || i.Doubt == core.FollowedHead || i.changes[0].Ignored {
		return nil
	}
	i.Doubt = core.GitMoved
	switch {
	case m.switched:
		branch := cmp.Or(then.head.Branch, then.head.Commit[:min(len(then.head.Commit), shortCommit)])
		return core.NewMessage("moved.branch", "N", t.Number, "Branch", branch)
	case m.stashed:
		return core.NewMessage("moved.head", "N", t.Number, "Command", "git stash")
	default:
		return core.NewMessage("moved.head", "N", t.Number, "Command", m.command)
	}
}

const shortCommit = 7

func (p *gitState) moveFrom(then place, t *storage.Turn) move {
	if !files.Exists(then.root) {
		return move{gone: true}
	}
	if then.head == (git.Head{}) {
		return move{}
	}
	now := p.head(then.root)
	tree := p.tree(then.root)
	if now.Branch != then.head.Branch {
		return move{switched: true}
	}
	if now.Commit != then.head.Commit {
		if moves, _ := tree.Between(p.ctx, then.head, now); len(moves) > 0 {
			return move{command: "git " + cmp.Or(moves[len(moves)-1].Command, "checkout")}
		}
	}
	return move{stashed: now.Stash != then.head.Stash && tree.StashedSince(p.ctx, then.head, t.Ended)}
}

// checkIndex leaves an item with the changes that would take the index back, from how it is now.
func (p *gitState) checkIndex(i *item, s *set) error {
	var left []storage.Staged
	i.Staged = false
	for _, staged := range i.staged {
		then := checkoutOf(s.turn(staged.Turn), staged.Path)
		if then.root == "" || i.Obstacle != nil {
			continue
		}
		index, committed, err := p.indexAndCommits(then)
		if err != nil {
			return err
		}
		name := files.NameIn(then.root, staged.Path)
		d, wasCommitted := committed[name]
		if wasCommitted {
			staged.Before = d.After
		}
		switch index[name] {
		case staged.Before:
			i.Staged = i.Staged || !wasCommitted
		case staged.After:
			i.Staged = true
			left = append(left, staged)
		default: // someone has staged it anew, which stays
		}
	}
	i.staged = left
	return nil
}

// indexAndCommits gives a checkout's index, and what has changed in HEAD since it stood at a place.
func (p *gitState) indexAndCommits(then place) (map[string]git.Entry, map[string]git.Difference, error) {
	tree := p.tree(then.root)
	if p.indexes[then.root] == nil {
		index, err := tree.Index(p.ctx)
		if err != nil && !errors.Is(err, git.ErrNoRepository) {
			return nil, nil, err
		}
		p.indexes[then.root] = index.Entries()
	}
	if _, known := p.committed[then]; !known {
		differences, err := tree.Differences(p.ctx, then.head.Commit, p.head(then.root).Commit)
		if err != nil { // its commit has been pruned, so the index has long moved on
			return nil, nil, nil //nolint:nilerr // as above
		}
		p.committed[then] = differences
	}
	return p.indexes[then.root], p.committed[then], nil
}
