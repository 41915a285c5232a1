package rules

import (
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/rules/risk"
	"skerry/platform/files"
	"skerry/platform/lazy"
)

const maxStanding = 20

var plainWord = lazy.Regexp(`^[a-z][a-z0-9_-]*[a-z0-9]$`)

// Consider is [Set.Judge] for a request. Where the rules leave it open, it also says what "always" would save.
func (s *Set) Consider(subject core.Subject) (core.Ruling, core.SuggestedRules) {
	t := s.open(subject)
	ruling := t.judge()
	if ruling.Verdict != core.Neutral {
		return ruling, core.SuggestedRules{}
	}
	standing := core.SuggestedRules{
		Deny:   t.literalRules(core.Denied),
		Allow:  t.literalRules(core.Allowed),
		WhyNot: t.obstacle(),
	}
	if standing.WhyNot == nil && !t.wouldAllow(standing.Allow) {
		standing.WhyNot = core.NewMessage("ask.noLiteral")
	}
	if standing.WhyNot != nil {
		standing.Allow = nil
	} else if wider := standing.Allow[0]; wider.Kind == core.CommandRule && len(t.line.Commands) == 1 {
		wider.Pattern = t.withAnyArguments()
		if t.wouldAllow([]core.Rule{wider}) {
			standing.Wider = wider.Pattern
		}
	}
	return ruling, standing
}

// literalRules name the call and nothing else, in its project. Without a project, nothing is offered rather than all of them.
func (t *trial) literalRules(effect core.Verdict) []core.Rule {
	var rules []core.Rule
	project := t.root
	if effect == core.Allowed && t.Call.Command != "" && len(t.findings) > 0 && project != "" {
		project = t.resolve(t.Cwd) // "rm -rf *" in build/ is not "rm -rf *" above it
	}
	project = t.worktrees.place(project)
	add := func(kind core.RuleKind, pattern string) {
		rules = append(rules, core.Rule{Effect: effect, Kind: kind, Pattern: pattern, Project: project})
	}
	hosts, hostsAreClear := hostsOf(t.Call)
	switch paths := t.Call.Paths(); {
	case t.Call.Command != "":
		add(core.CommandRule, t.literal)
	case len(paths) > 0:
		kind := core.ReadRule
		if t.Call.Kind == core.CallEdit {
			kind = core.EditRule
		}
		for _, path := range paths {
			add(kind, escapePath(t.worktrees.place(t.resolve(files.Under(t.Cwd, path)))))
		}
	case hostsAreClear && len(hosts) == 1:
		add(core.ToolRule, patternForSite(hosts[0]))
	// A rule for the tool would let anything be sent anywhere.
	case t.Call.Kind == core.CallFetch && effect == core.Allowed:
	case !strings.Contains(t.Call.Tool, "*"):
		add(core.ToolRule, t.Call.Tool)
	}
	if t.root == "" || len(rules) > maxStanding ||
		slices.ContainsFunc(rules, func(r core.Rule) bool { return Check(r) != nil }) {
		return nil
	}
	return rules
}

func (t *trial) wouldAllow(rules []core.Rule) bool {
	set, err := Compile(rules, t.machine)
	if err != nil || len(rules) == 0 {
		return false
	}
	under := *t
	under.Set = set
	_, why := under.cover()
	return why == nil
}

// withAnyArguments keeps the program and its subcommands. With none, as in "rm x" or "python x.py", it gives "".
func (t *trial) withAnyArguments() string {
	c := t.line.Commands[0]
	var kept []string
	words := c.AsWritten()
	for _, word := range words[:min(len(words), 3)] {
		if !plainWord.MatchString(word.Text) || len(kept) == 2 && kept[1] != "run" {
			break
		}
		kept = append(kept, word.Text)
	}
	if len(kept) < 2 || len(c.Runs) > 0 || c.Interprets() ||
		slices.ContainsFunc(risk.Files(c), func(use risk.Use) bool { return use.Writes }) {
		return ""
	}
	return strings.Join(kept, " ") + "*"
}
