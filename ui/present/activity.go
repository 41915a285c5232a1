package present

import (
	"cmp"

	"skerry/core"
)

// Entry says what a line of a session's log records.
func Entry(e core.Entry) string {
	if e.Relation.Session != "" {
		return Relation(e.Relation)
	}
	switch e.Kind {
	case core.ToolStarted, core.ToolFinished, core.ToolFailed:
		return toolSummary(e)
	case core.PlanSet:
		return PlanProgress(e.Plan)
	case core.Warned:
		return Problem(e.Warning)
	case core.TurnFailed:
		return Join(t("entry.turn-failed"), Failure(e.Text))
	case core.FilesChanged:
		return t("evidence.files", "Count", len(e.Call.Files)-e.Renames)
	case core.Asked:
		return Join(Settlement(e.Settlement), e.Call.Target, e.Text)
	default:
		return Join(t("entry."+string(e.Kind)), e.Text)
	}
}

// toolSummary says that a call was made only once its result is in.
func toolSummary(e core.Entry) string {
	result := e.Result
	if e.Kind != core.ToolStarted {
		result = &e
	}
	switch {
	case result == nil:
		return t("entry.toolStarted", "Target", cmp.Or(e.Call.Target, e.Call.Tool))
	case result.Kind == core.ToolFailed:
		return Join(t("entry.toolFailed", "Target", cmp.Or(e.Call.Target, e.Call.Tool)), core.FirstLine(result.Text))
	}
	return t("did."+string(e.Call.Kind), "Target", e.Call.Target)
}

// PlanProgress says how much of a plan is done.
func PlanProgress(plan []core.PlanItem) string {
	completed := 0
	for _, item := range plan {
		if item.Status == core.PlanCompleted {
			completed++
		}
	}
	return t("plan.progress", "Done", completed, "Total", len(plan))
}

// Settlement says what became of a request. It claims a verdict only once the agent has acted on it.
func Settlement(s *core.Settlement) string {
	switch {
	case s == nil:
		return t("outcome.open")
	case s.Outcome != core.OutcomeSent && s.Outcome != core.Confirmed:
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
	if s == nil {
		return ""
	}
	var parts []string
	if s.By == core.ByPerson {
		parts = append(parts, t("via."+cmp.Or(string(s.Via), "unknown")))
	}
	if len(s.Rules) > 0 {
		parts = append(parts, t("outcome.rules", "Rules", patterns(s.Rules)))
	}
	if s.By != core.ByRule {
		parts = append(parts, s.Answers...)
		parts = append(parts, s.Reason)
	}
	return Join(parts...)
}
