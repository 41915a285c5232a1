package view

import (
	"slices"

	"skerry/core"
	"skerry/ui/present"
)

// A Line is a line of a command, a diff or a text. Its parts alternate between plain and risky, plain first.
type Line struct {
	Parts  []string
	Number int32 `json:",omitempty"`
	Kind   present.LineKind
}

func linesOf(all []present.Line) []Line {
	lines := make([]Line, len(all))
	for i, line := range all {
		lines[i] = Line{Parts: splitAtRisks(line), Number: line.Number, Kind: line.Kind}
	}
	return lines
}

// splitAtRisks cuts a line's text wherever it turns from plain to risky, or back. Risks may overlap.
func splitAtRisks(line present.Line) []string {
	if len(line.Marks) == 0 {
		return []string{line.Text}
	}
	var parts []string
	from := 0
	inRisk := false
	for at := range len(line.Text) {
		risky := slices.ContainsFunc(line.Marks, func(mark core.Span) bool { return mark.From <= at && at < mark.To })
		if risky != inRisk {
			parts = append(parts, line.Text[from:at])
			from = at
			inRisk = risky
		}
	}
	return append(parts, line.Text[from:])
}

// A Card is a [present.Card] in the form that the page's scripts read.
type Card struct {
	Wish, Reason, Yes, No string
	Kind                  core.RequestKind
	Lines                 []Line
	Risks, Notes          []string
	Questions             []present.Question
	// Returns says that the request can be handed back to the agent's own prompt.
	Returns     bool
	Allow, Deny Always
}

// Always holds the rules that an answer can save. Words has their scope, and then each one's pattern.
type Always struct {
	Rules []core.Rule
	Words []string
}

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
	card := present.CardOf(r)
	notes := card.Notes
	if card.Folder != "" {
		notes = append([]string{card.Folder}, notes...)
	}
	return Card{
		Wish:      card.Wish,
		Reason:    card.Reason,
		Yes:       card.Yes,
		No:        card.No,
		Kind:      r.Kind,
		Lines:     linesOf(card.Lines),
		Risks:     card.Risks,
		Notes:     notes,
		Questions: card.Questions,
		Returns:   card.CanReturn,
		Allow:     alwaysOf(r.Suggested.Allow),
		Deny:      alwaysOf(r.Suggested.Deny),
	}
}
