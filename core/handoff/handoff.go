// Package handoff carries work from one session to another: to take it over, to review it, or as context.
package handoff

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/handoff/brief"
	"skerry/translations"
)

// The most bytes in a brief. A brief is passed as one argument, and Windows allows 32,767 characters for all arguments.
const (
	handOffLimit = 24_000
	reviewLimit  = 28_000
)

// maxInstruction is the most bytes that the user may add to those.
const maxInstruction = 3000

const (
	// These instructions come before a brief. Each takes the name of the agent whose work the brief describes.
	takeOverPrompt = "Take over this work from %s.\n" +
		"Go on with the task in its record from where it stands, and say first what you find to be left."
	reviewPrompt = "Review these changes by %s.\n" +
		"You can read the project, and change nothing. " +
		"Look for faults, missed cases and parts of the task that are not done. " +
		"End with your findings, the gravest first, each with its file, its line and a remedy, " +
		"or say that you have none."
	instructionPrompt = "\n\nThe user adds this instruction:\n"
	findingsPrompt    = "A review of your changes by %s has these findings.\n" +
		"Mend those that hold, and say why any other does not."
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
	// Fork starts a session on a copy of another's conversation, and returns its id.
	Fork(ctx context.Context, from core.Session, ticket string) (string, error)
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
		core.OnAction(m.fork),
		core.OnAction(m.returnFindings),
	}
}

// find returns the session whose id starts with id, and the mask for its texts.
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

// A purpose holds what differs between handing work over and having it reviewed.
type purpose struct {
	prompt string
	limit  int
	// toNew relates the old session to the new one, and toOld relates the new one back.
	toNew, toOld core.EventKind
}

var (
	takingOver = purpose{prompt: takeOverPrompt, limit: handOffLimit, toNew: core.HandedOff, toOld: core.TookOver}
	reviewing  = purpose{prompt: reviewPrompt, limit: reviewLimit, toNew: core.ReviewAsked, toOld: core.Reviewing}
)

// handOff starts a session that takes over another session's work, or reviews it.
func (m *Manager) handOff(ctx context.Context, action core.HandOff) error {
	if err := checkOptions(action, core.CallerOf(ctx)); err != nil {
		return err
	}
	from, mask, err := m.find(ctx, action.Session)
	if err != nil {
		return err
	}
	agent := m.Agents.Named(action.Agent)
	label := agent.Identity().Label
	goal := takingOver
	title := mask.Apply(from.Title)
	if action.Review {
		if _, reviews := agent.(adapter.Reviewer); !reviews {
			return core.NewMessage("review.notReadOnly", "Agent", label)
		}
		goal = reviewing
		title = translations.T("review.name", "Title", title)
	}
	choices := m.choicesFor(action)
	text, err := m.textFor(ctx, action, from, mask, goal.limit)
	if err != nil {
		return err
	}
	if action.Stop && from.Busy() {
		if err := core.Do(ctx, m.Hub, core.Stop{Session: from.ID}); err != nil {
			return err
		}
	}
	prompt := fmt.Sprintf(goal.prompt, from.Label)
	if instruction := strings.TrimSpace(action.Instruction); instruction != "" {
		prompt += instructionPrompt + instruction
	}
	launch := core.Launch{
		Ticket:  action.Ticket,
		Agent:   action.Agent,
		Folder:  from.Cwd,
		Task:    brief.Seal(prompt, text),
		Choices: choices,
		From:    from.ID,
	}
	at := time.Now() // taken first, so that the relation is dated before the new session's first prompt
	id, err := m.Launcher.Start(ctx, launch, title)
	if err != nil {
		return err
	}
	inOld := core.Event{Session: from.ID, Relation: core.Relation{Kind: goal.toNew, Session: id, Label: label}}
	inNew := core.Event{Session: id, Relation: core.Relation{Kind: goal.toOld, Session: from.ID, Label: from.Label}}
	inNew.Text = text
	return m.relate(at, inOld, inNew)
}

func checkOptions(action core.HandOff, caller core.Caller) error {
	switch {
	case len(action.Instruction) > maxInstruction:
		return core.NewMessage("handoff.longInstruction", "Size", len(action.Instruction), "Limit", maxInstruction)
	case action.Review && action.Mode != "":
		return core.NewMessage("switch.review")
	case action.Mode == core.NeverAsksMode && caller.Paired:
		return core.NewMessage("switch.notFromDevice")
	}
	return nil
}

// fork starts a session on a copy of another's conversation, and links the two.
func (m *Manager) fork(ctx context.Context, action core.Fork) error {
	from, err := core.Ask(ctx, m.Hub, core.FindSession{Session: action.Session})
	if err != nil {
		return err
	}
	at := time.Now()
	id, err := m.Launcher.Fork(ctx, from, action.Ticket)
	if err != nil {
		return err
	}
	inOld := core.Event{Session: from.ID, Relation: core.Relation{Kind: core.ForkedTo, Session: id, Label: from.Label}}
	inNew := core.Event{Session: id, Relation: core.Relation{Kind: core.ForkedFrom, Session: from.ID, Label: from.Label}}
	return m.relate(at, inOld, inNew)
}

// choicesFor returns the choices with which to start the new session.
func (m *Manager) choicesFor(action core.HandOff) core.LaunchChoices {
	if action.Review {
		return core.LaunchChoices{Model: action.Model, Mode: core.ReviewMode, NoRemote: true}
	}
	choices := m.Store.LauncherChoices().Choices[action.Agent]
	// The launcher's last model, mode and arguments were chosen for a task that the user wrote.
	choices.Model = action.Model
	choices.Mode = action.Mode
	choices.Arguments = ""
	return choices
}

// textFor returns the cleaned brief to send: the user's own version if the action has one, or else a new one.
func (m *Manager) textFor(
	ctx context.Context, action core.HandOff, from core.Session, mask brief.Mask, limit int,
) (string, error) {
	text := action.Text
	if strings.TrimSpace(text) == "" {
		briefing, err := m.briefOf(ctx, from, mask, action.Review)
		if err != nil {
			return "", err
		}
		text = briefing.Text
	}
	if len(text) <= 2*limit { // a text that is far too long is refused without being cleaned
		text = mask.Clean(text)
	}
	if len(text) > limit {
		return "", core.NewMessage("handoff.tooLong", "Size", len(text), "Limit", limit)
	}
	return text, nil
}

// relate records each event's relation in its session, whether that session is live or past.
func (m *Manager) relate(at time.Time, events ...core.Event) error {
	for _, e := range events {
		e.Kind = e.Relation.Kind
		e.At = at
		if _, err := m.Hub.Report(e); err != nil {
			return err
		}
		addRelation := func(past *core.SessionRecord) { past.AddRelation(e.Relation) }
		if err := m.Store.AmendPast(e.Session, addRelation); err != nil {
			return err
		}
	}
	m.Hub.HistoryChanged()
	return nil
}

// returnFindings sends a reviewer's latest reply to the session that it reviewed, which is resumed if it has ended.
func (m *Manager) returnFindings(ctx context.Context, action core.ReturnFindings) error {
	reviewer, mask, err := m.find(ctx, action.Review)
	if err != nil {
		return err
	}
	reply, current := m.LatestReply(ctx, reviewer)
	authorID := reviewer.Relation(core.Reviewing).Session
	switch {
	case authorID == "":
		return core.NewMessage("review.notOne")
	case reviewer.Busy() || !current:
		return core.NewMessage("review.noFindings")
	}
	// The message's id stands for these findings, so that a second try, from any screen, does not send them again.
	id := core.Digest("findings", reviewer.ID, reply)[:len(core.NewID())]
	items, err := core.Ask(ctx, m.Hub, core.OutboxItems{})
	isOnItsWay := func(item core.OutboxItem) bool { return item.ID == id && item.State != core.Undelivered }
	if err != nil || slices.ContainsFunc(items, isOnItsWay) {
		return err
	}
	_ = core.Do(ctx, m.Hub, core.Withdraw{Item: id, Sent: true}) // there is one only if an earlier try did not arrive
	author, err := core.Ask(ctx, m.Hub, core.FindSession{Session: authorID})
	if err != nil {
		return err
	}
	if !author.Live() {
		if err := core.Do(ctx, m.Hub, core.Resume{Session: author.ID}); err != nil {
			return err
		}
	}
	prompt := fmt.Sprintf(findingsPrompt, reviewer.Label)
	if err := m.sendFindings(ctx, id, author.ID, prompt, mask, reply); err != nil {
		return err
	}
	sent := core.Relation{Kind: core.FindingsSent, Session: author.ID, Label: author.Label}
	return m.relate(time.Now(), core.Event{Session: reviewer.ID, Relation: sent})
}

// sendFindings sends findings as a message. If they are too long for a message, all of them also go in a file.
func (m *Manager) sendFindings(ctx context.Context, id, author, prompt string, mask brief.Mask, reply string) error {
	whole := brief.Text(mask, "Findings", reply, 4*len(reply)+core.MaxMessage).Text
	short := brief.Text(mask, "Findings", reply, core.MaxMessage-brief.SealRoom).Text
	if short != whole {
		folder, err := os.MkdirTemp("", "skerry-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(folder)
		path := filepath.Join(folder, "findings.md")
		if err := os.WriteFile(path, []byte(brief.Seal(prompt, whole)), 0o600); err != nil {
			return err
		}
		if err := core.Do(ctx, m.Hub, core.SendFiles{Session: author, Paths: []string{path}}); err != nil {
			return err
		}
		prompt += " All of them are in the file findings.md, which comes with this."
	}
	return core.Do(ctx, m.Hub, core.SendMessage{ID: id, Session: author, Text: brief.Seal(prompt, short)})
}
