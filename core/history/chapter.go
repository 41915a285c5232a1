package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"skerry/core"
	"skerry/core/changes/git"
	"skerry/core/store"
)

// A source is a transcript, with the session that it is known to belong to, if any.
type source struct {
	agent   core.Agent
	path    string
	session string
}

func (s source) account() string { return core.AccountOf(s.agent, nil, s.path) }

// readOn stores the next chapter of a transcript, and reports whether there is another.
func (h *History) readOn(ctx context.Context, from source) (more bool, err error) {
	h.reading.Lock()
	defer h.reading.Unlock()
	defer func() {
		if cause := recover(); cause != nil {
			more, err = false, fmt.Errorf("panic: %v", cause)
		}
	}()
	info, err := os.Stat(from.path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	reading, err := h.store.Reading(ctx, from.path)
	if err != nil || reading.Size == info.Size() {
		return false, err
	}
	if info.Size() < reading.Bookmark.Offset {
		reading = store.Reading{Path: reading.Path, Session: reading.Session, Through: reading.Through, Rewound: reading.Through}
	}
	chapter, err := from.agent.(core.Historian).ReadOn(from.path, reading.Bookmark)
	if err != nil {
		return false, err
	}
	if reading.Session = cmp.Or(reading.Session, from.session); reading.Session == "" && chapter.Facts.Native != "" {
		reading.Session = h.store.SessionID(from.agent.Identity().Name, chapter.Facts.Native)
	}
	reading.Bookmark, reading.Input, reading.Output = chapter.Next, chapter.Usage.Input, chapter.Usage.Output
	reading.Responses = chapter.Responses
	h.host.MarkLimits(from.agent, from.account(), chapter.Limits)
	if !chapter.More {
		reading.Size = info.Size()
	}
	entries := entriesOf(chapter, &reading)
	tokens, err := h.store.Import(reading, entries, func(record *core.SessionRecord, tokens core.Usage, entries []core.Entry) bool {
		if record.ID == "" && len(entries) == 0 {
			return false
		}
		record.ID, record.Usage = reading.Session, record.Usage.With(usageOf(chapter, tokens))
		describe(record, from, chapter.Facts, entries)
		return true
	})
	if err == nil {
		h.tellHub(reading.Session, chapter, tokens, len(entries) > 0)
	}
	return chapter.More, err
}

// usageOf gives a chapter's usage with the tokens of its whole session.
func usageOf(chapter core.Chapter, tokens core.Usage) core.Usage {
	usage := chapter.Usage
	usage.Input = tokens.Input
	usage.Output = tokens.Output
	return usage
}

func entriesOf(chapter core.Chapter, reading *store.Reading) (entries []core.Entry) {
	for _, e := range chapter.Events {
		if e.Kind == core.Received || reading.Session == "" || !e.At.After(reading.Rewound) {
			continue
		}
		if e.Session = reading.Session; e.At.After(reading.Through) {
			reading.Through = e.At
		}
		entries = append(entries, e.Entry())
	}
	return entries
}

// describe fills in what a session that is not live lacks.
func describe(r *core.SessionRecord, from source, facts core.Facts, entries []core.Entry) {
	if r.Agent == "" {
		identity := from.agent.Identity()
		r.Agent, r.Label, r.Chip, r.Native, r.Transcript = identity.Name, identity.Label, identity.Chip, facts.Native, from.path
		r.Account = from.account()
	}
	if r.Cwd == "" && facts.Cwd != "" {
		r.Cwd = facts.Cwd
		r.Root, _ = git.ProjectAt(facts.Cwd)
		r.Repository = git.RepositoryOf(r.Root)
		r.Project = git.ProjectName(cmp.Or(r.Repository, r.Cwd))
	}
	r.Branch, r.Model = cmp.Or(core.Headline(facts.Branch), r.Branch), cmp.Or(core.Headline(facts.Model), r.Model)
	if !r.Renamed {
		r.Title = cmp.Or(facts.Title, r.Title)
	}
	for _, e := range entries {
		if r.StartedAt.IsZero() || e.At.Before(r.StartedAt) {
			r.StartedAt = e.At
		}
		if e.At.After(r.HeardAt) {
			r.HeardAt, r.ChangedAt = e.At, e.At
		}
		if e.Kind == core.Prompted {
			r.Task = core.Headline(e.Text)
			r.Title = cmp.Or(r.Title, r.Task)
		}
	}
	r.State, r.Phase = core.Ended, core.Ended
}

func (h *History) tellHub(session string, chapter core.Chapter, tokens core.Usage, logged bool) {
	known := h.hub.Session(session) != nil
	if !known && len(chapter.Limits) == 0 {
		return
	}
	now := time.Now()
	events := []core.Event{{
		Kind: core.Measured, Session: session, At: now, Usage: usageOf(chapter, tokens), Limits: chapter.Limits,
		Facts: core.Facts{Title: chapter.Facts.Title, Model: chapter.Facts.Model},
	}}
	for _, e := range chapter.Events {
		switch {
		case !known:
		case e.Kind == core.Received || e.Kind == core.Prompted:
			h.received(session, e.Text, e.At)
		case (e.Kind == core.ToolFinished || e.Kind == core.ToolFailed) && e.Call.Kind == core.CallRun && !e.Unsure:
			events = append(events, core.Event{Kind: core.CommandEnded, Session: session, At: e.At, Call: e.Call, Failed: e.Kind == core.ToolFailed})
		}
	}
	if logged {
		events = append(events, core.Event{Kind: core.Revised, Session: session, At: now})
	}
	_, _ = h.hub.Report(events...) // fails only when Skerry is stopping
}
