package present

import "skerry/core"

// Pull says how a pull request stands, or gives "" if there is none.
func Pull(pull core.PullSummary) string {
	switch pull.State {
	case "":
		return ""
	case core.PullPushed:
		return t("pull.pushed")
	case core.PullOpen:
	default:
		return Join(t("pull.number", "Number", pull.Number), t("pullState."+string(pull.State)))
	}
	parts := []string{t("pull.number", "Number", pull.Number)}
	if pull.Checks != "" {
		parts = append(parts, t("pullChecks."+string(pull.Checks)))
	}
	switch {
	case pull.ChangesRequested:
		parts = append(parts, t("pullState.changesRequested"))
	case pull.Approved:
		parts = append(parts, t("pullState.approved"))
	case pull.Checks == "":
		parts = append(parts, t("pullState.open"))
	}
	return Join(parts...)
}
