// Package view turns snapshots and answers into the JSON that the web app draws. Its texts come from package present,
// so the web app says what the other screens say. The scripts have the same types in types.d.ts, by these field names.
package view

import (
	"fmt"
	"time"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
)

const redrawEvery = 15 * time.Second

// Home is a snapshot, as the page draws it.
type Home struct {
	Machines []Machine
	Inbox    []Item
	Sessions []Session
	Limits   []string
	// History and Parcels are versions, which change with the past sessions and with the outbox.
	History, Parcels int
}

// A Machine is a workstation.
type Machine struct {
	Name, Address, Words, Error string
	State                       core.LinkState
}

// An Item is something in the inbox.
type Item struct {
	ID, Session, Title, Text, Age string
	Kind                          core.ItemKind
	Warning                       bool
	Deadline                      time.Time `json:",omitzero"`
}

// A Session is a row in the list of sessions, and the head of that session's page.
type Session struct {
	ID, Machine, Agent, Chip, Title, Project, Place, Status, Age, Lines string
	State                                                               core.State
	About, Usage, Evidence, Link, Streaming                             string
	Live, Busy, Launched, Muted, Findings                               bool
	Tie, TieWords                                                       string
	// Version changes whenever the session's timeline or files may have.
	Version string
}

// Follow draws each snapshot until the channel closes. It draws the latest again now and then, since ages grow.
func Follow(snapshots <-chan core.Snapshot, draw func(Home)) {
	s, open := <-snapshots
	for open {
		draw(HomeOf(&s, time.Now()))
		select {
		case s, open = <-snapshots:
		case <-time.After(redrawEvery):
		}
	}
}

// HomeOf converts a snapshot for the page.
func HomeOf(s *core.Snapshot, now time.Time) Home {
	home := Home{
		Machines: []Machine{},
		Inbox:    []Item{},
		Sessions: []Session{},
		Limits:   []string{},
		History:  s.HistoryVersion,
		Parcels:  s.OutboxVersion,
	}
	for _, m := range s.Machines {
		home.Machines = append(home.Machines, Machine{
			Name:    m.Name,
			Address: present.SafeLine(m.Address),
			Words:   present.Link(m.Link, now),
			Error:   present.LinkError(m.Link),
			State:   m.State,
		})
	}
	for _, item := range s.Inbox() {
		home.Inbox = append(home.Inbox, itemOf(s, item, now))
	}
	for i := range s.Sessions {
		home.Sessions = append(home.Sessions, sessionOf(s, &s.Sessions[i], now))
	}
	for _, l := range s.Limits {
		if l.Known(now) {
			text := present.Join(l.Label, present.LimitName(l), present.Percent(l.Used), present.LimitReset(l, now))
			home.Limits = append(home.Limits, text)
		}
	}
	return home
}

func itemOf(snapshot *core.Snapshot, item core.InboxItem, now time.Time) Item {
	session := snapshot.Session(item.Session)
	shown := Item{
		ID:      item.ID,
		Session: item.Session,
		Kind:    item.Kind,
		Title:   present.Join(present.Project(session), session.Title),
		Text:    present.Item(snapshot, item),
		Age:     present.Span(now.Sub(item.Since)),
		Warning: item.Warning,
	}
	if at := snapshot.RequestIndex(item.ID); at >= 0 {
		shown.Deadline = snapshot.Requests[at].Deadline
	}
	return shown
}

func sessionOf(snapshot *core.Snapshot, s *core.Session, now time.Time) Session {
	folder := present.PathTail(present.Path(s.Cwd, snapshot.HomeOf(s.Machine)))
	shown := Session{
		ID:        s.ID,
		Machine:   s.Machine,
		Agent:     s.Agent,
		Chip:      present.SafeLine(s.Badge),
		Title:     present.Title(s),
		Project:   present.Project(s),
		Place:     present.Place(s),
		State:     s.DisplayState(),
		Status:    present.Join(present.Status(snapshot, s, now), s.Question),
		Age:       present.Span(now.Sub(s.ChangedAt)),
		Link:      s.Link,
		About:     present.Join(s.Label, s.Model, present.Mode(s.Mode), folder),
		Usage:     present.Join(present.Fill(s.Usage), present.KnownSpending(s.Usage)),
		Streaming: present.SafeText(s.Streaming.Text),
		Live:      s.Live(),
		Busy:      s.Busy(),
		Launched:  s.Hosting.Terminal != "",
		Muted:     s.Muted,
		Findings:  s.Relation(core.Reviewing).Session != "" && !s.Busy() && s.Result != "",
		Version:   fmt.Sprint(s.HeardAt.UnixNano(), s.Revision, s.State, len(snapshot.Requests)),
	}
	if !s.Live() {
		shown.Age = present.When(s.HeardAt, now)
	}
	if s.Added+s.Removed > 0 {
		shown.Lines = translations.T("session.lines", "Added", s.Added, "Removed", s.Removed)
	}
	if s.State == core.Done {
		parts, _ := present.Evidence(s.Evidence)
		shown.Evidence = present.Join(parts...)
	}
	if n := len(s.Relations); n > 0 {
		shown.Tie = s.Relations[n-1].Session
		shown.TieWords = present.Relation(s.Relations[n-1])
	}
	return shown
}
