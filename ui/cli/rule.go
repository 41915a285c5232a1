package cli

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/git"
	"skerry/core/rules"
	"skerry/core/setup"
	"skerry/core/setup/config"
	"skerry/platform/lazy"
	"skerry/platform/shell"
	"skerry/ui/present"
)

type ruleCommand struct {
	Add    ruleAdd    `cmd:""`
	List   ruleList   `cmd:""`
	Remove ruleRemove `cmd:""`
	Check  ruleCheck  `cmd:""`
}

type ruleReport struct {
	ID string `json:"id"`
	core.Rule
}

type ruleAdd struct {
	jsonFlag
	Effect  core.Verdict `arg:"" enum:"allow,deny"`
	Pattern string       `arg:""`
	Kind    string       `enum:",command,path,read,edit,tool" default:"" placeholder:"KIND"`
	Project string       `placeholder:"DIR"`
	Agent   string       `placeholder:"NAME" name:"agent"`
}

func (c ruleAdd) Run(r *run) (err error) {
	rule := core.Rule{Effect: c.Effect, Kind: core.RuleKind(c.Kind), Pattern: c.Pattern, Agent: c.Agent}
	if c.Kind == "" {
		rule.Kind = kindOf(c.Pattern)
		if path := fileNamed(rule, r.expandHome(c.Project)); path != "" {
			rule.Kind = core.PathRule
			rule.Pattern = path
		}
	}
	if c.Project != "" {
		rule.Project, err = filepath.Abs(r.expandHome(c.Project))
		if err != nil {
			return err
		}
		rule.Project = rules.ProjectFor(rule.Project)
	}
	if err := rules.CheckTyped(rule, setup.ThisHost(r.home).UserHome); err != nil {
		return err
	}
	if err := r.changeRules(core.ChangeRules{Add: []core.Rule{rule}}); err != nil {
		return err
	}
	_, builtIn := r.Agents.Named(c.Agent).(adapter.Connector)
	if c.Agent != "" && !builtIn {
		printError(core.NewMessage("rule.otherAgent", "Name", c.Agent))
	}
	if c.JSON {
		return r.printJSON(ruleReport{ID: rule.ID(), Rule: rule})
	}
	return r.printRules([]core.Rule{rule})
}

// expandHome expands a leading ~ that the user's shell left alone because it was quoted.
func (r *run) expandHome(path string) string {
	if rest, found := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/"); found {
		return filepath.Join(r.machine().Host.UserHome, rest)
	}
	return path
}

var (
	toolLike    = lazy.Regexp(`^(mcp__\S*|[A-Z][a-z][A-Za-z]*)$`)
	pathLike    = lazy.Regexp(`^(\*?\.[\w{]\S*|\S*/\S*)$`)
	programLike = lazy.Regexp(`^\./|(^|/)s?bin/|\.sh\*?$`)
)

// kindOf guesses a rule's kind from its pattern.
func kindOf(pattern string) core.RuleKind {
	switch {
	case rules.KindIn(pattern) != "":
		return rules.KindIn(pattern)
	case toolLike.MatchString(pattern):
		return core.ToolRule
	case pathLike.MatchString(pattern) && !programLike.MatchString(pattern):
		return core.PathRule
	}
	return core.CommandRule
}

// fileNamed returns a deny rule's pattern as a path, if the project has a file or folder of that name
// and no program has that name. Otherwise it returns "".
func fileNamed(rule core.Rule, project string) string {
	if rule.Effect != core.Denied || rule.Kind == core.PathRule || strings.ContainsAny(rule.Pattern, " /") {
		return ""
	}
	info, err := os.Stat(filepath.Join(project, rule.Pattern))
	if err != nil {
		return ""
	}
	if _, err := exec.LookPath(rule.Pattern); err == nil {
		return ""
	}
	if info.IsDir() {
		return rule.Pattern + "/"
	}
	return rule.Pattern
}

func (r *run) changeRules(change core.ChangeRules) error {
	return r.changeConfig(change, func() error { return config.ChangeRules(r.home.Config(), change.Add, change.Remove) })
}

func (r *run) printRules(list []core.Rule) error {
	table := &table{out: r.out}
	for _, rule := range list {
		table.addRow(rule.ID()[:shortID], present.Pattern(rule), present.RuleScope(rule))
	}
	return table.Flush()
}

type ruleList struct{ jsonFlag }

// Run lists the rules in force. If the file is broken, it then fails with the reason.
func (c ruleList) Run(r *run) error {
	list, problem := config.RulesInForce(r.home.Config())
	if c.JSON {
		reports := []ruleReport{}
		for _, rule := range list {
			reports = append(reports, ruleReport{ID: rule.ID(), Rule: rule})
		}
		err := r.printJSON(map[string]any{"rules": reports})
		return cmp.Or(err, problem)
	}
	userHome := setup.ThisHost(r.home).UserHome
	for _, rule := range list {
		if rule.Project != "" && !rules.HasFolder(rule, userHome) {
			printError(core.NewMessage("rule.noFolder", "Path", rule.Project))
		}
	}
	if len(list) == 0 && problem == nil {
		r.say("rule.noneYet")
	}
	err := r.printRules(list)
	return cmp.Or(err, problem)
}

type ruleRemove struct {
	Rule string `arg:""`
}

// Run removes the one rule that has the argument as its pattern or, failing that, as the start of its id.
func (c ruleRemove) Run(r *run) error {
	loaded, err := config.Load(r.home.Config())
	if err != nil {
		return err
	}
	ids := idsOfRules(loaded.Rules, func(rule core.Rule) bool { return rule.Pattern == c.Rule })
	if len(ids) == 0 {
		ids = idsOfRules(loaded.Rules, func(rule core.Rule) bool { return core.HasIDPrefix(rule.ID(), c.Rule) })
	}
	if len(ids) == 0 {
		return core.NewMessage("rule.noSuch", "Rule", c.Rule)
	}
	if len(ids) > 1 {
		return core.NewMessage("rule.notOne", "Rule", c.Rule, "N", len(ids))
	}
	return r.changeRules(core.ChangeRules{Remove: ids})
}

// idsOfRules returns the ids of the rules that match, each once.
func idsOfRules(list []core.Rule, matches func(core.Rule) bool) []string {
	var ids []string
	for _, rule := range list {
		if matches(rule) && !slices.Contains(ids, rule.ID()) {
			ids = append(ids, rule.ID())
		}
	}
	return ids
}

type ruleCheck struct {
	jsonFlag
	Agent   string   `placeholder:"NAME" name:"agent"`
	Project string   `placeholder:"DIR"`
	Command []string `arg:""`
}

func (c ruleCheck) Run(r *run) error {
	cwd, err := filepath.Abs(r.expandHome(c.Project))
	if err != nil {
		return err
	}
	root, _ := git.ProjectAt(cwd)
	subject := core.Subject{
		Agent: c.Agent,
		Root:  root,
		Cwd:   cwd,
		Call:  core.Call{Tool: "Bash", Kind: core.CallRun, Command: c.line()},
	}
	ruling, err := r.judge(subject)
	if err != nil {
		return err
	}
	decision := string(ruling.Verdict)
	if ruling.Verdict == core.Neutral {
		decision = "ask"
	}
	reason := present.Ruling(ruling)
	if c.JSON {
		return r.printJSON(map[string]any{"decision": decision, "risks": present.Risks(ruling.Risks), "reason": reason})
	}
	fmt.Fprintf(r.out, "%s\n  %s\n", decision, reason)
	printRisks(r.out, ruling.Risks)
	return nil
}

// line returns the command line to check. A single argument is the whole line.
// With several, it puts back the quotes that the user's shell removed from the words that need them.
func (c ruleCheck) line() string {
	if len(c.Command) == 1 {
		return c.Command[0]
	}
	words := slices.Clone(c.Command)
	for i, word := range words {
		hasParenthesis := strings.Index(word, "(") > 0 && !strings.Contains(word, "$(")
		if strings.ContainsAny(word, " \t\n'") || hasParenthesis {
			words[i] = shell.Quote(word)
		}
	}
	return strings.Join(words, " ")
}

// judge applies the same rules as a running Skerry, even while config.toml is broken.
func (r *run) judge(subject core.Subject) (core.Ruling, error) {
	list, problem := config.RulesInForce(r.home.Config())
	if problem != nil {
		printError(problem)
	}
	set, err := rules.Compile(list, r.machine().Machine())
	if err != nil {
		return core.Ruling{}, err
	}
	return set.Judge(subject), nil
}
