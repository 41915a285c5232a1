package present

import (
	"strings"

	"skerry/core"
)

// Relation says what passed between a session and another.
func Relation(relation core.Relation) string {
	return t("tie."+string(relation.Kind), "Agent", relation.Label)
}

// SharedCheckout asks whether two agents may share context.
func SharedCheckout(m core.SharedCheckout) string {
	return t("share.meeting", "Earlier", m.Earlier, "Newcomer", m.Newcomer, "Project", m.Project)
}

// WithoutMarks gives a brief without the invisible marks that keep an agent from attaching files.
// The marks are put back when the brief is sent.
func WithoutMarks(brief string) string { return strings.ReplaceAll(brief, "\u200b", "") }

// Node says what a node of the work graph records.
func Node(node core.Node) string {
	switch {
	case node.Relation.Session != "":
		return Relation(node.Relation)
	case node.Kind == core.Prompted:
		return SafeLine(core.FirstLine(node.Text))
	case node.Kind == core.TurnFailed:
		return Entry(core.Entry{Kind: node.Kind, Text: node.Text})
	case node.Warning != nil:
		return Join(Problem(node.Warning), node.Text)
	}
	return Join(t("entry."+string(node.Kind)), node.Text)
}

// ToolUse sums up the tool calls that followed a prompt.
func ToolUse(use core.ToolUse) string {
	if use.Calls == 0 {
		return ""
	}
	parts := []string{t("graph.calls", "Count", use.Calls)}
	if use.Failed > 0 {
		parts = append(parts, t("graph.failed", "N", use.Failed))
	}
	parts = append(parts, strings.Join(use.Files, ", "), strings.Join(use.Commands, "; "))
	return Join(parts...)
}
