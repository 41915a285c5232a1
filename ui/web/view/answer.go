package view

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"skerry/core"
	"skerry/ui/present"
)

// A Hit is a place in a session that a search has found.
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

// A Menu lists what can be started on a machine.
type Menu struct {
	Agents             []Offer
	Projects, Machines []string
	Machine, Home      string
}

// Answer asks one of the page's queries, whose arguments are the JSON in body.
func Answer(ctx context.Context, client core.Client, name string, body []byte) (any, error) {
	answer := answererFor(name)
	if answer == nil {
		return nil, core.NewMessage("error.unsupported", "Name", name)
	}
	return answer(ctx, core.WithPaging(client), body)
}

// An answerer decodes a query from JSON, asks it, and gives the answer in the form that the page reads.
type answerer func(ctx context.Context, client core.Client, body []byte) (any, error)

// answererFor gives the answerer for one of the page's queries, or nil.
func answererFor(name string) answerer {
	switch name {
	case "whole-request":
		return answerWith[core.WholeRequest](cardOf)
	case "find-session":
		return answerWith[core.FindSession](storedSessionOf)
	case "launched":
		return answerWith[core.Launched](storedSessionOf)
	case "history":
		return answerWith[core.History](each(storedSessionOf))
	case "timeline":
		return answerWith[core.Timeline](pageOf)
	case "entry-body":
		return answerWith[core.EntryBody](bodyOf)
	case "change-set":
		return answerWith[core.ChangedFiles](ChangesOf)
	case "file-diff":
		return answerWith[core.FileDiff](DiffOf)
	case "search":
		return answerWith[core.Search](each(hitOf))
	case "parcels":
		return answerWith[core.OutboxItems](undeliveredOf)
	case "abilities":
		return answerWith[core.Abilities](reasonsOf)
	case "launchable":
		return answerWith[core.LaunchOptions](menuOf)
	case "brief":
		return answerWith[core.Brief](func(brief core.Briefing) string { return present.WithoutMarks(brief.Text) })
	}
	return nil
}

// answerWith makes the answerer for a query of type Q, whose answer goes through convert.
func answerWith[Q core.QueryFor[A], A, V any](convert func(A) V) answerer {
	return func(ctx context.Context, client core.Client, body []byte) (any, error) {
		var query Q
		if err := json.Unmarshal(body, &query); err != nil {
			return nil, err
		}
		answer, err := core.Ask(ctx, client, query)
		if err != nil {
			return nil, err
		}
		return convert(answer), nil
	}
}

// each makes a function that converts every item of a list. Its result is never nil, so it is never null in JSON.
func each[A, V any](convert func(A) V) func([]A) []V {
	return func(items []A) []V {
		converted := make([]V, len(items))
		for i, item := range items {
			converted[i] = convert(item)
		}
		return converted
	}
}

// storedSessionOf converts a session that came as an answer, without a snapshot.
func storedSessionOf(s core.Session) Session { return sessionOf(&core.Snapshot{}, &s, time.Now()) }

// textOf gives a message's text, or "" for nil.
func textOf(message *core.Message) string {
	if message == nil {
		return ""
	}
	return present.Problem(message)
}

func hitOf(hit core.SearchHit) Hit {
	return Hit{
		Session: hit.Session,
		Where:   present.Join(hit.Chip, hit.Project, present.TitleOrUntitled(hit.Title)),
		Text:    present.SafeLine(hit.Excerpt),
	}
}

func undeliveredOf(items []core.OutboxItem) []OutboxItem {
	undelivered := []OutboxItem{}
	for _, item := range items {
		if item.State == core.Delivered {
			continue
		}
		undelivered = append(undelivered, OutboxItem{
			ID:      item.ID,
			Session: item.Session,
			Text:    present.SafeLine(core.FirstLine(item.Text)),
			State:   present.OutboxState(item),
			Queued:  item.State == core.Queued,
		})
	}
	return undelivered
}

func reasonsOf(reasons core.DisabledReasons) map[string]string {
	return map[string]string{
		"Send":    textOf(reasons.Send),
		"Wake":    textOf(reasons.Wake),
		"Stop":    textOf(reasons.Stop),
		"Resume":  textOf(reasons.Resume),
		"Command": textOf(reasons.Command),
	}
}

func menuOf(menu core.LaunchMenu) Menu {
	// The page starts with the first agent chosen.
	if last := menu.AgentAt(menu.LastAgent); last > 0 {
		menu.Agents = slices.Concat(menu.Agents[last:last+1], menu.Agents[:last], menu.Agents[last+1:])
	}
	return Menu{
		Agents:   each(offerOf)(menu.Agents),
		Projects: menu.Projects,
		Machines: menu.Machines,
		Machine:  menu.Machine,
		Home:     menu.Home,
	}
}

func offerOf(option core.LaunchOption) Offer {
	return Offer{
		LaunchOption: option,
		Label:        present.SafeLine(option.Label),
		NoRemote:     textOf(option.NoRemote),
		ModeWords:    each(present.Mode)(option.Modes),
	}
}
