// Package handoff carries work from one session to another: to take it over, to review it, or as context.
package handoff

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/handoff/brief"
	"skerry/translations"
)

// Limits on a brief. It goes as one argument, and Windows has 32,767 characters for all of them.
const (
	handOffLimit = 24_000
	reviewLimit  = 28_000
)

const (
	takeOverPrompt = "Take over this work from %s.\nGo on with the task in its record from where it stands, and say first what you find to be left."
	reviewPrompt   = "Review these changes by %s.\nYou can read the project, and change nothing. Look for faults, missed cases and parts of the task that are not done. " +
		"End with your findings, the gravest first, each with its file, its line and a remedy, or say that you have none."
	findingsPrompt = "A review of your changes by %s has these findings.\nMend those that hold, and say why any other does not."
)

// Hub is what a manager needs of the hub.
type Hub interface {
	core.Client
	Report(events ...core.Event) (<-chan core.Decision, error)
	HistoryChanged()
}

// A Launcher starts the session that takes work over or reviews it.
type Launcher interface {
	// Start returns the id of the new session.
	Start(ctx context.Context, launch core.Launch, title string) (string, error)
}

// Deps is what a manager works with.
type Deps struct {
	Hub Hub
	brief.Writer
	Launcher Launcher
	Agents   adapter.Agents
	// Host returns the host as the user's own terminal would see it.
	Host func() adapter.Host
}

// A Manager serves one machine's hand-offs and reviews.
type Manager struct{ Deps }

// New returns a manager.
func New(deps Deps) *Manager { return &Manager{Deps: deps} }

// Handlers returns the actions and queries that this feature serves.
func (m *Manager) Handlers() []core.Handler {
	return []core.Handler{
		core.OnQuery(m.brief),
		core.OnAction(m.handOff),
		core.OnAction(m.returnFindings),
	}
}

func (m *Manager) find(ctx context.Context, id string) (core.Session, brief.Mask, error) {
	session, err := core.Ask(ctx, m.Hub, core.FindSession{Session: id})
	return session, brief.ThoroughMaskFor(ctx, m.Host().Environ, session), err
}

func (m *Manager) brief(ctx context.Context, q core.Brief) (core.Briefing, error) {
	session, mask, err := m.find(ctx, q.Session)
	if err != nil {
		return core.Briefing{}, err
	}
	return m.briefOf(ctx, session, mask, q.Review)
}

func (m *Manager) briefOf(
	ctx context.Context, session core.Session, mask brief.Mask, toReview bool,
) (core.Briefing, error) {
	if toReview {
		return m.Session(ctx, mask, session, brief.OwnChanges, reviewLimit)
	}
	return m.Session(ctx, mask, session, brief.Uncommitted, handOffLimit)
}

func (m *Manager) handOff(ctx context.Context, a core.HandOff) error {
	from, mask, err := m.find(ctx, a.Session)
	if err != nil {
		return err
	}
	agent := m.Agents.Named(a.Agent)
	words := takeOverPrompt
	limit := handOffLimit
	there := core.HandedOff
	back := core.TookOver
	choices := m.Store.Remembered().Choices[a.Agent]
	choices.Model = ""
	choices.Mode = ""
	choices.Arguments = "" // they were for the user's own words
	if a.Review {
		if _, reviews := agent.(adapter.Reviewer); !reviews {
			return core.NewMessage("review.notReadOnly", "Agent", agent.Identity().Label)
		}
		words = reviewPrompt
		limit = reviewLimit
		there = core.ReviewAsked
		back = core.Reviewing
		choices = core.LaunchChoices{Mode: core.ReviewMode, NoRemote: true}
	}
	text := a.Text
	if strings.TrimSpace(text) == "" {
		made, err := m.briefOf(ctx, from, mask, a.Review)
		text = made.Text
		if err != nil {
			return err
		}
	}
	if len(text) <= 2*limit {
		text = mask.Clean(text)
	}
	if len(text) > limit {
		return core.NewMessage("handoff.tooLong", "Size", len(text), "Limit", limit)
	}
	if a.Stop && from.Busy() {
		if err := core.Do(ctx, m.Hub, core.Stop{Session: from.ID}); err != nil {
			return err
		}
	}
	start := core.Launch{
		Ticket:  a.Ticket,
		Agent:   a.Agent,
		Folder:  from.Cwd,
		Task:    brief.Seal(fmt.Sprintf(words, from.Label), text),
		Choices: choices,
	}
	start.From = from.ID
	title := mask.Apply(from.Title)
	at := time.Now() // which is before its first prompt
	if a.Review {
		title = translations.T("review.name", "Title", title)
	}
	id, err := m.Launcher.Start(ctx, start, title)
	if err != nil {
		return err
	}
	return m.relate(at,
		core.Event{Session: from.ID, Relation: core.Relation{Kind: there, Session: id, Label: agent.Identity().Label}},
		core.Event{Session: id, Relation: core.Relation{Kind: back, Session: from.ID, Label: from.Label}, Text: text})
}

func (m *Manager) relate(at time.Time, events ...core.Event) error {
	for _, e := range events {
		e.Kind = e.Relation.Kind
		e.At = at
		if _, err := m.Hub.Report(e); err != nil {
			return err
		}
		if err := m.Store.AmendPast(e.Session, func(past *core.SessionRecord) { past.AddRelation(e.Relation) }); err != nil {
			return err
		}
	}
	m.Hub.HistoryChanged()
	return nil
}

func (m *Manager) returnFindings(ctx context.Context, a core.ReturnFindings) error {
	reviewer, mask, err := m.find(ctx, a.Review)
	if err != nil {
		return err
	}
	reply, current := m.LatestReply(ctx, reviewer)
	switch {
	case reviewer.Relation(core.Reviewing).Session == "":
		return core.NewMessage("review.notOne")
	case reviewer.Busy() || !current:
		return core.NewMessage("review.noFindings")
	}
	author, err := core.Ask(ctx, m.Hub, core.FindSession{Session: reviewer.Relation(core.Reviewing).Session})
	if err == nil && !author.Live() {
		err = core.Do(ctx, m.Hub, core.Resume{Session: author.ID})
	}
	if err == nil {
		err = m.sendFindings(ctx, author.ID, fmt.Sprintf(findingsPrompt, reviewer.Label), mask, reply)
	}
	if err != nil {
		return err
	}
	return m.relate(
		time.Now(),
		core.Event{
			Session:  reviewer.ID,
			Relation: core.Relation{Kind: core.FindingsSent, Session: author.ID, Label: author.Label},
		},
	)
}

// sendFindings also gives the findings as a file, if they are too long for a message.
func (m *Manager) sendFindings(ctx context.Context, author, words string, mask brief.Mask, reply string) error {
	whole := brief.Text(mask, "Findings", reply, 4*len(reply)+core.MaxMessage).Text
	short := brief.Text(mask, "Findings", reply, core.MaxMessage-brief.SealRoom).Text
	if short != whole {
		folder, err := os.MkdirTemp("", "skerry-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(folder)
		path := filepath.Join(folder, "findings.md")
		err = os.WriteFile(path, []byte(brief.Seal(words, whole)), 0o600)
		if err == nil {
			err = core.Do(ctx, m.Hub, core.SendFiles{Session: author, Paths: []string{path}})
		}
		words += " All of them are in the file findings.md, which comes with this."
		if err != nil {
			return err
		}
	}
	return core.Do(ctx, m.Hub, core.SendMessage{Session: author, Text: brief.Seal(words, short)})
}
