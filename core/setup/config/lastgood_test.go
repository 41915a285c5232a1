package config_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skerry/core"
	"skerry/core/setup/config"
)

const (
	denyPush  = "[[rules]]\neffect = 'deny'\ncommand = 'git push*'\n"
	denySudo  = "[[rules]]\neffect = 'deny'\ncommand = 'sudo'\n"
	allowMake = "[[rules]]\neffect = 'allow'\ncommand = 'make'\n"
	allowGit  = "[[rules]]\neffect = 'allow'\ncommand = 'git *'\n"
	syntaxBad = "theme = dark\n"
)

// inForce lists the rules in order of their text, each after + or -.
func inForce(path string) (string, error) {
	list, problem := config.RulesInForce(path)
	var texts []string
	for _, rule := range list {
		sign := "-"
		if rule.Effect == core.Allowed {
			sign = "+"
		}
		texts = append(texts, sign+rule.Pattern)
	}
	slices.Sort(texts)
	return strings.Join(texts, ", "), problem
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wasGood saves a good file and loads it once, so that its rules are the last good rules. It returns the path.
func wasGood(t *testing.T, content string) string {
	path := saved(t, content)
	_, err := config.RulesInForce(path)
	must(t, err)
	return path
}

func TestWhichRulesHoldWhileTheFileIsBroken(t *testing.T) {
	const both = denyPush + allowMake
	const asBefore = "+make, -git push*"
	const withSudo = asBefore + ", -sudo"
	utf16 := "\xff\xfe" + strings.Join(strings.Split("\n"+denySudo, ""), "\x00") + "\x00"
	for name, c := range map[string]struct{ before, after, want string }{
		"a slip above":              {both, syntaxBad + both, asBefore},
		"a slip below":              {both, both + "oops = [\n", asBefore},
		"a bad setting":             {both, "wait_seconds = 0\n" + both, asBefore},
		"a setting below":           {"", both + "wait_seconds = 5\n", asBefore},
		"a first start":             {"", syntaxBad + both, asBefore},
		"as Windows saves it":       {"", "\ufeff" + strings.ReplaceAll(both+"[x\n", "\n", "\r\n"), asBefore},
		"a deny added":              {both, syntaxBad + both + denySudo, withSudo},
		"a deny removed":            {both, syntaxBad + allowMake, asBefore},
		"a deny without quotes":     {both, both + "[[rules]]\neffect = deny\ncommand = sudo # no\n", withSudo},
		"a deny with curly quotes":  {both, both + "[[rules]]\neffect = “deny”\ncommand = “sudo”\n", withSudo},
		"a deny with a bad header":  {both, both + "[[rule]\neffect = 'deny'\ncommand = 'sudo'\n", withSudo},
		"a deny with no header":     {both, both + "effect = 'deny'\ncommand = 'sudo'\n", withSudo},
		"a deny with a bad key":     {both, both + denySudo + "projct = '/x'\n", withSudo},
		"a deny by another name":    {both, both + "[[rules]]\naction = 'Block'\ncommand = 'sudo'\n", withSudo},
		"a deny with a bad project": {both, both + denySudo + "project = 'here'\n", withSudo},
		"a deny that is unclear":    {allowGit, allowGit + allowMake + "[[rules]]\ncomand = 'git push'\n", "+make"},
		"a deny as a list": {
			"", allowGit + allowMake + "[[rules]]\neffect = 'deny'\ncommand = ['git push', 'sudo']\n",
			"+make, -['git push', 'sudo']",
		},
		"a deny for another tool": {
			"", allowGit + allowMake + "[[rules]]\neffect = 'deny'\ncommand = 'Shell(git push)'\n", "+make",
		},
		"a deny as Claude Code's table": {
			"", allowGit + allowMake + "[permissions]\ndeny = [\n'Bash(git push:*)',\n]\n", "+make",
		},
		"an allow removed":           {both, syntaxBad + denyPush, "-git push*"},
		"an allow commented out":     {allowMake, syntaxBad + "#" + strings.ReplaceAll(allowMake, "\n", "\n#"), ""},
		"an allow narrowed badly":    {both, both + "projct = '/x'\n", "-git push*"},
		"an allow's project is open": {both, both + "project = '/x\n", "-git push*"},
		"a new allow with a slip":    {"", allowMake + "only = 'here'\n", ""},
		"one bad rule": {
			"", both + "[[rules]]\neffect = 'deny'\ncommand = 'echo \"'\n" + denySudo,
			withSudo,
		},
		"one bad rule in a list": {"", "rules = [{effect = 'deny', command = 'sudo'}, {effect = 1}]", "-sudo"},
		"nothing left":           {both, "}{", "-git push*"},
		"UTF-16":                 {both, utf16, "-git push*, -sudo"},
	} {
		path := wasGood(t, c.before)
		must(t, os.WriteFile(path, []byte(c.after), 0o600))
		got, problem := inForce(path)
		if got != c.want || problem == nil || !strings.Contains(problem.Error(), "line ") {
			t.Errorf("%s: the rules are %q, and the problem is %v", name, got, problem)
		}
	}
}

func TestDenyRulesHoldWhileTheFileCannotBeRead(t *testing.T) {
	for name, replace := range map[string]func(path string) error{
		"a folder":          func(path string) error { return os.Mkdir(path, 0o700) },
		"a link to nowhere": func(path string) error { return os.Symlink("unmounted/config.toml", path) },
		"too large":         func(path string) error { return os.WriteFile(path, make([]byte, 5<<20), 0o600) },
	} {
		path := wasGood(t, denyPush+allowMake)
		must(t, os.Remove(path))
		must(t, replace(path))
		if got, problem := inForce(path); got != "-git push*" || problem == nil {
			t.Errorf("%s: the rules are %q, and the problem is %v", name, got, problem)
		}
	}
}

func TestARuleThatWasRemovedOnPurposeDoesNotComeBack(t *testing.T) {
	rule := core.Rule{Effect: core.Denied, Kind: core.CommandRule, Pattern: "git push*"}
	for name, remove := range map[string]func(path string) error{
		"by a command": func(path string) error { return config.ChangeRules(path, nil, []string{rule.ID()}) },
		"by emptying":  func(path string) error { return os.WriteFile(path, nil, 0o600) },
		"by deleting":  os.Remove,
	} {
		path := wasGood(t, denyPush)
		must(t, remove(path))
		if got, problem := inForce(path); got != "" || problem != nil {
			t.Errorf("%s: the rules are %q, and the problem is %v", name, got, problem)
		}
		must(t, os.WriteFile(path, []byte(syntaxBad), 0o600))
		if got, _ := inForce(path); got != "" {
			t.Errorf("%s, and then broken: the rules are %q", name, got)
		}
	}
}

func TestARuleAddedWhileSkerryIsClosedIsAmongTheLastGood(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.toml")
	must(t, config.ChangeRules(path, []core.Rule{{Effect: core.Denied, Kind: core.CommandRule, Pattern: "sudo"}}, nil))
	must(t, os.WriteFile(path, []byte("}{"), 0o600))
	if got, _ := inForce(path); got != "-sudo" {
		t.Errorf("the rules are %q", got)
	}
}

func TestASettingBelowTheRulesIsToldWhereItBelongs(t *testing.T) {
	for _, setting := range []string{"wait_seconds = 5", "theme = 'dark'", "programs.codex = 'x'"} {
		_, err := config.Load(saved(t, denyPush+"\n"+setting))
		if err == nil || !strings.Contains(err.Error(), "line 5") ||
			!strings.Contains(err.Error(), "settings go above") {
			t.Errorf("%s: %v", setting, err)
		}
	}
}
