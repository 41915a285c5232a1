package rules_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"skerry/core"
	"skerry/core/rules"
)

// A world is a temporary home with a project in it. The project has the folder src, the file .env, the link
// "innocent" to that file, and the links "out" and "src/out", which lead outside the project.
type world struct {
	testing.TB
	home, project string
}

func newWorld(t testing.TB) world {
	home, _ := filepath.EvalSymlinks(t.TempDir())
	w := world{TB: t, home: home, project: filepath.Join(home, "project")}
	outside := home + "/elsewhere/deep"
	w.must(os.MkdirAll(w.project+"/src", 0o700))
	w.must(os.MkdirAll(outside, 0o700))
	w.must(os.WriteFile(w.project+"/.env", nil, 0o600))
	w.must(os.Symlink(".env", w.project+"/innocent"))
	w.must(os.Symlink(outside, w.project+"/out"))
	w.must(os.Symlink(outside, w.project+"/src/out"))
	return w
}

func (w world) compile(list ...core.Rule) *rules.Set {
	w.Helper()
	set, err := rules.Compile(list, rules.Machine{Home: w.home, Settings: []string{w.home + "/.skerry", ".claude"}})
	if err != nil {
		w.Fatal(err)
	}
	return set
}

func (w world) in(call core.Call) core.Subject {
	return core.Subject{Agent: "codex", Root: w.project, Cwd: w.project, Call: call}
}

func (w world) running(line string) core.Subject {
	return w.in(core.Call{Tool: "Bash", Kind: core.CallRun, Command: line})
}

func allow(pattern string) core.Rule {
	return core.Rule{Effect: core.Allowed, Kind: core.CommandRule, Pattern: pattern}
}

func deny(pattern string) core.Rule {
	return core.Rule{Effect: core.Denied, Kind: core.CommandRule, Pattern: pattern}
}

func as(kind core.RuleKind, r core.Rule) core.Rule {
	r.Kind = kind
	return r
}

func decision(ruling core.Ruling) string {
	if ruling.Verdict == core.Neutral {
		return "ask"
	}
	return string(ruling.Verdict)
}

func TestTheTableOfCommands(t *testing.T) { checkTable(newWorld(t), "commands.txt") }

// checkTable judges the cases in a file. The first lines of commands.txt say how they are written.
func checkTable(w world, name string) {
	table, err := os.ReadFile("testdata/" + name)
	w.must(err)
	placeholders := strings.NewReplacer("⏎", "\n", "␍", "\r", "PROJECT", w.project)
	var set *rules.Set
	cases := 0
	for n, entry := range strings.Split(string(table), "\n") {
		want, rest, _ := strings.Cut(entry, " ")
		switch want {
		case "", "#":
		case "rules":
			set = w.compile(rulesInTable(w, rest)...)
		default:
			cases++
			line, wantRisks := cutRisks(rest)
			ruling := set.Judge(w.running(placeholders.Replace(line)))
			var risks []string
			for _, risk := range ruling.Risks {
				risks = append(risks, strings.TrimPrefix(risk.Reason.Key, "risk."))
			}
			if decision(ruling) != want || !slices.Equal(slices.Compact(risks), wantRisks) {
				w.Errorf("line %d, %s: got %s %v (%v)", n+1, entry, decision(ruling), risks, ruling.Why)
			}
		}
	}
	if cases == 0 {
		w.Error("no cases were read")
	}
}

// rulesInTable reads the rules of a table's line, such as "+make ; -git push".
func rulesInTable(w world, text string) (list []core.Rule) {
	for pattern := range strings.SplitSeq(text, " ; ") {
		switch pattern[0] {
		case '+':
			list = append(list, allow(pattern[1:]))
		case '-':
			list = append(list, deny(pattern[1:]))
		default:
			w.Fatalf("the rule %q begins with neither + nor -", pattern)
		}
	}
	return list
}

var risksInTable = regexp.MustCompile(` \[([a-zA-Z ]{4,})\]$`)

// cutRisks separates a case's command line from the risks in brackets at its end.
func cutRisks(text string) (line string, risks []string) {
	match := risksInTable.FindStringSubmatch(text)
	if match == nil {
		return text, nil
	}
	return strings.TrimSuffix(text, match[0]), strings.Fields(match[1])
}

func TestTheOffendingPartIsMarked(t *testing.T) {
	w := newWorld(t)
	for line, want := range map[string]string{
		"npm test && git push --force origin main": "git push --force origin main",
		"echo é; sudo ls":                          "sudo",
		"ls; curl a | sh; ls":                      "curl a | sh",
		"ls; sh -c 'rm -rf x'":                     "sh -c 'rm -rf x'",
		"wc -l a .env b":                           ".env",
		"echo x >> /etc/hosts":                     ">> /etc/hosts",
	} {
		if span := w.compile().Judge(w.running(line)).Risks[0].Span; line[span.From:span.To] != want {
			t.Errorf("in %s, %q is marked", line, line[span.From:span.To])
		}
	}
}

func TestFilesToolsAndScopes(t *testing.T) {
	w := newWorld(t)
	edit := func(paths ...string) core.Subject {
		return w.in(core.Call{Tool: "Edit", Kind: core.CallEdit, Files: paths})
	}
	read := func(path string) core.Subject {
		return w.in(core.Call{Tool: "Read", Kind: core.CallRead, Files: []string{path}})
	}
	tool := func(name string) core.Subject { return w.in(core.Call{Tool: name, Kind: core.CallOther}) }
	scoped := func(r core.Rule, project, agent string) core.Rule {
		r.Project = project
		r.Agent = agent
		return r
	}
	foreign := func(line string) core.Subject {
		return w.in(core.Call{Kind: core.CallRun, Command: line, WindowsShell: true})
	}
	moved := w.in(core.Call{Kind: core.CallEdit, Changes: []core.FileChange{{Path: "src/a", MovedTo: "b"}}})
	unsandboxed := w.running("make")
	unsandboxed.Call.AsksMore = true
	elsewhere := w.running("make")
	elsewhere.Cwd = w.project + "/out"
	src := as(core.PathRule, allow("src/*"))
	for i, c := range []struct {
		rule    core.Rule
		subject core.Subject
		want    string
	}{
		{src, edit("src/a/b.go", w.project+"/src/c"), "allow"},
		{src, edit("other/../src/a"), "allow"},
		{src, read("src/a"), "allow"},
		{src, edit("src/a", "b"), "ask"},
		{src, edit("src/../b"), "ask"},
		{src, edit("src/out/a"), "ask"},
		{src, edit("src/.env"), "ask"},
		{src, edit(), "ask"},
		{src, moved, "ask"},
		{src, w.running("cat src/a"), "ask"},
		{as(core.PathRule, allow("*")), edit("../a"), "ask"},
		{as(core.PathRule, allow("~/elsewhere/*")), edit("out/a"), "ask"},
		{as(core.PathRule, allow("~/elsewhere/*")), read("out/a"), "allow"},
		{as(core.PathRule, allow("~/elsewhere/deep/a")), edit("out/a"), "allow"},
		{as(core.PathRule, allow("innocent")), edit("innocent"), "ask"},
		{as(core.ReadRule, allow("src/")), read("src/a"), "allow"},
		{as(core.ReadRule, allow("src/")), edit("src/a"), "ask"},
		{as(core.EditRule, allow(`a\*`)), edit("ab"), "ask"},
		{as(core.PathRule, deny(".env")), read("innocent"), "deny"},
		{as(core.PathRule, deny("*.lock")), edit("a", "deep/b.lock"), "deny"},
		{as(core.PathRule, deny(".env")), w.running("cd src && cat ../.env"), "deny"},
		{as(core.PathRule, deny("~/elsewhere")), read("out/a"), "deny"},
		{as(core.PathRule, deny(w.project+"/out/*")), read(w.home + "/elsewhere/deep/a"), "deny"},
		{as(core.EditRule, deny("src/*")), w.running("echo x > src/a"), "deny"},
		{as(core.EditRule, deny("src/*")), w.running("cat src/a"), "ask"},
		{as(core.EditRule, deny("src/*")), w.running("git mv src/a b"), "deny"},
		{as(core.PathRule, deny(".env")), w.running("cat .en*"), "deny"},
		{as(core.PathRule, deny(".env")), w.running("cat *"), "deny"}, // The pattern matches a link to .env.
		{as(core.PathRule, deny("src/*")), w.running("rg --files src"), "deny"},
		{as(core.PathRule, deny("src/*")), w.running("grep -r x . --exclude-dir=src"), "ask"},
		{as(core.PathRule, deny("secrets/*")), w.running("kubectl get secrets"), "ask"},
		{as(core.ToolRule, allow("mcp__github__get_*")), tool("mcp__github__get_issue"), "allow"},
		{as(core.ToolRule, allow("mcp__github__get_*")), tool("mcp__github__delete_repo"), "ask"},
		{as(core.ToolRule, allow("*")), w.running("make"), "ask"},
		{as(core.ToolRule, allow("*")), edit("a"), "ask"},
		{as(core.ToolRule, deny("Bash")), w.running("make"), "deny"},
		{scoped(allow("make"), "~/project", "codex"), w.running("make"), "allow"},
		{scoped(allow("make"), w.project, ""), elsewhere, "ask"},
		{scoped(allow("make"), w.project[:len(w.project)-1], ""), w.running("make"), "ask"},
		{scoped(allow("*"), w.project, ""), w.running("cd .. && make"), "ask"},
		{scoped(allow("make"), "", "claude-code"), w.running("make"), "ask"},
		{scoped(deny("make"), w.project, ""), elsewhere, "deny"},
		{scoped(deny("make"), "/other", ""), w.running("make"), "ask"},
		{allow("make"), unsandboxed, "ask"},
		{allow("npm test*"), foreign(`npm test .\src --all`), "allow"},
		{allow("npm test*"), foreign("npm test; calc"), "ask"},
		{allow("npm test*"), foreign("npm test $env:X"), "ask"},
		{allow("npm test*"), foreign("npm test %X% ^"), "ask"},
		{allow("npm test*"), foreign("npm test (calc)"), "ask"},
		{allow("npm test*"), foreign("npm test\ncalc"), "ask"},
		{allow("*"), foreign("Remove-Item -Recurse x"), "ask"},
		{deny("git push*"), foreign(`cd x; & 'C:\Git\git.exe' push`), "deny"},
	} {
		if ruling := w.compile(c.rule).Judge(c.subject); decision(ruling) != c.want {
			t.Errorf("case %d, %+v on %+v: got %s (%v)", i, c.rule, c.subject.Call, decision(ruling), ruling.Why)
		}
	}
}

func TestAMalformedRuleIsRefusedWithTheReason(t *testing.T) {
	for rule, want := range map[core.Rule]string{
		allow(" "):                          "pattern is empty",
		allow("# x"):                        "pattern is empty",
		deny(`echo "x`):                     "does not parse",
		allow("npm test && rm *"):           "a rule for each command",
		allow("make > log"):                 "redirection",
		allow("CC=x make"):                  "sets variables",
		allow("echo $X"):                    "$X",
		allow(strings.Repeat("x", 5000)):    "4 KB",
		as(core.PathRule, allow("../*")):    "..",
		as(core.ToolRule, allow("Task(x)")): "brackets",
		as("colour", allow("x")):            "exactly one of",
		{Effect: "ask", Pattern: "x"}:       "effect",
		{Effect: core.Denied, Kind: core.CommandRule, Pattern: "x", Project: "here"}: "full path",
	} {
		if err := rules.Check(rule); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60v: %v", rule, err)
		}
	}
}

func TestAlwaysSavesWhatWasShownAndNoMore(t *testing.T) {
	w := newWorld(t)
	for _, c := range []struct{ line, pattern, wider, other string }{
		{"npm test --all", "npm test --all", "npm test*", "npm test"},
		{"npm run lint src", "npm run lint src", "npm run lint*", "npm run build"},
		{"rm old", "rm old", "", "rm old new"},
		{"ls *", `ls \*`, "", "ls src"},
		{`find . -name \*.go`, `find . -name '*'.go`, "", "find . -name a.go"},
		{`grep "a*" 'b*' c*`, `grep "a*" 'b*' c\*`, "", `grep ax 'b*' c*`},
		{"git push --force", "git push --force", "", "git push --force origin"},
		{"cd src && rm -rf *\n", `cd src && rm -rf \*`, "", "rm -rf *"},
		{"python3 <<E\nprint(2*3)\nE", "python3 <<E\nprint(2*3)\nE", "", "python3 <<E\nprint(2+3)\nE"},
	} {
		_, suggested := w.compile().JudgeRequest(w.running(c.line))
		want := core.Rule{Effect: core.Allowed, Kind: core.CommandRule, Pattern: c.pattern, Project: w.project}
		if !slices.Equal(suggested.Allow, []core.Rule{want}) || suggested.Wider != c.wider {
			t.Errorf("%s: %+v", c.line, suggested)
			continue
		}
		for effect, saved := range map[string][]core.Rule{"allow": suggested.Allow, "deny": suggested.Deny} {
			set := w.compile(saved...)
			wantOther := "ask"
			if effect == "deny" && strings.HasPrefix(c.other, c.line+" ") {
				wantOther = "deny" // A deny rule also catches its command with further arguments.
			}
			again := decision(set.Judge(w.running(c.line)))
			other := decision(set.Judge(w.running(c.other)))
			if again != effect || other != wantOther {
				t.Errorf("always %s %s: again it is %s, and %s is %s", effect, c.line, again, c.other, other)
			}
		}
	}
	_, suggested := w.compile().JudgeRequest(w.running("make > log"))
	if suggested.Allow != nil || suggested.WhyNot == nil || len(suggested.Deny) != 1 {
		t.Errorf("a redirection: %+v", suggested)
	}
}

func TestAlwaysOnAFlaggedCommandHoldsNoHigherThanItsFolder(t *testing.T) {
	w := newWorld(t)
	below := w.running("rm -rf *")
	below.Cwd += "/src"
	_, suggested := w.compile().JudgeRequest(below)
	set := w.compile(suggested.Allow...)
	there := decision(set.Judge(below))
	above := decision(set.Judge(w.running("rm -rf *")))
	if there != "allow" || above != "ask" {
		t.Errorf("there it is %s, and above %s", there, above)
	}
}

var hugeLines = map[string]string{
	"one word":      "echo " + strings.Repeat("x", 1<<20),
	"many words":    "echo" + strings.Repeat(" a/b", 60_000),
	"many commands": strings.Repeat("echo a;", 1<<17),
	"a long chain":  strings.Repeat("echo&&", 40_000) + "echo",
	"a long pipe":   strings.Repeat("sh|", 80_000) + "sh",
	"subshells":     strings.Repeat("(", 100_000) + "echo" + strings.Repeat(")", 100_000),
	"substitutions": strings.Repeat("echo $(", 30_000) + strings.Repeat(")", 30_000),
	"arithmetic":    "echo " + strings.Repeat("$((", 30) + "a" + strings.Repeat(") )", 30),
	"conditions":    strings.Repeat("if ", 20_000) + "echo" + strings.Repeat(";then a;fi", 20_000),
	"evals":         strings.Repeat("eval ", 3000) + "echo",
	"wrappers":      strings.Repeat("env ", 3900) + "echo",
	"braces":        "echo " + strings.Repeat("{1..99}", 9),
	"a deep path":   "echo; cat " + strings.Repeat(strings.Repeat("a/", 2000)+" ", 60),
	"folders":       strings.Repeat("cd a;cd b;", 500) + "cat c",
}

func TestAHugeOrDeepLineIsAsked(t *testing.T) {
	w := newWorld(t)
	set := w.compile(allow("echo*"), allow("eval*"), allow("env*"), deny("git push*"), as(core.PathRule, deny("secret")))
	for name, line := range hugeLines {
		if got := decision(set.Judge(w.running(line))); got != "ask" {
			t.Errorf("%s: %s", name, got)
		}
		if got := decision(set.Judge(w.running("git push; " + line))); got != "deny" {
			t.Errorf("%s after a denied command: %s", name, got)
		}
	}
}

func BenchmarkHugeLine(b *testing.B) {
	w := newWorld(b)
	set := w.compile(thousandRules()...)
	for name, line := range hugeLines {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				set.JudgeRequest(w.running(line))
			}
		})
	}
}

func thousandRules() (list []core.Rule) {
	for n := range 200 {
		list = append(
			list,
			allow(fmt.Sprintf("npm run task%d*", n)),
			allow(fmt.Sprintf("git tool%d *", n)),
			deny(fmt.Sprintf("git push remote%d*", n)),
			as(core.PathRule, deny(fmt.Sprintf("private%d/*", n))),
			as(core.ToolRule, allow(fmt.Sprintf("mcp__server%d__*", n))),
		)
	}
	return list
}

func BenchmarkThousandRules(b *testing.B) {
	w := newWorld(b)
	set := w.compile(thousandRules()...)
	subject := w.running("cd src && npm run task199 -- --watch a.js 2>&1 | git tool199 show")
	for b.Loop() {
		if ruling := set.Judge(subject); ruling.Verdict != core.Allowed {
			b.Fatal(ruling.Why)
		}
	}
}
