// Package history fills in the log from agents' transcripts, and answers questions about the past.
package history

import (
	"context"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/hub"
	"skerry/core/live"
	"skerry/core/store"
)

// History reads the transcripts of one host.
type History struct {
	hub    *hub.Hub
	store  *store.Store
	agents core.Agents
	host   core.Host
	// received is told of each text that a live session's model was given.
	received func(session, text string, at time.Time)

	resumed chan struct{}
	// newAccount wakes the import. Only the goroutine that follows sessions touches accounts.
	newAccount chan struct{}
	accounts   map[account]bool
}

// New registers the queries about the past.
func New(h *hub.Hub, db *store.Store, agents core.Agents, host core.Host, received func(session, text string, at time.Time)) *History {
	past := &History{
		hub: h, store: db, agents: agents, host: host, received: received,
		resumed: make(chan struct{}, 1), newAccount: make(chan struct{}, 1), accounts: map[account]bool{},
	}
	hub.Answer(h, past.timeline)
	hub.Answer(h, db.EntryBody)
	hub.Answer(h, db.History)
	hub.Answer(h, db.Search)
	hub.Answer(h, past.day)
	hub.Answer(h, past.find)
	hub.Handle(h, past.pause)
	hub.Handle(h, past.rename)
	hub.Handle(h, past.mute)
	return past
}

// timeline first reads a conversation that the import has only skimmed so far.
func (h *History) timeline(ctx context.Context, q core.Timeline) (core.TimelinePage, error) {
	paths, _ := h.store.TranscriptsBehind(ctx, q.Session) // what is there can be shown anyway
	for _, path := range paths {
		if record := h.store.Record(q.Session); record != nil {
			h.readToEnd(ctx, source{agent: h.agents.Named(record.Agent), path: path, session: q.Session})
		}
	}
	return h.store.Timeline(ctx, q)
}

func (h *History) find(ctx context.Context, q core.FindSession) (core.Session, error) {
	found, err := h.store.SessionsFrom(ctx, q.Session)
	matches := map[string]core.Session{}
	for _, s := range append(found, h.hub.Latest().Sessions...) {
		if q.Session != "" && strings.HasPrefix(s.ID, q.Session) {
			matches[s.ID] = s
		}
	}
	if len(matches) > 1 {
		return core.Session{}, core.Say("error.ambiguous", "ID", q.Session)
	}
	for _, s := range matches {
		return s, nil
	}
	if err != nil {
		return core.Session{}, err
	}
	return core.Session{}, core.Say("error.noSession", "ID", q.Session)
}

func (h *History) rename(ctx context.Context, a core.Rename) error {
	title := core.Headline(a.Title)
	if title == "" {
		return core.Say("error.emptyTitle")
	}
	return h.amend(ctx, a.Session,
		func(state *live.State, id string, now time.Time) bool { return state.Rename(id, title, now) },
		func(record *core.SessionRecord) { record.Title, record.Renamed = title, true })
}

func (h *History) mute(ctx context.Context, a core.Mute) error {
	return h.amend(ctx, a.Session,
		func(state *live.State, id string, now time.Time) bool { return state.Mute(id, a.Muted, now) },
		func(record *core.SessionRecord) { record.Muted = a.Muted })
}

// amend changes a session in the hub or, if that no longer has it, in the store.
func (h *History) amend(ctx context.Context, prefix string, inHub func(*live.State, string, time.Time) bool, inStore func(*core.SessionRecord)) error {
	session, err := h.find(ctx, core.FindSession{Session: prefix})
	if err != nil {
		return err
	}
	var found bool
	if err := h.hub.Amend(func(state *live.State, now time.Time) { found = inHub(state, session.ID, now) }); err != nil || found {
		return err
	}
	defer h.hub.Announce(func(s *core.Snapshot) { s.HistoryVersion++ })
	return h.store.AmendPast(session.ID, inStore)
}
