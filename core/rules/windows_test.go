package rules_test

import (
	"testing"

	"skerry/core"
	"skerry/core/rules"
)

func TestOnWindowsALineIsReadAsItsOwnShellsWould(t *testing.T) {
	list := []core.Rule{allow("git status*"), allow("cmd *"), deny("npm publish*")}
	set, err := rules.Compile(list, rules.Machine{Home: "/home", Windows: true})
	if err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]core.Verdict{
		"git status -s":            core.Allowed,
		"git status 'a&del x'":     core.Neutral,
		"del=notes.txt git status": core.Neutral,
		"do git status":            core.Neutral,
		"cmd /c dir":               core.Neutral,
		"npm.cmd publish":          core.Denied,
		"cmd /d /C npm publish":    core.Denied,
		`powershell -NoProfile -Command "npm publish"`: core.Denied,
	} {
		subject := core.Subject{Cwd: "/work", Call: core.Call{Kind: core.CallRun, Command: line}}
		if got := set.Judge(subject); got.Verdict != want {
			t.Errorf("%q gives %+v", line, got)
		}
	}
}
