package words

import (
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
		return Join(Settlement(e.Settlement), e.Call.Target)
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
	case s.By == core.ByGrant:
		return t("outcome.granted")
	case s.ForSession:
		return t("outcome.forSession")
	}
	return t("outcome." + string(s.Outcome) + "." + string(s.Verdict))
}
