package view

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"skerry/core"
	"skerry/ui/present"
)

// A Hit is one that a search has found.
type Hit struct{ Session, Where, Text string }

// An OutboxItem is a message or a file that has not arrived.
type OutboxItem struct {
	ID, Session, Text, State string
	Queued                   bool
}

// An Offer is an agent that can be started.
type Offer struct {
	core.LaunchOption
	Label, NoRemote string
	ModeWords       []string
}

// A Menu is what can be started on a machine.
type Menu struct {
	Agents             []Offer
	Projects, Machines []string
	Machine, Home      string
}

// asks decodes a query, asks it and words its answer.
func asks[Q core.QueryFor[A], A, W any](word func(A) W) func(context.Context, core.Client, []byte) (any, error) {
	return func(ctx context.Context, client core.Client, body []byte) (any, error) {
		var query Q
		if err := json.Unmarshal(body, &query); err != nil {
			return nil, err
		}
		answer, err := core.Ask(ctx, client, query)
		if err != nil {
			return nil, err
		}
		return word(answer), nil
	}
}

func each[A, W any](word func(A) W) func([]A) []W {
	return func(all []A) []W {
		worded := make([]W, len(all))
		for i, one := range all {
			worded[i] = word(one)
		}
		return worded
	}
}

func past(s core.Session) Session { return sessionOf(&core.Snapshot{}, &s, time.Now()) }

func why(message *core.Message) string {
	if message == nil {
		return ""
	}
	return present.Problem(message)
}

// Answer gives the worded answer to one of the queries that the page has.
func Answer(ctx context.Context, client core.Client, name string, body []byte) (any, error) {
	ask, known := map[string]func(context.Context, core.Client, []byte) (any, error){
		"whole-request": asks[core.WholeRequest](cardOf), "find-session": asks[core.FindSession](past), "launched": asks[core.Launched](past), "history": asks[core.History](each(past)),
		"timeline": asks[core.Timeline](pageOf), "entry-body": asks[core.EntryBody](bodyOf),
		"change-set": asks[core.Changed](ChangesOf),
		"file-diff":  asks[core.FileDiff](DiffOf),
		"search": asks[core.Search](each(func(h core.Hit) Hit {
			return Hit{h.Session, present.Join(h.Chip, h.Project, present.Named(h.Title)), present.SafeLine(h.Excerpt)}
		})),
		"parcels": asks[core.OutboxItems](func(all []core.OutboxItem) []OutboxItem {
			return each(func(p core.OutboxItem) OutboxItem {
				return OutboxItem{p.ID, p.Session, present.SafeLine(core.Headline(p.Text)), present.OutboxState(p), p.State == core.Queued}
			})(slices.DeleteFunc(all, func(p core.OutboxItem) bool { return p.State == core.Delivered }))
		}),
		"abilities": asks[core.Abilities](func(not core.DisabledReasons) map[string]string {
			return map[string]string{
				"Send":    why(not.Send),
				"Wake":    why(not.Wake),
				"Stop":    why(not.Stop),
				"Resume":  why(not.Resume),
				"Command": why(not.Command),
			}
		}),
		"launchable": asks[core.Launchable](func(m core.LaunchMenu) Menu {
			return Menu{each(func(o core.LaunchOption) Offer {
				return Offer{o, present.SafeLine(o.Label), why(o.NoRemote), each(present.Mode)(o.Modes)}
			})(m.Agents), m.Projects, m.Machines, m.Machine, m.Home}
		}),
		"brief": asks[core.Brief](func(b core.Briefing) string { return present.Editable(b.Text) }),
	}[name]
	if !known {
		return nil, core.NewMessage("error.unsupported", "Name", name)
	}
	return ask(ctx, core.WithPaging(client), body)
}
