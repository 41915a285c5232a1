package cli_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"skerry/test/agenttest"
)

// check returns the rules' decision on a command line, followed by its risks.
func check(box *agenttest.Box, line ...string) string {
	var ruling struct {
		Decision string
		Risks    []string
	}
	out := box.Succeed("skerry", append([]string{"rule", "check", "--json", "--"}, line...)...)
	agenttest.Must(box.T, json.Unmarshal([]byte(out), &ruling))
	return strings.Join(append([]string{ruling.Decision}, ruling.Risks...), ": ")
}

func TestRulesAreManagedWithoutTheAppAndLeaveTheFileAsItWas(t *testing.T) {
	box := newBox(t)
	const mine = "\ufeff# mine\r\ntheme = 'dark'\r\n"
	box.Write(".skerry/config.toml", mine)
	box.Succeed("skerry", "rule", "add", "allow", "npm test*")
	box.Succeed("skerry", "rule", "add", "allow", "npm test*")
	id := strings.Fields(box.Succeed("skerry", "rule", "add", "deny", "git push*"))[0]
	fails(t, box.Run("skerry", "rule", "add", "allow", `echo "x`), "does not parse")
	for want, line := range map[string][]string{
		"allow":                                {"npm", "test", "a b; c"},
		"ask":                                  {"npm test && touch x"},
		"deny":                                 {"sh", "-c", "git push"},
		"ask: Deletes recursively or by force": {"rm", "-r", "-f", "x"},
	} {
		if got := check(box, line...); got != want {
			t.Errorf("%q: %s", line, got)
		}
	}
	if list := box.Succeed("skerry", "rule", "list"); strings.Count(list, "\n") != 2 {
		t.Errorf("the list is:\n%s", list)
	}
	box.Succeed("skerry", "rule", "remove", "npm test*")
	box.Succeed("skerry", "rule", "remove", id)
	fails(t, box.Run("skerry", "rule", "remove", id), "No rule matches")
	fails(t, box.Run("skerry", "rule", "add", "maybe", "x"), `"skerry rule add --help"`)
	fails(t, box.Run("skerry", "nonsense"), `"skerry --help"`)
	if got := box.Read(".skerry/config.toml"); got != mine {
		t.Errorf("the file is now %q", got)
	}
}

func TestRulesSettleRequestsAndADenyAlsoStopsWhatWouldNotHaveAsked(t *testing.T) {
	box, _ := serving(t)
	box.Succeed("skerry", "rule", "add", "allow", "git *")
	box.Succeed("skerry", "rule", "add", "deny", "git push*")
	box.Succeed("skerry", "rule", "add", "deny", ".env")
	box.Succeed("skerry", "rule", "add", "allow", "mcp__docs__*", "--agent", "my-tool")
	for _, agent := range []string{"claude-code", "codex", "my-tool"} {
		asks(box, agent, "s", "git log").WasTold("allow")
		contains(t, asks(box, agent, "s", "git -C x push").WasTold("deny"), "git push*")
		box.Tell(agent, event("s", "PreToolUse", bash("git log")))
		contains(t, box.Hook(agent, event("s", "PreToolUse", bash("env git push"))).Wait().Out, `"permissionDecision":"deny"`)
	}
	for tool, input := range map[string]fields{
		"Read": {"file_path": "/work/s/.env"}, "Grep": {"pattern": ".", "glob": ".env"}, "Monitor": {"command": "git push"},
	} {
		call := fields{"tool_name": tool, "tool_input": input}
		contains(t, box.Hook("claude-code", event("s", "PreToolUse", call)).Wait().Out, `"permissionDecision":"deny"`)
	}
	box.Hook("my-tool", event("s", "PermissionRequest", fields{"tool_name": "mcp__docs__search"})).WasTold("allow")

	asks(box, "claude-code", "s", "git log && touch x")
	unsandboxed := fields{"command": "git log", "dangerouslyDisableSandbox": true}
	box.Hook("claude-code", event("s", "PermissionRequest", fields{"tool_name": "Bash", "tool_input": unsandboxed}))
	box.Hook("claude-code", event("s", "PermissionRequest", fields{"tool_name": "mcp__docs__search"}))
	box.UntilRequests(3)
	asks(box, "claude-code", "s", "git reset --hard")
	if risks := box.UntilRequests(4)[3].Risks; len(risks) != 1 {
		t.Errorf("its risks are %q", risks)
	}
}

func TestAlwaysIsLiteralAndForTheProject(t *testing.T) {
	box, _ := serving(t)
	first := asks(box, "claude-code", "api", "ls *")
	id := box.UntilRequests(1)[0].ID
	queued := asks(box, "claude-code", "api", "ls *")
	box.UntilRequests(2)
	contains(t, box.Succeed("skerry", "allow", id, "--always"), `ls \*`, "/work/api")
	first.WasTold("allow")
	queued.WasTold("allow")
	asks(box, "codex", "api", "ls *").WasTold("allow")
	asks(box, "claude-code", "web", "ls *")
	box.UntilRequests(1)

	other := asks(box, "claude-code", "api", "ls src > list")
	id = box.UntilRequests(2)[1].ID
	fails(t, box.Run("skerry", "allow", id, "--always"), "redirection")
	box.Succeed("skerry", "deny", id, "--always")
	other.WasTold("deny")
	asks(box, "claude-code", "api", "ls src > list").WasTold("deny")
}

func TestADenyRuleBeatsASessionGrantAndSettlesWhatIsOpen(t *testing.T) {
	box, _ := serving(t)
	asks(box, "claude-code", "s", "make")
	box.Succeed("skerry", "allow", "--session", box.UntilRequests(1)[0].ID)
	open := asks(box, "claude-code", "s", "make all")
	box.UntilRequests(1)
	box.Succeed("skerry", "rule", "add", "deny", "make*")
	open.WasTold("deny")
	asks(box, "claude-code", "s", "make").WasTold("deny")
}

func TestWhileTheFileIsBrokenTheLastGoodRulesHoldAcrossARestart(t *testing.T) {
	box, skerry := serving(t)
	box.Succeed("skerry", "rule", "add", "allow", "make")
	box.Succeed("skerry", "rule", "add", "deny", "git push*")
	const slip = "\n[[rules]]\neffect = 'allow'\ncommand = 'ls'\nprojct = '/x'\n"
	box.Write(".skerry/config.toml", box.Read(".skerry/config.toml")+slip)
	theyHold := func() {
		status := box.Until("it is reported", func(s agenttest.Status) bool { return len(s.Problems) == 1 })
		contains(t, status.Problems[0], "line 9", "projct")
		asks(box, "claude-code", "s", "make").WasTold("allow")
		unasked := box.Hook("claude-code", event("s", "PreToolUse", bash("git push origin")))
		contains(t, unasked.Wait().Out, `"permissionDecision":"deny"`)
	}
	theyHold()
	skerry.Stop(os.Kill)
	for line, want := range map[string]string{"make": "allow", "git push": "deny", "ls": "ask"} {
		if got := check(box, line); got != want {
			t.Errorf("with the app closed, %s gives %s", line, got)
		}
	}
	listed := box.Run("skerry", "rule", "list")
	fails(t, listed, "line 9")
	contains(t, listed.Out, "git push*")
	box.StartSkerry("serve")
	theyHold()
}

func TestARuleIsSavedAsMeantOrRefused(t *testing.T) {
	box := newBox(t)
	box.Write("src/api/main.go", "")
	box.Succeed("skerry", "rule", "add", "deny", "Bash(git push:*)", "--project", "~/src/*")
	contains(t, box.Succeed("skerry", "rule", "add", "deny", "Read(./private/**)"), "Deny reading")
	for folder, want := range map[string]string{"~/src/api": "deny", "~": "ask"} {
		out := box.Succeed("skerry", "rule", "check", "--project", folder, "--", "git push origin main")
		if !strings.HasPrefix(out, want) {
			t.Errorf("in %s: %s", folder, out)
		}
	}
	fails(t, box.Run("skerry", "rule", "add", "deny", "make", "--project", "~/scr/api"), "no folder")
	fails(t, box.Run("skerry", "rule", "add", "allow", "git status.*"), "write git status*")
}

func TestADenyRuleForANameThatIsThereProtectsThatFileAndDoctorNamesAMissingProject(t *testing.T) {
	box := agenttest.NewBox(t)
	box.Write("secrets/key.txt", "made up")
	box.Write("Dockerfile", "FROM scratch")
	box.Write("git/notes.txt", "")
	commands := map[string]string{"secrets": "cat secrets/key.txt", "Dockerfile": "rm Dockerfile", "git": "git log"}
	for name, line := range commands {
		box.Succeed("skerry", "rule", "add", "deny", name)
		if said := box.Run("skerry", "rule", "check", "--json", "--", line).Out; !strings.Contains(said, `"deny"`) {
			t.Errorf("with %s denied, %s gives %s", name, line, said)
		}
	}
	box.Append(".skerry/config.toml", "\n[[rules]]\neffect = 'deny'\ncommand = 'sudo'\nproject = '~/apii'\n")
	if said := box.Run("skerry", "doctor").Out; !strings.Contains(said, "no folder ~/apii") {
		t.Errorf("doctor says %s", said)
	}
}
