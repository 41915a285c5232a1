// Package rules decides which calls the user's rules settle. A deny rule is read widely and always wins. An allow
// rule is read narrowly, and allow rules must cover all of a call.
//
// [Compile] turns rules into a [Set], whose methods judge calls. In names, "covers" means the narrow reading of a
// pattern, and "catches" means the wide reading.
package rules

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/rules/risk"
	"skerry/core/rules/shell"
	"skerry/platform/files"
)

const (
	maxPattern = 4 << 10
	maxRisks   = 8
)

// A Machine is what rules need to know about where they run.
type Machine struct {
	Home     string
	Settings []string // Skerry's and the agents' own files, as in [risk.Environment]
	Windows  bool
}

// A Set is a list of rules that is ready for use. It is safe for concurrent use.
type Set struct {
	machine     Machine
	temp        []string // the folders for temporary files
	allow, deny []*rule
	// asksAlways leaves every call to the user. It is set until the rules have been loaded.
	asksAlways bool
}

// A rule is one reading of a rule that the user wrote. A written rule can have several: see otherReadings.
type rule struct {
	core.Rule // this reading
	written   core.Rule
	scope     scope

	// At most one of these patterns is set, depending on the rule's kind.
	commands []commandPattern // nil for a command rule that only matches a whole line
	path     pathPattern
	tool     glob
	site     glob
}

// Compile checks rules and gets them ready.
func Compile(rules []core.Rule, machine Machine) (*Set, error) {
	set := &Set{machine: machine}
	for _, folder := range []string{os.TempDir(), "/tmp", "/var/tmp"} {
		set.temp = append(set.temp, filepath.ToSlash(files.Resolve(folder)))
	}
	for _, r := range rules {
		compiled, err := compile(r, machine.Home)
		if err != nil {
			return nil, err
		}
		if r.Effect == core.Denied {
			set.deny = append(set.deny, compiled...)
		} else {
			set.allow = append(set.allow, compiled...)
		}
	}
	return set, nil
}

// AskAlways returns a set that leaves every call to the user.
func AskAlways(machine Machine) *Set { return &Set{machine: machine, asksAlways: true} }

// Check returns what is wrong with a rule, or nil.
func Check(r core.Rule) error {
	_, err := compile(r, filepath.VolumeName(os.TempDir())+"/home")
	return err
}

// compile returns each reading of a rule, such as one for each choice in its braces.
func compile(written core.Rule, home string) ([]*rule, error) {
	if err := checkFields(written, home); err != nil {
		return nil, malformed(written, err)
	}
	own := inOwnForm(written)
	first, err := compileReading(own, home)
	if err != nil {
		if meant := fromRegexp(own); meant != "" {
			err = core.NewMessage("rule.regexp", "Meant", meant)
		}
		return nil, malformed(written, err)
	}
	readings := []*rule{first}
	for _, pattern := range otherReadings(own) {
		own.Pattern = pattern
		if reading, err := compileReading(own, home); err == nil {
			readings = append(readings, reading)
		}
	}
	where := scopeOf(written, home)
	for _, reading := range readings {
		reading.written = written
		reading.scope = where
	}
	return readings, nil
}

func checkFields(r core.Rule, home string) error {
	switch {
	case r.Effect != core.Allowed && r.Effect != core.Denied:
		return core.NewMessage("rule.effect")
	case strings.TrimSpace(r.Pattern) == "":
		return core.NewMessage("rule.empty")
	case len(r.Pattern) > maxPattern:
		return core.NewMessage("rule.tooLong")
	case r.Project != "" && !filepath.IsAbs(expandHome(r.Project, home)):
		return core.NewMessage("rule.project")
	case strings.ContainsAny(r.Agent, " *"):
		return core.NewMessage("rule.agent")
	case !slices.Contains(core.RuleKinds(), r.Kind):
		return core.NewMessage("rule.kind")
	}
	return nil
}

func compileReading(r core.Rule, home string) (compiled *rule, err error) {
	compiled = &rule{Rule: r}
	site := siteRule.FindStringSubmatch(r.Pattern)
	switch {
	case r.Kind == core.CommandRule:
		compiled.commands, err = compileCommands(r, home)
	case r.Kind != core.ToolRule:
		compiled.path, err = compilePath(r, home)
	case site != nil:
		compiled.site = strings.Split(strings.ToLower(site[1]), "*")
	case strings.ContainsAny(r.Pattern, " \t\n()"):
		err = core.NewMessage("rule.tool")
	default:
		compiled.tool = strings.Split(r.Pattern, "*")
	}
	return compiled, err
}

func expandHome(path, home string) string {
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return home + path[1:]
	}
	return path
}

// An evaluation holds what is known about one call while it is being judged.
type evaluation struct {
	*Set
	core.Subject
	root     string     // the project's folder, with links resolved
	line     shell.Line // the call's command line, if it has one
	literal  string     // the pattern that matches only that line
	findings []risk.Finding

	// The fields below save or limit work.
	resolved  map[string]string // paths, and where their links lead
	worktrees worktrees
	writers   []*shell.Command // the line's commands that may change files, or nil until they are needed
	lookedUp  int              // how many files have been looked up for deny rules
	gitUntil  time.Time        // the deadline for questions to git, or zero before the first question
}

func (s *Set) newEvaluation(subject core.Subject) *evaluation {
	e := &evaluation{Set: s, Subject: subject, resolved: map[string]string{}, worktrees: worktrees{}}
	e.Cwd = cmp.Or(subject.Cwd, subject.Root)
	if root := cmp.Or(subject.Root, subject.Cwd); filepath.IsAbs(root) {
		e.root = e.resolve(root)
	}
	if command := subject.Call.Command; command != "" {
		place := shell.Place{Cwd: e.Cwd, Home: s.machine.Home}
		e.literal = shell.Literal(command)
		// On Windows most agents' plain shell tool is PowerShell or cmd.
		foreign := subject.Call.WindowsShell || s.machine.Windows && !subject.Call.Bash
		if foreign {
			e.line = shell.ParseForeign(command, place)
			e.literal = strings.ReplaceAll(e.literal, `\`, `\\`)
		} else {
			e.line = shell.Parse(command, place)
		}
	}
	return e
}

// resolve follows the links in a path, and remembers the result.
func (e *evaluation) resolve(path string) string {
	reached, known := e.resolved[path]
	if !known {
		reached = files.Resolve(path)
		e.resolved[path] = reached
	}
	return reached
}

// Refusal returns the deny rule that stops a call, or nil.
func (s *Set) Refusal(subject core.Subject) *core.Rule {
	if len(s.deny) == 0 {
		return nil
	}
	return s.newEvaluation(subject).refusal()
}

// Judge returns the rules' verdict on a call, and what is risky about the call.
func (s *Set) Judge(subject core.Subject) core.Ruling { return s.newEvaluation(subject).judge() }

func (e *evaluation) judge() core.Ruling {
	ruling := core.Ruling{Risks: e.findRisks()}
	if refusal := e.refusal(); refusal != nil {
		ruling.Verdict = core.Denied
		ruling.Rules = []core.Rule{*refusal}
		return ruling
	}
	ruling.Rules, ruling.Why = e.cover()
	if ruling.Why == nil {
		ruling.Verdict = core.Allowed
	}
	return ruling
}

func (e *evaluation) environment() risk.Environment {
	return risk.Environment{
		Root:       e.root,
		Settings:   e.machine.Settings,
		Resolve:    e.resolve,
		Home:       e.machine.Home,
		Temp:       e.temp,
		InCheckout: inCheckout,
		Ignored:    e.isIgnored,
		Budget:     &risk.Budget{},
	}
}

// findRisks sets e.findings, and returns the first distinct risks among them.
func (e *evaluation) findRisks() []core.Risk {
	e.findings = e.environment().InLine(e.line)
	for _, path := range e.Call.Paths() {
		if reason := e.riskOfFile(path); reason != nil {
			e.findings = append(e.findings, risk.Finding{Risk: core.Risk{Reason: reason}})
		}
	}
	if search := e.toolSearch(); search != nil {
		if reason := e.environment().OfSearch(search); reason != nil {
			e.findings = append(e.findings, risk.Finding{Risk: core.Risk{Reason: reason}, ByInput: true})
		}
	}
	var risks []core.Risk
	for _, finding := range e.findings {
		isSame := func(r core.Risk) bool { return r.Span == finding.Span && r.Reason.Is(finding.Reason) }
		if len(risks) < maxRisks && !slices.ContainsFunc(risks, isSame) {
			risks = append(risks, finding.Risk)
		}
	}
	return risks
}

// riskOfFile returns the risk in a file that an agent's own tool names, or nil.
func (e *evaluation) riskOfFile(name string) *core.Message {
	if e.listsNames() {
		return nil
	}
	return e.environment().OfFile(files.Under(e.Cwd, name), e.Call.Kind == core.CallEdit)
}

// A glob is a pattern, held as the pieces of text between its wildcards.
type glob []string

// exact reports whether the pattern has no wildcard.
func (g glob) exact() bool { return len(g) == 1 }

func (g glob) matches(text string) bool {
	if g.exact() {
		return text == g[0]
	}
	text, ok := strings.CutPrefix(text, g[0])
	for _, part := range g[1 : len(g)-1] {
		if !ok {
			break
		}
		_, text, ok = strings.Cut(text, part)
	}
	return ok && strings.HasSuffix(text, g[len(g)-1])
}
