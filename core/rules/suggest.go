package rules

import (
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/rules/risk"
	"skerry/platform/files"
	"skerry/platform/lazy"
)

const maxSuggested = 20

var plainWord = lazy.Regexp(`^[a-z][a-z0-9_-]*[a-z0-9]$`)

// Consider is [Set.Judge] for a request. Where the rules leave it open, it also says what "always" would save.
func (s *Set) Consider(subject core.Subject) (core.Ruling, core.SuggestedRules) {
	e := s.newEvaluation(subject)
	ruling := e.judge()
	if ruling.Verdict != core.Neutral {
		return ruling, core.SuggestedRules{}
	}
	suggested := core.SuggestedRules{
		Deny:   e.literalRules(core.Denied),
		Allow:  e.literalRules(core.Allowed),
		WhyNot: e.obstacle(),
	}
	if suggested.WhyNot == nil && !e.wouldAllow(suggested.Allow) {
		suggested.WhyNot = core.NewMessage("ask.noLiteral")
	}
	if suggested.WhyNot != nil {
		suggested.Allow = nil
	} else if wider := suggested.Allow[0]; wider.Kind == core.CommandRule && len(e.line.Commands) == 1 {
		wider.Pattern = e.withAnyArguments()
		if e.wouldAllow([]core.Rule{wider}) {
			suggested.Wider = wider.Pattern
		}
	}
	return ruling, suggested
}

// literalRules name the call and nothing else, in its project. Without a project, nothing is offered rather than all of them.
func (e *evaluation) literalRules(effect core.Verdict) []core.Rule {
	var rules []core.Rule
	project := e.root
	if effect == core.Allowed && e.Call.Command != "" && len(e.findings) > 0 && project != "" {
		project = e.resolve(e.Cwd) // "rm -rf *" in build/ is not "rm -rf *" above it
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
			add(kind, escapePath(e.worktrees.inRepository(e.resolve(files.Under(e.Cwd, path)))))
		}
	case hostsAreClear && len(hosts) == 1:
		add(core.ToolRule, patternForSite(hosts[0]))
	// A rule for the tool would let anything be sent anywhere.
	case e.Call.Kind == core.CallFetch && effect == core.Allowed:
	case !strings.Contains(e.Call.Tool, "*"):
		add(core.ToolRule, e.Call.Tool)
	}
	if e.root == "" || len(rules) > maxSuggested ||
		slices.ContainsFunc(rules, func(r core.Rule) bool { return Check(r) != nil }) {
		return nil
	}
	return rules
}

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

// withAnyArguments keeps the program and its subcommands. With none, as in "rm x" or "python x.py", it gives "".
func (e *evaluation) withAnyArguments() string {
	c := e.line.Commands[0]
	var kept []string
	words := c.AsWritten()
	for _, word := range words[:min(len(words), 3)] {
		if !plainWord.MatchString(word.Text) || len(kept) == 2 && kept[1] != "run" {
			break
		}
		kept = append(kept, word.Text)
	}
	if len(kept) < 2 || len(c.Runs) > 0 || c.Interprets() ||
		slices.ContainsFunc(risk.Files(c), func(use risk.FileUse) bool { return use.Writes }) {
		return ""
	}
	return strings.Join(kept, " ") + "*"
}
