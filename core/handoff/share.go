package handoff

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/handoff/brief"
)

const (
	recentWork = 24 * time.Hour
	// With its seal, this is within what any agent takes from a hook, and leaves room for the user's files.
	contextLimit = 5000
	maxPending   = 256
	shareTime    = 500 * time.Millisecond

	sharingPrompt = "%s has recently worked in this checkout.\nThis is only background: your task is the one that the user gives you."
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
	pending map[string]bool // new sessions that have not been given context
}

// NewSharer returns a sharer.
func NewSharer(deps SharerDeps) *Sharer {
	return &Sharer{SharerDeps: deps, pending: map[string]bool{}}
}

// Share gives the context for a session that the user has just started, and the event that tells of it. A hook is waiting.
func (s *Sharer) Share(agent adapter.Agent, e core.Event) (text string, briefed core.Event) {
	_, listens := agent.(adapter.MessageReceiver)
	_, greets := agent.(adapter.StartContextReceiver)
	takes := e.Kind == core.Prompted && e.Text != "" || e.Kind == core.SessionStarted && greets
	if !listens || e.Kind != core.SessionStarted && e.Kind != core.Prompted {
		return "", briefed
	}
	settings := s.Hub.Settings()
	known := s.Hub.Session(e.Session)
	facts := e.Facts
	if known != nil {
		facts = known.With(facts)
	}
	if part, some := agent.(adapter.SelectiveReceiver); some && !part.Listens(core.Session{Facts: facts}) {
		return "", briefed
	}
	isNew := known == nil && e.Earlier == nil && !e.Continued && facts.Hosting.Terminal == ""
	s.mu.Lock()
	defer s.mu.Unlock()
	due := isNew || s.pending[e.Session]
	delete(s.pending, e.Session)
	if !due || facts.Root == "" || settings.ShareAsked && !settings.ShareContext {
		return "", briefed
	}
	ctx, cancel := context.WithTimeout(context.Background(), shareTime)
	defer cancel()
	others, _ := s.Store.OthersIn(ctx, facts.Root, facts.Agent, e.At.Add(-recentWork)) // it then starts as it would alone
	at := slices.IndexFunc(others, func(session core.Session) bool { return session.Task != "" || session.Title != "" })
	if at < 0 {
		return "", briefed
	}
	other := others[at]
	if !takes || !settings.ShareContext {
		if len(s.pending) >= maxPending {
			clear(s.pending)
		}
		s.pending[e.Session] = true
		if isNew && !settings.ShareAsked {
			s.Hub.SetSharedCheckout(core.SharedCheckout{Project: other.Project, Earlier: other.Label, Newcomer: facts.Label})
		}
		return "", briefed
	}
	made, err := s.Session(ctx, brief.MaskFor(s.Environ(), other), other, brief.LogOnly, contextLimit)
	if err != nil {
		return "", briefed
	}
	tie := core.Relation{Kind: core.Briefed, Session: other.ID, Label: other.Label}
	return brief.Seal(
			fmt.Sprintf(sharingPrompt, other.Label),
			made.Text,
		), core.Event{
			Kind:     core.Briefed,
			Session:  e.Session,
			At:       e.At,
			Text:     made.Text,
			Relation: tie,
		}
}
