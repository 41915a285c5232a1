package rules_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"skerry/core"
)

func withSecrets(t *testing.T) world {
	w := newWorld(t)
	w.write(".env", "API_KEY=made-up\n")
	w.write(".gitignore", ".env\n")
	w.write("src/private/plan.txt", "the merger\n")
	w.write("src/a.go", "API_KEY, merger, TODO\n")
	w.git("init", "-q")
	return w
}

func (w world) grepping(pattern, more string) core.Subject {
	return w.in(core.Call{Tool: "Grep", Kind: core.CallSearch, Target: pattern, Input: more, Files: []string{"."}})
}

func TestASearchOfAFolderIsFlaggedIfItWouldShowASecret(t *testing.T) {
	w := withSecrets(t)
	set := w.compile(allow("grep*"), allow("rg*"), allow("find*"), allow("cat*"), as(core.ReadRule, allow("*")))
	for line, want := range map[string]string{
		"grep -rn API_KEY .": "ask", "grep -ri 'token\\|key'": "ask", "grep -r '' .": "ask", "grep -rv zzz .": "ask",
		"rg -uu KEY": "ask", "rg -g '.e*' KEY": "ask", "find . -name .env -exec cat {} +": "ask",
		"grep -rn TODO .": "allow", "grep -r api .": "allow", "grep -r 'main(' .": "allow",
		"grep -rn API_KEY src": "allow", "grep -rl API_KEY .": "allow",
		"grep -r API_KEY . --include='*.go'": "allow", "grep -r API_KEY --exclude=.env .": "allow",
		"rg API_KEY": "allow", "rg --hidden API_KEY": "allow", "find . -name '*.go' -exec cat {} +": "allow",
	} {
		w.expect(set, w.running(line), want)
	}
	w.write("src/server.key", "PRIVATE\n")
	if risks := set.Judge(w.grepping("private", "")).Risks; len(risks) != 1 {
		t.Errorf("the risks of the agent's own tool are %v", risks)
	}
}

func TestASearchOfAFolderIsDeniedIfItWouldShowADeniedFile(t *testing.T) {
	w := withSecrets(t)
	set := w.compile(allow("grep*"), allow("rg*"), as(core.ReadRule, deny("src/private/")),
		as(core.PathRule, deny(".env")))
	for line, want := range map[string]string{
		"grep -r API_KEY .": "deny", "rg merg.r": "deny", "cd src && grep -r merger": "deny",
		"grep -r merger ~": "deny",
		"git grep merger":  "deny", "git grep merger main": "deny", "git grep merger -- '*.go'": "ask",
		"git grep API_KEY": "ask",
		"rg TODO":          "allow", "rg API_KEY": "allow", "rg merger -g '!private'": "allow",
		"grep -r merger --exclude-dir=private": "allow",
	} {
		w.expect(set, w.running(line), want)
	}
	w.expect(set, w.grepping("merger", ""), "deny")
	w.expect(set, w.grepping("merger", `glob: "*.{go,md}"`), "ask")
	w.expect(set, w.grepping("merger", `output_mode: "count"`), "ask")
	w.expect(set, w.grepping("API_KEY", ""), "ask") // The agent's tool leaves out what git ignores.
}

func TestRemovingAFolderIsDeniedIfADeniedOneIsInIt(t *testing.T) {
	w := withSecrets(t)
	set := w.compile(as(core.EditRule, deny("src/private/")), as(core.EditRule, deny("docs/gone/")))
	for line, want := range map[string]string{
		"rm -rf src": "deny", "rm -rf .": "deny", "mv src lib": "deny", "git rm -r src": "deny",
		"mv a src": "ask", "git mv a src": "ask", "rm -rf src/a.go": "ask", "rm -rf docs": "ask", "touch src": "ask",
	} {
		w.expect(set, w.running(line), want)
	}
}

func BenchmarkSearchOfALargeProject(b *testing.B) {
	w := newWorld(b)
	for n := range 5000 {
		w.write(fmt.Sprintf("src/part%d/file%d.go", n%100, n), "")
	}
	set := w.compile(allow("grep*"), as(core.PathRule, deny(".env")), as(core.ReadRule, deny("private/")))
	for name, line := range map[string]string{
		"one file": "grep TODO src/part1/file1.go", "a pattern": "grep TODO src/part1/*.go",
		"all of it": "grep -r TODO .",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				set.Judge(w.running(line))
			}
		})
	}
}

func TestOtherWaysToSearchAFolderDoNotShowADeniedFile(t *testing.T) {
	w := withSecrets(t)
	set := w.compile(deny("Read(./.env)"))
	for _, line := range []string{
		"for f in .env*; do cat $f; done", "grep -rn API_KEY $(pwd)", "find . -type f | xargs grep -n API_KEY",
	} {
		w.expect(set, w.running(line), "deny")
	}
	w.expect(set, w.running("find . -name '*.go' | xargs grep API_KEY"), "ask")
	w.expect(set, w.grepping("API_KEY", `glob: "*.ts,.env*"`), "deny")
	w.expect(set, w.grepping("API_KEY", `glob: "*.ts *.{go,tsx}"`), "ask")
}

func TestALargeDeniedFileIsTriedLikeAnyOtherUntilThatWouldTakeTooLong(t *testing.T) {
	w := withSecrets(t)
	w.write("dev.sqlite", "\x00"+strings.Repeat("TODO ", 400_000))
	w.write("data/small.csv", strings.Repeat("1,2,3\n", 400_000))
	set := w.compile(allow("grep*"), deny("Read(*.sqlite)"), deny("Read(./data/**)"))
	w.expect(set, w.running("grep -rn TODO ."), "allow")
	w.expect(set, w.running("grep -ran TODO ."), "deny")

	// Nothing in the file matches, but finding that out would take longer than the hook waits.
	w.must(os.Truncate(w.project+"/data/small.csv", 1<<30))
	w.expect(set, w.running("grep -rn TODO ."), "deny")
}

func TestADeniedBinaryFileCountsWhenGrepIsToldToReadItAsText(t *testing.T) {
	w := newWorld(t)
	w.write("dev.sqlite", "\x00TODO\n")
	set := w.compile(allow("grep*"), deny("Read(*.sqlite)"))
	for line, want := range map[string]string{
		"grep -r --binary-files=text TODO .":          "deny",
		"grep -r --binary-files text TODO .":          "deny",
		"grep -r --binary-f=text TODO .":              "deny",
		"grep -r --binary-files=without-match TODO .": "allow",
		"grep -r --binary-files=binary TODO .":        "allow",
	} {
		w.expect(set, w.running(line), want)
	}
}

func TestADenyRuleMayNameItsAgentAsPeopleDo(t *testing.T) {
	w := newWorld(t)
	subject := w.running("make")
	subject.Agent = "claude-code"
	denying := deny("make")
	allowing := allow("make")
	denying.Agent = "Claude"
	allowing.Agent = "claude"
	w.expect(w.compile(denying), subject, "deny")
	w.expect(w.compile(allowing), subject, "ask")
}
