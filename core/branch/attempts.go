package branch

import (
	"context"
	"time"

	"skerry/core"
	"skerry/core/store"
	"skerry/platform/files"
)

const (
	// An attempt comes with the diffs of its first comparedFiles, as far as they fit in maxCompared bytes.
	comparedFiles = 50
	maxCompared   = 64 << 10
)

func (b *Branches) compareAttempts(ctx context.Context, q core.CompareAttempts) ([]core.Attempt, error) {
	session, err := b.find(ctx, q.Session)
	if err != nil {
		return nil, err
	}
	attempts := []core.Attempt{}
	for _, record := range b.Worktrees.Group(session.Hosting.Worktree.Group) {
		own, err := b.find(ctx, record.Session)
		if err != nil { // it has been erased from History
			continue
		}
		attempt := core.Attempt{Session: own, Discarded: record.Discarded != "" && !files.Exists(record.Path)}
		if !q.Brief {
			b.measure(ctx, record, &attempt)
		}
		attempts = append(attempts, attempt)
	}
	return attempts, ctx.Err()
}

// measure fills in what an attempt has changed, how its check went, and how long it took.
// It leaves out what cannot be read, so that the other attempts can still be compared.
func (b *Branches) measure(ctx context.Context, record store.WorktreeRecord, attempt *core.Attempt) {
	session := attempt.Session
	attempt.Took = b.timeInTurns(ctx, session)
	if check := b.Worktrees.Jobs(record.Path).ByKey[core.CheckCommand]; check.Began.After(session.Evidence.EditedAt) {
		attempt.Check = check.State
	}
	scope := core.Scope{Session: session.ID, Git: true, Branch: true}
	set, _ := core.Ask(ctx, b.Hub, core.ChangedFiles{Scope: scope})
	attempt.Files = set.Files
	var ids []string
	for _, f := range set.Files[:min(len(set.Files), comparedFiles)] {
		ids = append(ids, f.ID)
	}
	comparisons, _ := core.AskDiffs(ctx, b.Hub, scope, ids)
	room := maxCompared
	for _, comparison := range comparisons {
		if len(comparison.Diff) > room {
			comparison.Diff = ""
		}
		room -= len(comparison.Diff)
		attempt.Diffs = append(attempt.Diffs, comparison.Diff)
	}
}

// timeInTurns adds up how long a session has worked, without its waits for a person.
func (b *Branches) timeInTurns(ctx context.Context, session core.Session) (total time.Duration) {
	var began time.Time
	_ = b.Store.EachEntry(ctx, session.ID, time.Time{}, func(e core.Entry) bool {
		switch {
		case e.Subagent != "":
		case e.Kind == core.Prompted && began.IsZero():
			began = e.At
		case began.IsZero():
		case e.Kind == core.Waited:
			total -= e.Took
		case e.Kind == core.TurnDone || e.Kind == core.TurnFailed || e.Kind == core.Interrupted:
			total += e.At.Sub(began)
			began = time.Time{}
		}
		return true
	})
	if !began.IsZero() {
		total += session.HeardAt.Sub(began)
	}
	return max(total, 0)
}
