package handoff

import (
	"context"
	"fmt"
	"slices"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/handoff/brief"
)

const (
	recent = 24 * time.Hour
	// With its seal, this is within what any agent takes from a hook, and leaves room for the user's files.
	contextLimit = 5000
	maxUnasked   = 256
	shareTime    = 500 * time.Millisecond

	sharing = "%s has recently worked in this checkout.\nThis is only background: your task is the one that the user gives you."
)

// Share gives the context for a session that the user has just started, and the event that tells of it. A hook is waiting.
func (c *Manager) Share(agent adapter.Agent, e core.Event) (text string, briefed core.Event) {
	_, listens := agent.(adapter.MessageReceiver)
	_, greets := agent.(adapter.StartContextReceiver)
	takes := e.Kind == core.Prompted && e.Text != "" || e.Kind == core.SessionStarted && greets
	if !listens || e.Kind != core.SessionStarted && e.Kind != core.Prompted {
		return "", briefed
	}
	settings := c.Hub.Settings()
	known := c.Hub.Session(e.Session)
	facts := e.Facts
	if known != nil {
		facts = known.With(facts)
	}
	if part, some := agent.(adapter.SelectiveReceiver); some && !part.Listens(core.Session{Facts: facts}) {
		return "", briefed
	}
	isNew := known == nil && e.Earlier == nil && !e.Continued && facts.Hosting.Terminal == ""
	c.mu.Lock()
	defer c.mu.Unlock()
	due := isNew || c.unasked[e.Session]
	if delete(c.unasked, e.Session); !due || facts.Root == "" || settings.ShareAsked && !settings.ShareContext {
		return "", briefed
	}
	ctx, cancel := context.WithTimeout(context.Background(), shareTime)
	defer cancel()
	others, _ := c.Store.OthersIn(ctx, facts.Root, facts.Agent, e.At.Add(-recent)) // it then starts as it would alone
	at := slices.IndexFunc(others, func(s core.Session) bool { return s.Task != "" || s.Title != "" })
	if at < 0 {
		return "", briefed
	}
	other := others[at]
	if !takes || !settings.ShareContext {
		if len(c.unasked) >= maxUnasked {
			clear(c.unasked)
		}
		if c.unasked[e.Session] = true; isNew && !settings.ShareAsked {
			c.Hub.Announce(func(s *core.Snapshot) {
				s.SharedCheckout = core.SharedCheckout{Project: other.Project, Earlier: other.Label, Newcomer: facts.Label}
			})
		}
		return "", briefed
	}
	made, err := c.Session(ctx, brief.MaskFor(c.Launcher.KnownEnviron(), other), other, brief.LogOnly, contextLimit)
	if err != nil {
		return "", briefed
	}
	tie := core.Relation{Kind: core.Briefed, Session: other.ID, Label: other.Label}
	return brief.Seal(fmt.Sprintf(sharing, other.Label), made.Text), core.Event{Kind: core.Briefed, Session: e.Session, At: e.At, Text: made.Text, Relation: tie}
}
