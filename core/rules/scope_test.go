package rules_test

import (
	"os"
	"os/exec"
	"slices"
	"testing"

	"skerry/core"
	"skerry/core/rules"
)

func (w world) git(args ...string) {
	w.Helper()
	git := exec.Command("git", append([]string{"-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...)
	git.Dir = w.project
	git.Env = []string{"HOME=" + w.home, "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := git.CombinedOutput(); err != nil {
		w.Fatalf("git %q: %v\n%s", args, err, out)
	}
}

// withWorktrees makes the project a repository, and returns a world for each of two further checkouts.
func (w world) withWorktrees() (beside, inside world) {
	w.write("src/a.go", "")
	w.git("init", "-q")
	w.git("add", "src/a.go")
	w.git("commit", "-qm", "Start")
	beside = w
	inside = w
	beside.project = w.home + "/.skerry/worktrees/fix"
	inside.project = w.project + "/.claude/worktrees/try"
	w.git("worktree", "add", "-q", beside.project)
	w.git("worktree", "add", "-q", inside.project)
	return beside, inside
}

func forProject(project string, r core.Rule) core.Rule {
	r.Project = project
	return r
}

func (w world) editing(path string) core.Subject {
	return w.in(core.Call{Tool: "Edit", Kind: core.CallEdit, Files: []string{path}})
}

func (w world) expect(set *rules.Set, subject core.Subject, want string) {
	w.Helper()
	if ruling := set.Judge(subject); decision(ruling) != want {
		w.Errorf("%+v: got %s (%v), want %s", subject, decision(ruling), ruling.Why, want)
	}
}

func TestRulesHoldInEveryWorktreeOfTheirProject(t *testing.T) {
	w := newWorld(t)
	beside, inside := w.withWorktrees()
	set := w.compile(
		forProject("~/project", deny("make deploy*")), forProject(w.project, allow("make*")),
		forProject(w.project+"/src", allow("go test")), forProject(w.project, as(core.EditRule, allow("src/*"))),
		as(core.PathRule, deny("~/project/src/private/*")), as(core.EditRule, allow(w.project+"/docs/*")),
	)
	for _, checkout := range []world{w, beside, inside} {
		for line, want := range map[string]string{
			"make deploy": "deny", "make": "allow", "cd src && go test": "allow", "go test": "ask",
			"cat src/private/a": "deny", "cd " + beside.project + " && make": "allow", "make -C ~/elsewhere": "ask",
		} {
			w.expect(set, checkout.running(line), want)
		}
		for path, want := range map[string]string{
			"src/a.go": "allow", "docs/a": "allow", "src/private/a": "deny", "a": "ask",
		} {
			w.expect(set, checkout.editing(path), want)
		}
	}
}

func TestAlwaysInAWorktreeSavesForTheRepository(t *testing.T) {
	w := newWorld(t)
	beside, inside := w.withWorktrees()
	for _, subjectIn := range []func(world) core.Subject{
		func(w world) core.Subject { return w.running("make") },
		func(w world) core.Subject { return w.running("rm -rf dist") },
		func(w world) core.Subject { return w.editing("src/a.go") },
	} {
		_, want := w.compile().JudgeRequest(subjectIn(w))
		_, got := w.compile().JudgeRequest(subjectIn(beside))
		if !slices.Equal(got.Allow, want.Allow) || !slices.Equal(got.Deny, want.Deny) {
			t.Errorf("in the worktree it saves %+v, and in the repository %+v", got, want)
		}
		w.expect(w.compile(got.Allow...), subjectIn(inside), "allow")
		w.expect(w.compile(got.Deny...), subjectIn(inside), "deny")
	}
	if got := rules.ProjectFor(beside.project + "/src"); got != w.project+"/src" {
		t.Errorf("a new rule would name %s", got)
	}
}

func TestARuleThatNamesAWorktreeKeepsWorking(t *testing.T) {
	w := newWorld(t)
	beside, _ := w.withWorktrees()
	set := w.compile(
		forProject(beside.project, allow("make")), forProject(beside.project, deny("git push")),
		forProject(beside.project, as(core.EditRule, allow(beside.project+"/a"))),
	)
	w.expect(set, beside.running("make"), "allow")
	w.expect(set, beside.editing("a"), "allow")
	w.expect(set, beside.running("git push"), "deny")
	w.expect(set, w.running("make"), "ask")
	w.expect(set, w.running("git push"), "deny")
}

func TestAFolderThatOnlyClaimsToBeAWorktreeGetsNoAllowRules(t *testing.T) {
	w := newWorld(t)
	beside, _ := w.withWorktrees()
	pointer, err := os.ReadFile(beside.project + "/.git")
	w.must(err)
	copied := w
	copied.project = w.home + "/download"
	copied.write(".git", string(pointer))
	set := w.compile(forProject(w.project, allow("make")), forProject(w.project, deny("git push")))
	w.expect(set, copied.running("make"), "ask")
	w.expect(set, copied.running("git push"), "deny")
}

func TestAProjectsDenyRulesStopOtherSessionsThatReachIntoIt(t *testing.T) {
	w := newWorld(t)
	other := w
	other.project = w.home + "/elsewhere"
	set := w.compile(forProject(w.project, deny("git push")), forProject(w.project, as(core.PathRule, deny("*.sql"))))
	for line, want := range map[string]string{
		"git -C ../project push": "deny", "cd ~/project && git push": "deny", "env -C ../project git push": "deny",
		"cat ../project/a.sql": "deny", "git push": "ask", "cat a.sql": "ask", "(cd ~/project && ls); git push": "ask",
	} {
		w.expect(set, other.running(line), want)
	}
}

func TestAProjectMayHaveWildcards(t *testing.T) {
	w := newWorld(t)
	for project, want := range map[string]string{
		"~/*": "allow", "~/pro*": "allow", "~/else*": "ask", "~/*/src": "ask",
	} {
		w.expect(w.compile(forProject(project, allow("make"))), w.running("make"), want)
	}
	w.expect(w.compile(forProject("~/*", deny("make"))), w.running("make"), "deny")
}
