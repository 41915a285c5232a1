package rules

import (
	"strings"

	"skerry/core"
	"skerry/platform/lazy"
)

// maxChoices is how many patterns the braces of one rule may make.
const maxChoices = 64

var (
	// claudeForm matches a rule as Claude Code writes it: a tool's name, and the pattern in brackets.
	claudeForm  = lazy.Regexp(`(?s)^(\w+)\((.+)\)$`)
	claudeKinds = map[string]core.RuleKind{
		"Bash": core.CommandRule, "PowerShell": core.CommandRule,
		"Read": core.ReadRule, "Grep": core.ReadRule, "Glob": core.ReadRule,
		"Edit": core.EditRule, "Write": core.EditRule, "MultiEdit": core.EditRule, "NotebookEdit": core.EditRule,
		"WebFetch": core.ToolRule,
	}
	mcpServer = lazy.Regexp(`^mcp__[^_*]+(?:_[^_*]+)*$`)
)

// KindIn returns the kind of a pattern that is written as in Claude Code, such as Bash(git push:*), or "".
func KindIn(pattern string) core.RuleKind {
	if match := claudeForm.FindStringSubmatch(pattern); match != nil {
		return claudeKinds[match[1]]
	}
	return ""
}

// inOwnForm translates a rule from Claude Code's form into Skerry's. It returns any other rule as it is.
func inOwnForm(r core.Rule) core.Rule {
	kind := KindIn(r.Pattern)
	if kind == "" {
		return r
	}
	r.Kind = kind
	if kind == core.ToolRule {
		return r
	}
	r.Pattern = claudeForm.FindStringSubmatch(r.Pattern)[2]
	if kind != core.CommandRule { // In Claude Code, /a starts at the project and //a at the root.
		r.Pattern = strings.TrimPrefix(r.Pattern, "/")
	}
	return r
}

// asTyped undoes what web pages and chat programs do to a command: spaces that do not break or have no width,
// a dash for two hyphens, and curly quotes.
var asTyped = strings.NewReplacer(
	"\u00a0", " ", "\u202f", " ", "\u3000", " ", "\u200b", "", "\u2011", "-", "\u2013", "--", "\u2014", "--",
	"‘", "'", "’", "'", "“", `"`, "”", `"`,
)

// otherReadings returns the patterns that a rule's pattern stands for, besides itself.
func otherReadings(r core.Rule) []string {
	patterns := []string{r.Pattern}
	if r.Effect == core.Denied {
		if typed := asTyped.Replace(r.Pattern); typed != r.Pattern {
			patterns = append(patterns, typed)
		}
		if meant := fromRegexp(r); meant != "" {
			patterns = append(patterns, meant)
		}
	}
	// Each loop below goes through the patterns that were there when it began, and not those that it adds.
	if r.Effect == core.Denied && r.Kind == core.CommandRule {
		for _, pattern := range patterns {
			patterns = append(patterns, listedCommands(pattern)...)
		}
	}
	if offersChoices(r) {
		for _, pattern := range patterns {
			choices, _ := choicesIn(pattern)
			patterns = append(patterns, choices...)
		}
	}
	for _, pattern := range patterns {
		if meant, ok := shorthandFor(r.Kind, pattern); ok {
			patterns = append(patterns, meant)
		}
	}
	return patterns[1:]
}

// shorthandFor returns what else a pattern means if it is one of Claude Code's short forms.
func shorthandFor(kind core.RuleKind, pattern string) (string, bool) {
	command, isPrefix := strings.CutSuffix(pattern, ":*")
	switch {
	case kind == core.CommandRule && isPrefix && command != "":
		return command + " *", true
	case kind == core.ToolRule && mcpServer.MatchString(pattern): // A server's name stands for all its tools.
		return pattern + "__*", true
	case kind != core.CommandRule && strings.Contains(pattern, "**/"): // **/ may stand for no folder at all.
		return strings.ReplaceAll(pattern, "**/", ""), true
	}
	return "", false
}

// listedCommands returns the commands of a list, such as "git push, npm publish" or "git push|git reset", or nil.
func listedCommands(pattern string) []string {
	if strings.ContainsAny(pattern, `'"{\`) {
		return nil
	}
	if strings.Contains(pattern, ", ") {
		return strings.Split(pattern, ", ")
	}
	// A bar makes a list only between commands of one program. Otherwise it is a pipe.
	commands := strings.Split(pattern, "|")
	program, _, _ := strings.Cut(pattern, " ")
	for i := range commands {
		commands[i] = strings.TrimSpace(commands[i])
		if len(commands) == 1 || !strings.HasPrefix(commands[i], program+" ") {
			return nil
		}
	}
	return commands
}

const withSubcommands = `(?:git|gh|npm|pnpm|yarn|bun|cargo|go|make|just|docker|kubectl|helm|terraform|tofu|pip|uv)`

var choiceOfSubcommands = lazy.Regexp(`^` + withSubcommands + `(?: run)? \{`)

// offersChoices tells braces that offer a choice from those of a literal rule, such as "rm -r {dist,build}".
func offersChoices(r core.Rule) bool {
	hasWildcard := strings.Contains(strings.ReplaceAll(r.Pattern, `\*`, ""), "*")
	return r.Effect == core.Denied || r.Kind == core.ToolRule || hasWildcard ||
		choiceOfSubcommands.MatchString(r.Pattern)
}

// firstChoice has, as its group, the first pair of braces with a comma that is neither quoted nor escaped.
var firstChoice = lazy.Regexp(`(?s)^(?:[^\\'"]|\\.|'[^']*'|"[^"]*")*?(\{[^{}'"\\]*,[^{}'"\\]*\})`)

// choicesIn returns the patterns that {a,b} stands for. It returns none if there are no braces, or too many choices.
func choicesIn(pattern string) (choices []string, tooMany bool) {
	if !strings.Contains(pattern, "{") {
		return nil, false
	}
	queue := []string{pattern}
	for len(queue) > 0 {
		next := queue[0]
		queue = queue[1:]
		match := firstChoice.FindStringSubmatchIndex(next)
		if match == nil {
			if next != pattern {
				choices = append(choices, next)
			}
			continue
		}
		from, to := match[2], match[3]
		for choice := range strings.SplitSeq(next[from+1:to-1], ",") {
			queue = append(queue, next[:from]+strings.TrimSpace(choice)+next[to:])
		}
		if len(queue)+len(choices) > maxChoices {
			return nil, true
		}
	}
	return choices, false
}

var (
	// surelyRegexp matches, for a kind of rule, the patterns that can only be meant as regular expressions.
	surelyRegexp = map[core.RuleKind]*lazy.Pattern{
		core.CommandRule: lazy.Regexp(`^\^|[^\\]\$$|\\s[+*]|\w\\b|\w\.\+|^\.\*|\(\w[\w -]*\|[\w |-]+\)|` +
			`^\w+\.\*|^` + withSubcommands + `(?: run)? [a-z-]+\.\*| --?[a-z-]+\.\*|` +
			`(?:^| )(?:push|pull|fetch|reset|destroy|delete|deploy|sudo|curl|wget|ssh) \.\*`),
		core.ToolRule: lazy.Regexp(`^\^|\$$|\.[*+]`),
	}
	regexpOfPaths = lazy.Regexp(`^\^|\$$|^\.\*\\\.`)
	// perhapsRegexp matches a pattern that may also be a file's name with any ending. A deny rule is read both ways.
	perhapsRegexp = lazy.Regexp(`\w\.\*`)

	regexpGroup = lazy.Regexp(`\(([^()]*\|[^()]*)\)`)
	regexpGap   = lazy.Regexp(`(\w) ?\.[*+] ?([\w-])`)
	regexpSigns = strings.NewReplacer(`\s+`, " ", `\s*`, " ", `\s`, " ", `\b`, "", `\.`, ".", ".*", "*", ".+", "*")
)

// fromRegexp returns the pattern that was meant by a rule which is written as a regular expression, or "".
func fromRegexp(r core.Rule) string {
	signs, known := surelyRegexp[r.Kind]
	if !known {
		signs = regexpOfPaths
	}
	perhaps := r.Effect == core.Denied && r.Kind == core.CommandRule && perhapsRegexp.MatchString(r.Pattern)
	looksLikeRegexp := perhaps || signs.MatchString(r.Pattern)
	if !looksLikeRegexp || strings.ContainsAny(r.Pattern, "'\"\n") {
		return ""
	}
	meant := strings.TrimSuffix(strings.TrimPrefix(r.Pattern, "^"), "$")
	meant = regexpGroup.ReplaceAllStringFunc(meant, func(group string) string {
		return "{" + strings.ReplaceAll(strings.Trim(group, "()"), "|", ",") + "}"
	})
	if r.Kind == core.CommandRule {
		meant = regexpGap.ReplaceAllString(meant, "$1 * $2")
	}
	return regexpSigns.Replace(meant)
}

// CheckTyped is [Check] for a rule that a person has just typed. It also refuses a rule that is well
// formed but would not do what they mean. home is their home folder.
func CheckTyped(r core.Rule, home string) error {
	if err := Check(r); err != nil {
		return err
	}
	own := inOwnForm(r)
	meant := fromRegexp(own)
	_, tooMany := choicesIn(own.Pattern)
	switch {
	case meant != "" && r.Effect == core.Allowed:
		return malformed(r, core.NewMessage("rule.regexp", "Meant", meant))
	case tooMany && offersChoices(own):
		return malformed(r, core.NewMessage("rule.tooManyChoices", "Limit", maxChoices))
	case r.Effect == core.Allowed && r.Kind == core.ToolRule && coversNothing.MatchString(r.Pattern):
		return malformed(r, core.NewMessage("rule.toolCoversNothing", "Meant", r.Pattern+"(*)"))
	case r.Project != "" && !HasFolder(r, home):
		return malformed(r, core.NewMessage("rule.noFolder", "Path", r.Project))
	}
	return nil
}

// coversNothing matches the tools that run commands or use files, which a tool rule never allows.
var coversNothing = lazy.Regexp(`^(?:Bash|Read|Edit|Write)$`)

func malformed(r core.Rule, cause error) error {
	return core.NewMessage("rule.malformed", "Pattern", core.FirstLine(r.Pattern), "Cause", cause)
}
