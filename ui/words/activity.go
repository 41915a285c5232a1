package words

import (
	"cmp"

	"skerry/core"
	"skerry/ui/plain"
)

// Entry says what a line of a session's log records.
func Entry(e core.Entry) string {
	switch e.Kind {
	case core.Prompted:
		return plain.Line(e.Text)
	case core.ToolStarted:
		return Step(core.Step{Kind: e.Call.Kind, Target: e.Call.Target})
	case core.ToolFinished:
		return t("entry.edited", "Target", e.Call.Target)
	case core.ToolFailed:
		return Join(t("entry.toolFailed", "Target", e.Call.Target), e.Text)
	case core.Asked:
		return Join(Settlement(e.Settlement), e.Call.Target, e.Text)
	default:
		return Join(t("entry."+string(e.Kind)), e.Text)
	}
}

// Settlement says what became of a request. It claims a verdict only once the agent has acted on it.
func Settlement(s *core.Settlement) string {
	switch {
	case s == nil:
		return t("outcome.open")
	case s.Outcome != core.Sent && s.Outcome != core.Confirmed:
		return t("outcome." + string(s.Outcome))
	case s.By == core.ByRule:
		return t("outcome.byRule." + string(s.Verdict))
	case s.By == core.ByGrant:
		return t("outcome.granted")
	case s.ForSession:
		return t("outcome.forSession")
	}
	return t("outcome." + string(s.Outcome) + "." + string(s.Verdict))
}

// Provenance says who or which rule settled a request, from where, and with what words. It may be empty.
func Provenance(s *core.Settlement) string {
	var parts []string
	if s == nil {
		return ""
	}
	if s.By == core.ByPerson {
		parts = append(parts, t("via."+cmp.Or(string(s.Via), "unknown")))
	}
	if len(s.Rules) > 0 {
		parts = append(parts, t("outcome.rules", "Rules", patterns(s.Rules)))
	}
	if s.By != core.ByRule {
		parts = append(append(parts, s.Answers...), s.Reason)
	}
	return Join(parts...)
}
