package present

import (
	"cmp"
	"slices"
	"strings"

	"skerry/core"
)

// RuleScope says what a rule does, and where and for whom.
func RuleScope(r core.Rule) string {
	where := t("scope.allProjects")
	if r.Project != "" {
		where = t("scope.project", "Path", r.Project)
	}
	what := string(r.Kind)
	if strings.HasPrefix(r.Pattern, "WebFetch(") {
		what = "site"
	}
	return Join(t("scope."+string(r.Effect)+"."+what), where, cmp.Or(r.Agent, t("scope.allAgents")))
}

// Widened gives a request's suggested rules for all projects and, if wider is not empty, with that pattern.
func Widened(suggested []core.Rule, allProjects bool, wider string) []core.Rule {
	rules := slices.Clone(suggested)
	for i := range rules {
		if allProjects {
			rules[i].Project = ""
		}
		rules[i].Pattern = cmp.Or(wider, rules[i].Pattern)
	}
	return rules
}

// Pattern gives a rule's pattern on one line.
func Pattern(r core.Rule) string { return exactLine(r.Pattern) }

// Risks gives the reasons why a call is risky, each once.
func Risks(risks []core.Risk) []string {
	reasons := []string{}
	for _, risk := range risks {
		if reason := Problem(risk.Reason); !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	return reasons
}

// Ruling says what the rules make of a call, and why.
func Ruling(r core.Ruling) string {
	if r.Verdict == core.Neutral {
		return t("ruling.ask", "Cause", r.Why)
	}
	if len(r.Rules) == 0 {
		return t("ruling.noneNeeded")
	}
	return t("ruling."+string(r.Verdict), "Rules", patterns(r.Rules))
}

func patterns(rules []core.Rule) string {
	texts := make([]string, len(rules))
	for i, rule := range rules {
		texts[i] = Pattern(rule)
	}
	return Join(texts...)
}

// Item says in a line what an item of the inbox is about.
func Item(snapshot *core.Snapshot, item core.InboxItem) string {
	s := snapshot.Session(item.Session)
	switch item.Kind {
	case core.RequestItem:
		return Gist(snapshot.Requests[snapshot.RequestIndex(item.ID)])
	case core.TerminalItem:
		return Join(t("state.needsYouThere"), s.Question)
	case core.NoteItem:
		at := slices.IndexFunc(s.Notes, func(note core.Note) bool { return note.ID == item.ID })
		return Note(s.Notes[at])
	default:
		return Join(t("state."+string(s.DisplayState())), Result(s))
	}
}

// Gist sums a request up in one line. That is never the whole request.
func Gist(r core.Request) string {
	if len(r.Questions) > 0 {
		return Join(core.FirstLine(r.Questions[0].Text))
	}
	return Join(cmp.Or(r.Call.Target, Wish(r)))
}
