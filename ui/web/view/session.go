package view

import (
	"context"
	"time"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/present/compose"
	"skerry/ui/present/markdown"
	"skerry/ui/present/triage"
)

// liveOutput is how many of its last lines a running command shows.
const liveOutput = 8

// OfSession names the session that a view is about.
type OfSession struct{ Session string }

// A Session is a session's page, apart from what its tabs show.
type Session struct {
	triage.Header
	// Known is false until a session that has ended has been fetched.
	Known           bool
	ID, Chip, Label string
	Machine         string
	State           core.State
	Live, Busy      bool
	Ways            []Choice
	// FirstWay is the one to show unless the user has chosen.
	FirstWay string
	// NeedsTerminal says that the agent asks something that only its terminal shows.
	NeedsTerminal bool
	Button        *MenuItem `json:",omitempty"`
	// Menu has groups of items.
	Menu  [][]MenuItem
	Facts []triage.Fact
	// Related is the session that this one's work last came from or went to.
	Related *Choice `json:",omitempty"`
	// MarkRead is set while the session has something that the user has not seen.
	MarkRead *Call `json:",omitempty"`
	// Arriving is a reply that is still being written, and Output the end of a running command's output.
	Arriving []markdown.Node
	Output   []Line
	Composer Composer
	// Version changes whenever the timeline or the files may have.
	Version string
}

// A Composer is a session's message field, with what is on its way to the session.
type Composer struct {
	Placeholder string
	// Obstacle says why a message cannot be sent, or will not wake the session.
	Obstacle     string
	Open, Steers bool
	Pending      []Pending
	// Accepted has the ids of the messages that the workstation has, whether or not they have been delivered.
	Accepted []string
}

// A Pending is a message or a file that has not arrived.
type Pending struct {
	ID, Name, Status, Text, RemoveLabel string
	State                               core.State
	IsFile, CanEdit, CanCopy            bool
	SendNow                             *Call `json:",omitempty"`
	Remove                              Call
}

// find gives a session from the snapshot or, once it has been fetched, from the past. Until then it gives nil.
func (v *Views) find(id string) (*core.Snapshot, *core.Session, error) {
	snapshot := v.latest()
	if s := snapshot.Session(id); s != nil {
		return snapshot, s, nil
	}
	var past core.Session
	if found, err := v.recall(core.FindSession{Session: id}, &past, snapshot.PastVersion()); !found {
		return snapshot, nil, err
	}
	return snapshot, &past, nil
}

// await is [Views.find] for a view that cannot do without the session.
func (v *Views) await(ctx context.Context, id string) (*core.Session, error) {
	if _, s, _ := v.find(id); s != nil {
		return s, nil
	}
	past, err := core.Ask(ctx, v.client, core.FindSession{Session: id})
	return &past, err
}

func (v *Views) reasons(snapshot *core.Snapshot, s *core.Session) (not core.DisabledReasons) {
	// Until the reasons have come everything is offered, and says why if it fails.
	_, _ = v.recall(
		core.Abilities{Session: s.ID},
		&not,
		s.State,
		s.Runner,
		snapshot.HistoryVersion,
		snapshot.OutboxVersion,
	)
	return not
}

func (v *Views) session(_ context.Context, q OfSession) (Session, error) {
	snapshot, s, err := v.find(q.Session)
	if s == nil {
		return Session{}, err
	}
	now := time.Now()
	not := v.reasons(snapshot, s)
	page := Session{
		Header:        triage.HeaderOf(snapshot, s, not, now),
		Known:         true,
		FirstWay:      triage.FirstWay(s),
		ID:            s.ID,
		Chip:          present.SafeLine(s.Badge),
		Label:         present.SafeLine(s.Label),
		Machine:       s.Machine,
		State:         s.DisplayState(),
		Live:          s.Live(),
		Busy:          s.Busy(),
		NeedsTerminal: triage.NeedsTerminal(snapshot, s),
		Menu:          menuOf(snapshot, s, not, now),
		Facts:         triage.Facts(snapshot, s),
		Composer:      v.composer(snapshot, s, not),
		Version:       versionOf(snapshot, s),
	}
	page.Place = placeOf(snapshot, page.Place, s)
	for _, way := range triage.Ways(s, not, true) {
		page.Ways = append(page.Ways, Choice{Value: way, Label: translations.T("way." + way)})
	}
	if page.Main != "" {
		button := itemOf(page.Main, s)
		page.Button = &button
	}
	if len(s.Relations) > 0 {
		latest := s.Relations[len(s.Relations)-1]
		page.Related = &Choice{Value: latest.Session, Label: present.Relation(latest)}
	}
	if s.Unread() && !s.Snoozed() {
		page.MarkRead = callOf(core.Triage{Session: s.ID, Change: core.MarkRead})
	}
	if s.Streaming.Call == "" {
		page.Arriving = markdown.Parse(s.Streaming.Text)
	} else {
		lines := textLines(s.Streaming.Text)
		page.Output = lines[max(len(lines)-liveOutput, 0):]
	}
	return page, nil
}

func (v *Views) composer(snapshot *core.Snapshot, s *core.Session, not core.DisabledReasons) Composer {
	purpose := compose.ForMessage(s, not, nil, "")
	c := Composer{Placeholder: purpose.Placeholder, Open: purpose.Open, Steers: purpose.Steers}
	if s.Busy() {
		c.Placeholder = translations.T("web.queue") // the window's is too long for a phone
	}
	if !purpose.Open || s.Live() && !purpose.OnlyKeys { // any other hint names keys
		c.Obstacle = purpose.Hint
	}
	var items []core.OutboxItem
	_, _ = v.recall(core.OutboxItems{}, &items, snapshot.OutboxVersion) // the top line says if the link is down
	for _, item := range items {
		if item.Session != s.ID {
			continue
		}
		c.Accepted = append(c.Accepted, item.ID)
		if item.State != core.Delivered {
			c.Pending = append(c.Pending, pendingOf(item))
		}
	}
	return c
}

func pendingOf(item core.OutboxItem) Pending {
	p := compose.PendingOf(item)
	return Pending{
		ID:          item.ID,
		Name:        p.Name,
		Status:      p.Status,
		Text:        item.Text,
		RemoveLabel: p.RemoveLabel,
		State:       p.State,
		IsFile:      item.Kind != core.OutboxMessage,
		CanEdit:     p.CanEdit,
		CanCopy:     p.CanCopy,
		SendNow:     callOf(p.SendNow),
		Remove:      *callOf(p.Remove),
	}
}

// Typing is the message field's text before and after the caret.
type Typing struct{ Session, Before, After string }

// A Suggestion completes what is being typed. Picking it sends Run if that is set, and otherwise makes Before the text
// before the caret.
type Suggestion struct {
	Label, Detail, Tag, Before string
	Run                        *Call `json:",omitempty"`
}

func (v *Views) suggestions(ctx context.Context, q Typing) (all []Suggestion, _ error) {
	snapshot, s, err := v.find(q.Session)
	if s == nil {
		return nil, err
	}
	typed := core.Typed{Text: q.Before, Caret: len([]rune(q.Before))}
	var found []compose.Suggestion
	from := 0
	if word, at, isMention := compose.Mention(typed); isMention {
		var paths []string
		paths, err = core.Ask(ctx, v.client, core.ProjectFiles{Session: s.ID, Typed: word})
		found = compose.Files(paths)
		from = at
	} else if line := q.Before + q.After; compose.BeginsCommand(line) {
		var commands []core.AgentCommand
		_, err = v.recall(core.AgentCommands{Session: s.ID}, &commands, s.State)
		found = compose.Commands(s.ID, commands, line, v.reasons(snapshot, s).Command == nil)
	}
	for _, one := range found {
		all = append(all, Suggestion{
			Label:  one.Label,
			Detail: one.Detail,
			Tag:    one.Tag,
			Before: compose.Replace(typed, from, one.Text).Text,
			Run:    callOf(one.Action),
		})
	}
	return all, err
}

func (v *Views) recordings(ctx context.Context, q OfSession) (all []Choice, _ error) {
	recordings, err := core.Ask(ctx, v.client, core.Recordings{Session: q.Session})
	for _, r := range recordings {
		all = append(all, Choice{Value: r.Name, Label: present.Join(present.Moment(r.At), present.Size(r.Size))})
	}
	return all, err
}

func (v *Views) recordingPart(ctx context.Context, q core.RecordingPart) ([]byte, error) {
	return core.Ask(ctx, v.client, q)
}
