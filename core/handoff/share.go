package handoff

import (
	"context"
	"fmt"
	"sync"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/handoff/brief"
)

const (
	recentWork = 24 * time.Hour
	// With its seal, a brief of contextLimit bytes is within what any agent takes from a hook,
	// and leaves room for the user's files.
	contextLimit = 5000
	maxPending   = 256
	shareTime    = 500 * time.Millisecond

	sharingPrompt = "%s has recently worked in this checkout.\n" +
		"This is only background: your task is the one that the user gives you."
)

// SharerHub is what a sharer needs of the hub.
type SharerHub interface {
	Session(id string) *core.Session
	Settings() *core.Settings
	SetSharedCheckout(shared core.SharedCheckout)
}

// SharerDeps is what a sharer works with.
type SharerDeps struct {
	Hub SharerHub
	brief.Writer
	// Environ returns the user's variables, whose secrets are masked. It must not wait.
	Environ func() []string
}

// A Sharer tells a new session what another agent has recently done in the same checkout.
type Sharer struct {
	SharerDeps

	mu      sync.Mutex
	pending map[string]bool // new sessions that could still be given context
}

// NewSharer returns a sharer.
func NewSharer(deps SharerDeps) *Sharer {
	return &Sharer{SharerDeps: deps, pending: map[string]bool{}}
}

// Share returns the context for a session that the user has just started, and the event that records it.
// The text is empty if there is nothing to share. A hook is waiting, so Share must be quick.
func (s *Sharer) Share(agent adapter.Agent, e core.Event) (text string, briefed core.Event) {
	_, receives := agent.(adapter.MessageReceiver)
	startsOrPrompts := e.Kind == core.SessionStarted || e.Kind == core.Prompted
	if !receives || !startsOrPrompts {
		return "", core.Event{}
	}
	settings := s.Hub.Settings()
	known := s.Hub.Session(e.Session)
	facts := e.Facts
	if known != nil {
		facts = known.With(facts)
	}
	if selective, ok := agent.(adapter.SelectiveReceiver); ok && !selective.Listens(core.Session{Facts: facts}) {
		return "", core.Event{}
	}
	isNew := known == nil && e.Earlier == nil && !e.Continued && facts.Hosting.Terminal == ""

	s.mu.Lock()
	defer s.mu.Unlock()
	due := isNew || s.pending[e.Session]
	delete(s.pending, e.Session)
	declined := settings.ShareAsked && !settings.ShareContext
	if !due || facts.Root == "" || declined {
		return "", core.Event{}
	}
	ctx, cancel := context.WithTimeout(context.Background(), shareTime)
	defer cancel()
	other, found := s.otherWorker(ctx, facts, e.At)
	if !found {
		return "", core.Event{}
	}
	if canCarryContext(agent, e) && settings.ShareContext {
		return s.contextFrom(ctx, other, e)
	}
	s.postpone(e.Session)
	if isNew && !settings.ShareAsked {
		s.Hub.SetSharedCheckout(core.SharedCheckout{Project: other.Project, Earlier: other.Label, Newcomer: facts.Label})
	}
	return "", core.Event{}
}

// canCarryContext reports whether the reply to the hook for a start or a prompt can add context.
func canCarryContext(agent adapter.Agent, e core.Event) bool {
	if e.Kind == core.Prompted {
		return e.Text != ""
	}
	_, greets := agent.(adapter.StartContextReceiver)
	return greets
}

// otherWorker finds a session of another agent that has recently worked in the same checkout.
func (s *Sharer) otherWorker(ctx context.Context, facts core.Facts, now time.Time) (core.Session, bool) {
	// If the store fails, the new session simply starts without context.
	others, _ := s.Store.OthersIn(ctx, facts.Root, facts.Agent, now.Add(-recentWork))
	for _, other := range others {
		if other.Task != "" || other.Title != "" {
			return other, true
		}
	}
	return core.Session{}, false
}

// postpone makes a session's next start or prompt try again. The caller holds the lock.
func (s *Sharer) postpone(session string) {
	if len(s.pending) >= maxPending {
		clear(s.pending)
	}
	s.pending[session] = true
}

// contextFrom returns the sealed brief of the other session, and the event that records it for the session of e.
func (s *Sharer) contextFrom(ctx context.Context, other core.Session, e core.Event) (string, core.Event) {
	mask := brief.MaskFor(s.Environ(), other)
	briefing, err := s.Session(ctx, mask, other, brief.LogOnly, contextLimit)
	if err != nil {
		return "", core.Event{}
	}
	briefed := core.Event{
		Kind:     core.Briefed,
		Session:  e.Session,
		At:       e.At,
		Text:     briefing.Text,
		Relation: core.Relation{Kind: core.Briefed, Session: other.ID, Label: other.Label},
	}
	return brief.Seal(fmt.Sprintf(sharingPrompt, other.Label), briefing.Text), briefed
}
