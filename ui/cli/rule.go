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
	if err := rules.Vet(rule, setup.ThisHost(r.home).UserHome); err != nil {
		return err
	}
	if err := r.changeRules(core.ChangeRules{Add: []core.Rule{rule}}); err != nil {
		return err
	}
	if _, builtIn := r.Agents.Named(c.Agent).(adapter.Connector); c.Agent != "" && !builtIn {
		printError(core.NewMessage("rule.otherAgent", "Name", c.Agent))
	}
	if c.JSON {
		return r.printJSON(ruleReport{rule.ID(), rule})
	}
	return r.printRules([]core.Rule{rule})
}

// expandHome expands a ~ that quotes kept from the user's shell.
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

// fileNamed gives a deny rule's pattern as a path, if it is the name of a file or folder there and of no program.
func fileNamed(rule core.Rule, project string) string {
	if rule.Effect != core.Denied || rule.Kind == core.PathRule || strings.ContainsAny(rule.Pattern, " /") {
		return ""
	}
	info, err := os.Stat(filepath.Join(project, rule.Pattern))
	if _, missing := exec.LookPath(rule.Pattern); err != nil || missing == nil {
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
		fmt.Fprintf(table, "%s\t%s\t%s\n", rule.ID()[:shortID], present.Pattern(rule), present.RuleScope(rule))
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
			reports = append(reports, ruleReport{rule.ID(), rule})
		}
		return cmp.Or(r.printJSON(map[string]any{"rules": reports}), problem)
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
	return cmp.Or(r.printRules(list), problem)
}

type ruleRemove struct {
	Rule string `arg:""`
}

func (c ruleRemove) Run(r *run) error {
	loaded, err := config.Load(r.home.Config())
	if err != nil {
		return err
	}
	var ids []string
	for _, matches := range []func(core.Rule) bool{
		func(rule core.Rule) bool { return rule.Pattern == c.Rule },
		func(rule core.Rule) bool {
			return len(ids) == 0 && core.HasIDPrefix(rule.ID(), c.Rule)
		},
	} {
		var found []string
		for _, rule := range loaded.Rules {
			if matches(rule) && !slices.Contains(found, rule.ID()) {
				found = append(found, rule.ID())
			}
		}
		ids = append(ids, found...)
	}
	if len(ids) != 1 {
		return core.NewMessage("rule.notOne", "Rule", c.Rule, "N", len(ids))
	}
	return r.changeRules(core.ChangeRules{Remove: ids})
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
	if c.JSON {
		return r.printJSON(
			map[string]any{"decision": decision, "risks": present.Risks(ruling.Risks), "reason": present.Ruling(ruling)},
		)
	}
	fmt.Fprintf(r.out, "%s\n  %s\n", decision, present.Ruling(ruling))
	printRisks(r.out, ruling.Risks)
	return nil
}

// line puts back the quotes that the user's shell took from words that need them. One argument is the whole line.
func (c ruleCheck) line() string {
	parts := slices.Clone(c.Command)
	for i, part := range parts {
		if len(parts) > 1 &&
			(strings.ContainsAny(part, " \t\n'") || strings.Index(part, "(") > 0 && !strings.Contains(part, "$(")) {
			parts[i] = shell.Quote(part)
		}
	}
	return strings.Join(parts, " ")
}

// judge goes by the same rules as a running Skerry, also while the file is broken.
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
