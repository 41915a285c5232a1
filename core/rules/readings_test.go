package rules_test

import (
	"slices"
	"strings"
	"testing"

	"skerry/core"
	"skerry/core/rules"
)

func TestARuleThatWouldNotDoWhatIsMeantIsRefusedWithTheRightSpelling(t *testing.T) {
	w := newWorld(t)
	for rule, want := range map[core.Rule]string{
		allow("git status.*"):                      "write git status*",
		allow(`^npm\s+test$`):                      "write npm test",
		deny("git (push|reset).*"):                 "write git {push,reset}*",
		as(core.ToolRule, allow("mcp__docs__.*")):  "write mcp__docs__*",
		as(core.ToolRule, allow("Bash")):           "write Bash(*)",
		deny("a" + strings.Repeat("{b,c}", 7)):     "more than 64",
		forProject("~/projcet", deny("git push")):  "no folder ~/projcet",
		forProject("~/source/*", deny("git push")): "no folder ~/source/*",
	} {
		if err := rules.CheckTyped(rule, w.home); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: %v", rule, err)
		}
		// Such a rule may already be in the file, and must not break it.
		if err := rules.Check(rule); err != nil && !strings.Contains(rule.Pattern, "(") {
			t.Errorf("%v does not load: %v", rule, err)
		}
	}
	for _, rule := range []core.Rule{
		allow("cat README.*"),
		allow("go test ./...*"),
		allow("git add .*"),
		allow(`grep '^a.*$' *`),
		deny("git push.*"),
		as(core.PathRule, allow(".env.*")),
		forProject("~/*", allow("ls")),
		forProject("~/project", allow("ls")),
	} {
		if err := rules.CheckTyped(rule, w.home); err != nil {
			t.Errorf("%v: %v", rule, err)
		}
	}
}

func TestClaudeCodesFormsForFilesAndTools(t *testing.T) {
	w := newWorld(t)
	tool := w.in(core.Call{Tool: "mcp__docs__search", Kind: core.CallOther})
	w.expect(w.compile(allow("Edit(/src/**/*.go)")), w.editing("src/a.go"), "allow")
	w.expect(w.compile(allow("Edit(/src/**/*.go)")), w.editing("a.go"), "ask")
	w.expect(w.compile(allow("Read(src/**)")), w.editing("src/a.go"), "ask")
	w.expect(w.compile(deny("Write(/"+w.home+"/a)")), w.editing("../a"), "deny")
	w.expect(w.compile(as(core.PathRule, deny("*.{pem,sql}"))), w.editing("a.sql"), "deny")
	w.expect(w.compile(as(core.ToolRule, deny("mcp__docs"))), tool, "deny")
	w.expect(w.compile(as(core.ToolRule, allow("mcp__doc"))), tool, "ask")
}

func TestAlwaysOnAFetchIsForItsSiteAlone(t *testing.T) {
	w := newWorld(t)
	fetching := func(text string) core.Subject {
		target, _, _ := strings.Cut(text, "\n")
		input := `url: "` + strings.NewReplacer(`\`, `\\`, "\n", `\n`).Replace(text) + `"`
		return w.in(core.Call{Tool: "web_fetch", Kind: core.CallFetch, Target: target, Input: input})
	}
	_, suggested := w.compile().JudgeRequest(fetching("https://docs.example/a"))
	want := forProject(w.project, as(core.ToolRule, allow("WebFetch(domain:docs.example)")))
	if !slices.Equal(suggested.Allow, []core.Rule{want}) {
		t.Fatalf("it would save %+v", suggested)
	}
	for text, want := range map[string]string{
		"https://DOCS.example:443/b": "allow", "https://other.example/": "ask",
		"https://docs.example.other.example": "ask",
		"https://docs.example@other.example": "ask", `https://other.example\@docs.example`: "ask",
		"https://docs.example/\nhttps://other.example/": "ask", "docs.example": "ask",
	} {
		w.expect(w.compile(suggested.Allow...), fetching(text), want)
	}
	w.expect(w.compile(suggested.Deny...), fetching("http://me@api.docs.example./a"), "deny")
	w.expect(w.compile(suggested.Deny...), fetching("https://mydocs.example"), "ask")
	_, suggested = w.compile().JudgeRequest(fetching("https://a.example/ and https://b.example/"))
	if suggested.Allow != nil {
		t.Errorf("for two sites it would save %+v", suggested.Allow)
	}
}

func TestADenyRuleHoldsAtTheEndOfAnyLine(t *testing.T) {
	w := newWorld(t)
	set := w.compile(deny("git push"), deny("rm -rf"), as(core.PathRule, deny("private/*")))
	for name, line := range hugeLines {
		for _, end := range []string{"\ngit push", "\ncat private/a"} {
			if got := decision(set.Judge(w.running(line + end))); got != "deny" {
				t.Errorf("%s, and then %q: %s", name, end, got)
			}
		}
	}
	w.expect(set, w.running("rm"+strings.Repeat(" a", 9000)+" -rf"), "deny")
	w.expect(set, w.running("cat"+strings.Repeat(" a.txt", 2000)+" private/a"), "deny")
}

func TestADenyRuleThatWasPastedFromAPageStillDenies(t *testing.T) {
	w := newWorld(t)
	for _, pattern := range []string{"git\u00a0push", "git push \u2014force", "git push\u200b", "git “push”"} {
		w.expect(w.compile(deny(pattern)), w.running("git push --force"), "deny")
	}
}
