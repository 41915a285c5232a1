package rules_test

import (
	"testing"

	"skerry/core"
	"skerry/core/rules"
)

func TestOnWindowsALineIsReadAsItsOwnShellsWould(t *testing.T) {
	rule := func(effect core.Verdict, pattern string) core.Rule {
		return core.Rule{Effect: effect, Kind: core.CommandRule, Pattern: pattern}
	}
	set, err := rules.Compile(
		[]core.Rule{rule(core.Allowed, "git status*"), rule(core.Allowed, "cmd *"), rule(core.Denied, "npm publish*")},
		rules.Machine{Home: "/home", Windows: true},
	)
	if err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]core.Verdict{
		"git status -s": core.Allowed, "git status 'a&del x'": core.Neutral, "del=notes.txt git status": core.Neutral, "do git status": core.Neutral, "cmd /c dir": core.Neutral,
		"npm.cmd publish": core.Denied, "cmd /d /C npm publish": core.Denied, `powershell -NoProfile -Command "npm publish"`: core.Denied,
	} {
		if got := set.Judge(
			core.Subject{Cwd: "/work", Call: core.Call{Kind: core.CallRun, Command: line}},
		); got.Verdict != want {
			t.Errorf("%q gives %+v", line, got)
		}
	}
}
