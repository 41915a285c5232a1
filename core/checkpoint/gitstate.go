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

// A gitState reads the present state of a set's checkouts, and remembers each answer.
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

// A move is what has taken a checkout away from a place. The zero move means that nothing has.
type move struct {
	gone     bool   // the checkout's folder no longer exists
	switched bool   // the checkout is on another branch
	stashed  bool   // a stash has been made
	command  string // the git command that moved HEAD
}

// checkoutOf returns the innermost of a turn's checkouts that holds a path. The root is empty if none does.
func checkoutOf(t *storage.Turn, path string) (at place) {
	for root, head := range t.Heads {
		if files.Within(path, root) && len(root) > len(at.root) {
			at = place{root: root, head: head}
		}
	}
	return at
}

// compareWithGit marks the items whose checkout git has moved since their turn. Of the set's changes to the index, it
// keeps only the changes that can still be taken back.
func (m *Manager) compareWithGit(ctx context.Context, s *set) error {
	now := gitState{
		ctx:       ctx,
		host:      m.Host,
		heads:     map[string]git.Head{},
		indexes:   map[string]map[string]git.Entry{},
		committed: map[place]map[string]git.Difference{},
		moves:     map[place]move{},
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
	changesNothing := func(i item) bool { return i.before() == i.after() && !i.Staged && i.From == "" }
	s.items = slices.DeleteFunc(s.items, changesNothing)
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

// markMoved marks an item if git has moved its checkout since the turn t, and returns a message that says how.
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
	if m == (move{}) || i.Doubt == core.ChangedByGit || i.changes[0].Ignored {
		return nil
	}
	i.Doubt = core.GitMoved
	switch {
	case m.switched:
		commit := then.head.Commit[:min(len(then.head.Commit), shortCommit)]
		branch := cmp.Or(then.head.Branch, commit)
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
			last := moves[len(moves)-1]
			return move{command: "git " + cmp.Or(last.Command, "checkout")}
		}
	}
	stashed := now.Stash != then.head.Stash && tree.StashedSince(p.ctx, then.head, t.Ended)
	return move{stashed: stashed}
}

// checkIndex keeps only those of an item's staged changes that the index still has, and so can be taken back.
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
		default: // someone has staged the file again, and that stays
		}
	}
	i.staged = left
	return nil
}

// indexAndCommits returns a checkout's index, and what has changed in HEAD since the checkout stood at a place.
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
		if err != nil {
			return nil, nil, nil //nolint:nilerr // the old commit has been pruned, so the index has long moved on
		}
		p.committed[then] = differences
	}
	return p.indexes[then.root], p.committed[then], nil
}
