package view

import (
	"context"
	"strings"

	"skerry/core"
	"skerry/ui/present"
	"skerry/ui/present/markdown"
)

// OfRequest names the request that a view is about.
type OfRequest struct{ Request string }

// A Card is a [present.Card], with its call as a listing and its plan as a document.
type Card struct {
	Kind                                         core.RequestKind
	Wish, Reason, Origin, Folder, Yes, No        string
	SessionScope, WhyNoRule, DenyHint, DenyLabel string
	DenyWithWords                                string
	CanReturn, CanAllowMore                      bool
	Listing                                      Listing
	Plan                                         []markdown.Node
	// Undrawn are the plan's lines with words that its document does not show.
	Undrawn      []Line
	Risks, Notes []string
	Modes        []present.Option
	Questions    []present.Question
	// Allow and Deny have every form in which the suggested rules can be saved.
	Allow, Deny []Rules
}

// Rules are what an answer would save.
type Rules struct {
	AllProjects, AnyArguments bool
	Scope                     string
	Patterns                  []Line
	Rules                     []core.Rule
}

func (v *Views) card(ctx context.Context, q OfRequest) (Card, error) {
	snapshot := v.latest()
	at := snapshot.RequestIndex(q.Request)
	if at >= 0 && !snapshot.Requests[at].Outlined {
		return cardOf(snapshot, snapshot.Requests[at]), nil
	}
	whole, err := core.Ask(ctx, v.client, core.WholeRequest{Request: q.Request})
	return cardOf(snapshot, whole), err
}

func cardOf(snapshot *core.Snapshot, r core.Request) Card {
	c := present.CardOf(r)
	card := Card{
		Kind:          r.Kind,
		Wish:          c.Wish,
		Reason:        c.Reason,
		Origin:        c.Origin,
		Folder:        c.Folder,
		Yes:           c.Yes,
		No:            c.No,
		SessionScope:  c.SessionScope,
		WhyNoRule:     c.WhyNoRule,
		DenyHint:      c.DenyHint,
		DenyLabel:     c.DenyLabel,
		DenyWithWords: c.DenyWithWords,
		CanReturn:     c.CanReturn,
		CanAllowMore:  c.CanAllowMore,
		Risks:         c.Risks,
		Notes:         c.Notes,
		Modes:         c.Modes,
		Questions:     c.Questions,
		Allow:         rulesOf(r.Suggested.Allow, r.Suggested.Wider),
		Deny:          rulesOf(r.Suggested.Deny, ""),
	}
	if s := snapshot.Session(r.Session); s != nil {
		card.Folder = present.ShortFolder(r, snapshot.HomeOf(s.Machine))
	}
	switch r.Kind {
	case core.PlanKind:
		card.Plan = markdown.Parse(c.Plan)
		card.Undrawn = textLines(strings.Join(markdown.Undrawn(c.Plan), "\n"))
	case core.Approval:
		card.Listing.Lines = linesOf(c.Lines)
		if len(r.Call.Changes) == 1 && r.Call.Command == "" {
			card.Listing.File = r.Call.Changes[0].Path
		}
	case core.QuestionKind:
	}
	return card
}

func rulesOf(suggested []core.Rule, wider string) (forms []Rules) {
	if len(suggested) == 0 {
		return nil
	}
	patterns := []string{""}
	if wider != "" {
		patterns = append(patterns, wider)
	}
	for _, pattern := range patterns {
		for _, allProjects := range []bool{false, true} {
			rules := present.Widened(suggested, allProjects, pattern)
			form := Rules{AllProjects: allProjects, AnyArguments: pattern != "", Rules: rules}
			form.Scope = present.RuleScope(rules[0])
			for _, rule := range rules {
				form.Patterns = append(form.Patterns, Line{Text: present.Pattern(rule)})
			}
			forms = append(forms, form)
		}
	}
	return forms
}

// Picked is what the user has ticked and typed for a question.
type Picked struct {
	Question present.Question
	Ticked   []int
	Typed    string
}

// answer gives what to send for a question, or "" if the question does not take it.
func (*Views) answer(_ context.Context, q Picked) (string, error) {
	answering := present.Answering{Questions: []present.Question{q.Question}}
	for _, option := range q.Ticked {
		answering.Toggle(option)
	}
	return answering.Answer(q.Typed), nil
}
