package branch

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"skerry/core"
	"skerry/core/git"
	"skerry/platform/files"
)

// clashPause is the least time between two searches for conflicts.
const clashPause = time.Second

// watchForClashes compares a checkout with the other live ones of its repository whenever a turn has ended in it.
func (b *Branches) watchForClashes(ctx context.Context) {
	snapshots, err := b.Hub.WatchStates(ctx)
	if err != nil {
		return
	}
	compared := map[string]time.Time{} // the end of the latest turn that has been looked at, by session
	for snapshot := range snapshots {
		next := map[string]time.Time{}
		for _, group := range neighbours(snapshot.Sessions) {
			var fresh []core.Session
			for _, session := range group {
				next[session.ID] = compared[session.ID]
				if session.State == core.Done && !session.ChangedAt.Equal(compared[session.ID]) {
					next[session.ID] = session.ChangedAt
					fresh = append(fresh, session)
				}
			}
			if len(fresh) > 0 {
				b.findClashes(ctx, fresh, group)
			}
		}
		compared = next
		select {
		case <-ctx.Done():
		case <-time.After(clashPause):
		}
	}
}

// neighbours groups the live sessions of each repository that has some in a worktree.
func neighbours(sessions []core.Session) map[string][]core.Session {
	groups := map[string][]core.Session{}
	for i := range sessions {
		if s := &sessions[i]; s.Live() && s.Repository != s.Root && s.Repository != "" {
			groups[s.Repository] = nil
		}
	}
	for i := range sessions {
		if group, found := groups[sessions[i].Repository]; found && sessions[i].Live() {
			groups[sessions[i].Repository] = append(group, sessions[i])
		}
	}
	maps.DeleteFunc(groups, func(_ string, group []core.Session) bool { return len(group) < 2 })
	return groups
}

// findClashes merges the files of some sessions with those of their neighbours, outside of the repository.
func (b *Branches) findClashes(ctx context.Context, fresh, all []core.Session) {
	// What cannot be compared gives no warning.
	_ = b.Worktrees.User(fresh[0].Root).Scratch(ctx, func(scratch git.User) error {
		states := map[string]string{}
		stateOf := func(root string) string {
			if _, known := states[root]; !known {
				states[root], _ = scratch.In(root).Snapshot(ctx)
			}
			return states[root]
		}
		for _, one := range fresh {
			for _, other := range all {
				group := b.Worktrees.At(one.Root).Group
				areRivals := group != "" && group == b.Worktrees.At(other.Root).Group // only one of them will be merged
				if one.Root == other.Root || areRivals || stateOf(one.Root) == "" || stateOf(other.Root) == "" {
					continue
				}
				if _, conflicts, err := scratch.MergeTree(ctx, stateOf(one.Root), stateOf(other.Root)); err == nil {
					b.noteClash(one, other, conflicts)
				}
			}
		}
		return nil
	})
}

func pairOf(a, b string) [2]string {
	a = files.Resolve(a)
	b = files.Resolve(b)
	return [2]string{min(a, b), max(a, b)}
}

// noteClash keeps the files in which two sessions conflict, and warns if one of them is new.
func (b *Branches) noteClash(one, other core.Session, conflicts []string) {
	pair := pairOf(one.Root, other.Root)
	b.mu.Lock()
	known := b.clashes[pair]
	b.clashes[pair] = conflicts
	maps.DeleteFunc(b.clashes, func(roots [2]string, names []string) bool {
		return len(names) == 0 || !files.Exists(roots[0]) || !files.Exists(roots[1])
	})
	b.mu.Unlock()
	if slices.ContainsFunc(conflicts, func(name string) bool { return !slices.Contains(known, name) }) {
		_, _ = b.Hub.Report(core.Event{Kind: core.Warned, Session: one.ID, At: time.Now(), Warning: clash(other, conflicts)})
		b.revised(other)
	}
}

func clash(other core.Session, conflicts []string) *core.Message {
	return core.NewMessage("merge.clash", "Title", cmp.Or(other.Title, other.Branch), "Files", nameSome(conflicts))
}

// clashesOf says which live sessions a checkout was last seen to conflict with.
func (b *Branches) clashesOf(root string) (messages []*core.Message) {
	b.mu.Lock()
	known := maps.Clone(b.clashes)
	b.mu.Unlock()
	for _, other := range b.Hub.Latest().Sessions {
		if len(known) == 0 {
			break
		}
		pair := pairOf(root, other.Root)
		if other.Live() && len(known[pair]) > 0 {
			messages = append(messages, clash(other, known[pair]))
			delete(known, pair)
		}
	}
	return messages
}
