package view

import (
	"slices"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
)

// A Line is one of a command, a diff or a text. Its odd parts are risky.
type Line struct {
	Parts  []string
	Number int32 `json:",omitempty"`
	Kind   present.LineKind
}

func linesOf(all []present.Line) []Line {
	lines := make([]Line, len(all))
	for i, line := range all {
		risky := func(at int) bool {
			return slices.ContainsFunc(line.Marks, func(mark core.Span) bool { return mark.From <= at && at < mark.To })
		}
		var parts []string
		from := 0
		for at := range len(line.Text) * min(len(line.Marks), 1) {
			if risky(at) != (len(parts)%2 == 1) {
				parts = append(parts, line.Text[from:at])
				from = at
			}
		}
		lines[i] = Line{Parts: append(parts, line.Text[from:]), Number: line.Number, Kind: line.Kind}
	}
	return lines
}

// A Card is a whole request.
type Card struct {
	Wish, Reason, Yes, No string
	Kind                  core.RequestKind
	Lines                 []Line
	Risks, Notes          []string
	Questions             []Question
	// Returns says that it can go back to the agent's own prompt.
	Returns     bool
	Allow, Deny Always
}

// Always is the rules that an answer can save, and how they read.
type Always struct {
	Rules []core.Rule
	Words []string
}

// A Question has its options' own labels as their values.
type Question struct {
	Text              string
	Options           []Option
	Several, FreeText bool
}

// An Option is one answer.
type Option struct{ Value, Label, Description string }

func alwaysOf(rules []core.Rule) (always Always) {
	always.Rules = rules
	if len(rules) > 0 {
		always.Words = []string{present.RuleScope(rules[0])}
	}
	for _, rule := range rules {
		always.Words = append(always.Words, present.Pattern(rule))
	}
	return always
}

func cardOf(r core.Request) Card {
	c := Card{
		Wish: present.Wish(
			r,
		),
		Reason: present.SafeLine(core.Headline(r.Call.Reason)),
		Yes:    translations.T("card.allow"),
		No:     translations.T("card.deny"),
		Kind:   r.Kind,
		Risks:  present.Risks(r.Risks),
		Lines: linesOf(
			present.CallLines(r.Call, r.Cwd, r.Risks),
		),
		Returns: r.Wait != core.WaitAlone && !r.AfterTurn(),
		Allow:   alwaysOf(r.Suggested.Allow),
		Deny:    alwaysOf(r.Suggested.Deny),
	}
	if r.Kind == core.PlanKind {
		c.Lines = linesOf(present.TextLines(r.Plan, present.ProseLine))
		c.Yes = translations.T("card.approve")
		c.No = translations.T("card.sendBack")
	} else if r.Kind == core.Approval && r.Cwd != "" {
		c.Notes = append(c.Notes, translations.T("card.folder", "Path", present.SafeLine(r.Cwd)))
	}
	if r.Call.ByHand {
		c.Notes = append(c.Notes, translations.T("card.overrides"))
	}
	if r.AsksAgain {
		c.Yes = translations.T("card.letThrough")
		c.Notes = append(c.Notes, translations.T("card.asksAgain"))
	}
	for _, q := range r.Questions {
		question := Question{Text: present.SafeText(q.Text), Several: q.Several, FreeText: q.FreeText}
		for _, option := range q.Options {
			question.Options = append(
				question.Options,
				Option{option.Label, present.SafeLine(option.Label), present.SafeLine(option.Description)},
			)
		}
		c.Questions = append(c.Questions, question)
	}
	return c
}
