package present

import (
	"strings"

	"skerry/core"
)

// Relation says what passed between a session and another.
func Relation(tie core.Relation) string { return Join(t("tie."+string(tie.Kind), "Agent", tie.Label)) }

// SharedCheckout asks whether two agents may share context.
func SharedCheckout(m core.SharedCheckout) string {
	return Join(t("share.meeting", "Earlier", m.Earlier, "Newcomer", m.Newcomer, "Project", m.Project))
}

// Editable gives a brief without the invisible marks that keep an agent from attaching files. They come back when it is sent.
func Editable(brief string) string { return strings.ReplaceAll(brief, "\u200b", "") }

// Node says what a node of the work graph records.
func Node(node core.Node) string {
	switch {
	case node.Relation.Session != "":
		return Relation(node.Relation)
	case node.Kind == core.Prompted:
		return SafeLine(core.Headline(node.Text))
	case node.Warning != nil:
		return Join(Problem(node.Warning), node.Text)
	}
	return Join(t("entry."+string(node.Kind)), node.Text)
}

// ToolUse sums up a prompt's calls.
func ToolUse(use core.ToolUse) string {
	if use.Calls == 0 {
		return ""
	}
	parts := []string{t("graph.calls", "Count", use.Calls)}
	if use.Failed > 0 {
		parts = append(parts, t("graph.failed", "N", use.Failed))
	}
	return Join(append(parts, strings.Join(use.Files, ", "), strings.Join(use.Commands, "; "))...)
}
