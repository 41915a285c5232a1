package rules

import (
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/rules/risk"
	"skerry/platform/files"
	"skerry/platform/lazy"
)

// maxSuggested is the most rules that "always" saves for one call.
const maxSuggested = 20

var plainWord = lazy.Regexp(`^[a-z][a-z0-9_-]*[a-z0-9]$`)

// JudgeRequest is [Set.Judge] for a request. If the rules leave it open, JudgeRequest also returns the
// rules that "always allow" and "always deny" would save.
func (s *Set) JudgeRequest(subject core.Subject) (core.Ruling, core.SuggestedRules) {
	e := s.newEvaluation(subject)
	ruling := e.judge()
	if ruling.Verdict != core.Neutral {
		return ruling, core.SuggestedRules{}
	}
	return ruling, e.suggestRules()
}

func (e *evaluation) suggestRules() core.SuggestedRules {
	suggested := core.SuggestedRules{Deny: e.literalRules(core.Denied), WhyNot: e.obstacle()}
	if suggested.WhyNot != nil {
		return suggested
	}
	allow := e.literalRules(core.Allowed)
	if !e.wouldAllow(allow) {
		suggested.WhyNot = core.NewMessage("ask.noLiteral")
		return suggested
	}
	suggested.Allow = allow
	if allow[0].Kind == core.CommandRule && len(e.line.Commands) == 1 {
		wider := allow[0]
		wider.Pattern = e.withAnyArguments()
		if e.wouldAllow([]core.Rule{wider}) {
			suggested.Wider = wider.Pattern
		}
	}
	return suggested
}

// literalRules returns rules that name the call and nothing else, in its project.
// For a call without a project it returns none, since such rules would hold in all projects.
func (e *evaluation) literalRules(effect core.Verdict) []core.Rule {
	var rules []core.Rule
	project := e.root
	if effect == core.Allowed && e.Call.Command != "" && len(e.findings) > 0 && project != "" {
		project = e.resolve(e.Cwd) // A flagged command such as "rm -rf *" means something else in a higher folder.
	}
	project = e.worktrees.inRepository(project)
	add := func(kind core.RuleKind, pattern string) {
		rules = append(rules, core.Rule{Effect: effect, Kind: kind, Pattern: pattern, Project: project})
	}
	hosts, hostsAreClear := hostsOf(e.Call)
	switch paths := e.Call.Paths(); {
	case e.Call.Command != "":
		add(core.CommandRule, e.literal)
	case len(paths) > 0:
		kind := core.ReadRule
		if e.Call.Kind == core.CallEdit {
			kind = core.EditRule
		}
		for _, path := range paths {
			reached := e.resolve(files.Under(e.Cwd, path))
			add(kind, escapePath(e.worktrees.inRepository(reached)))
		}
	case hostsAreClear && len(hosts) == 1:
		add(core.ToolRule, patternForSite(hosts[0]))
	case e.Call.Kind == core.CallFetch && effect == core.Allowed:
		// A rule for the whole tool would let anything be sent anywhere.
	case !strings.Contains(e.Call.Tool, "*"):
		add(core.ToolRule, e.Call.Tool)
	}
	isMalformed := func(r core.Rule) bool { return Check(r) != nil }
	if e.root == "" || len(rules) > maxSuggested || slices.ContainsFunc(rules, isMalformed) {
		return nil
	}
	return rules
}

// wouldAllow reports whether these rules alone would allow the call.
func (e *evaluation) wouldAllow(rules []core.Rule) bool {
	set, err := Compile(rules, e.machine)
	if err != nil || len(rules) == 0 {
		return false
	}
	under := *e
	under.Set = set
	_, why := under.cover()
	return why == nil
}

// withAnyArguments returns a pattern for the line's program and subcommands with any arguments, such as "npm test*".
// It returns "" for a command without a subcommand, such as "rm x", and for one that runs others or writes files.
func (e *evaluation) withAnyArguments() string {
	c := e.line.Commands[0]
	var kept []string
	words := c.AsWritten()
	for _, word := range words[:min(len(words), 3)] {
		isComplete := len(kept) == 2 && kept[1] != "run" // Only "run" is followed by a third name.
		if isComplete || !plainWord.MatchString(word.Text) {
			break
		}
		kept = append(kept, word.Text)
	}
	writes := func(use risk.FileUse) bool { return use.Writes }
	if len(kept) < 2 || len(c.Runs) > 0 || c.Interprets() || slices.ContainsFunc(risk.Files(c), writes) {
		return ""
	}
	return strings.Join(kept, " ") + "*"
}
