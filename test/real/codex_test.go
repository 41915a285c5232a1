//go:build agents

package real_test

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"skerry/test/agenttest"
)

// addHelloPatch makes Codex create hello.txt.
var addHelloPatch = reply{Tool: "apply_patch", Input: "*** Begin Patch\n*** Add File: hello.txt\n+hello\n*** End Patch"}

func connectedCodex(t *testing.T) *world {
	w := newWorld(t)
	w.Succeed("skerry", "connect", "codex")
	return w
}

func TestTwoCodexTerminalsUnderOneDaemonAreTwoRows(t *testing.T) {
	w := connectedCodex(t)
	desktop := w.atDesk()
	w.model.On("greet the api", says("Hello, api."))
	w.model.On("build the web", codexRuns("touch built.txt"), says("Built."))
	first := w.codex("api")
	first.Submit("greet the api")
	w.UntilStates("done")
	second := w.codex("web")
	if !w.Has(".codex/app-server-control") {
		t.Fatal("Codex is not in its shared-daemon mode")
	}
	// The daemon has the first terminal's environment. That the first terminal is in front says nothing about the second.
	desktop.OpenTerminal("First", w.Tmux("attach", "-t", "codex-api")...)
	second.Submit("build the web")

	sessions := w.UntilStates("done", "waiting")
	for i, want := range []struct{ project, title string }{{"api", "greet the api"}, {"web", "build the web"}} {
		if sessions[i].Cwd != w.Path(want.project) || sessions[i].Title != want.title {
			t.Errorf("row %d is %+v", i, sessions[i])
		}
	}
	desktop.Card()
	first.Close()
	if request := w.untilAsked("touch built.txt"); request.Session != sessions[1].ID {
		t.Errorf("the request is on the wrong row: %+v", request)
	}
	desktop.Press(agenttest.AllowButton)
	second.Shows("Built.")
	w.Until("the second is done", func(s agenttest.Status) bool { return s.Sessions[1].State == "done" })
	if !w.Has("web/built.txt") {
		t.Error("the command did not run in the second project")
	}
}

func TestCodexShowsItsOwnDialogWhenAskedToAndWhenItsTerminalIsInFront(t *testing.T) {
	w := connectedCodex(t)
	desktop := w.atDesk()
	w.model.On("make two files", codexRuns("touch first.txt"), codexRuns("touch second.txt"), says("Made both."))
	w.Succeed("skerry", "config", "set", "wait_seconds", "3600")
	terminal := w.codex("api", "--no-daemon")
	terminal.Submit("make two files")

	w.untilAsked("touch first.txt")
	desktop.Press(agenttest.TerminalButton)
	terminal.Shows(codex.dialog)
	if session := w.UntilStates("waiting")[0]; session.Status != "Needs you in its terminal" {
		t.Errorf("the session is %+v", session)
	}

	desktop.OpenTerminal("Codex", w.Tmux("attach", "-t", "codex-api")...)
	terminal.Press("Enter")
	terminal.Shows("touch second.txt")
	terminal.Shows(codex.dialog)
	w.UntilRequests(0)
	terminal.Press("Enter")
	w.UntilStates("done")
	terminal.Close()
	w.UntilStates("ended")
}

func TestCodexPatchesShowTheirDiffAndEscRemovesTheRequest(t *testing.T) {
	w := connectedCodex(t)
	w.StartSkerry("serve")
	w.Watch()
	w.model.On("add a file", addHelloPatch, says("Added."))
	terminal := w.codex("api", "--no-daemon")
	terminal.Submit("add a file")
	if text := w.UntilRequests(1)[0].Text; text != "Create "+w.Path("api/hello.txt")+"\n+hello" {
		t.Errorf("the request shows %q", text)
	}
	terminal.Press("Escape")
	w.UntilStates("idle")
}

func TestCodexCommandAllowedForTheSessionIsAskedAgainInAnotherFolder(t *testing.T) {
	w := connectedCodex(t)
	w.StartSkerry("serve")
	w.Watch()
	elsewhere := codexRuns("echo x >> count")
	elsewhere.Input.(fields)["workdir"] = w.Path("web")
	w.model.On("count thrice", codexRuns("echo x >> count"), codexRuns("echo x >> count"), elsewhere, says("Counted."))
	w.codex("api", "--no-daemon").Submit("count thrice")
	first := w.UntilRequests(1)[0]
	w.Succeed("skerry", "allow", first.ID, "--session")

	status := w.Until("it asks again or is done", func(s agenttest.Status) bool {
		return s.Sessions[0].State == "done" || len(s.Requests) == 1 && s.Requests[0].ID != first.ID
	})
	if w.Read("api/count") != "x\nx\n" || w.Has("web/count") {
		t.Fatalf("api counted %q, and web has run: %v", w.Read("api/count"), w.Has("web/count"))
	}
	if got := status.Requests[0].Cwd; got != w.Path("web") {
		t.Errorf("the request says that it runs in %s", got)
	}
}

func TestTheUsersOwnCodexHooksStayTrusted(t *testing.T) {
	w := newWorld(t)
	hooks := func(commands ...string) (groups []any) {
		for _, command := range commands {
			groups = append(groups, fields{"hooks": []fields{{"type": "command", "command": command}}})
		}
		return groups
	}
	w.writeJSON(".codex/hooks.json", fields{"hooks": fields{"Stop": hooks("echo before")}})
	w.Succeed("skerry", "connect", "codex")
	var file fields
	agenttest.Must(t, json.Unmarshal([]byte(w.Read(".codex/hooks.json")), &file))
	events := file["hooks"].(fields)
	events["Stop"] = append(events["Stop"].([]any), hooks("echo after")...)
	w.writeJSON(".codex/hooks.json", file)
	w.codex("api", "--no-daemon").Close()

	for _, step := range []string{"disconnect", "connect"} {
		w.Succeed("skerry", step, "codex")
		trust := w.codexTrust()
		if trust["echo before"] != "trusted" || trust["echo after"] != "trusted" {
			t.Errorf("after %s, Codex says %v", step, trust)
		}
	}
	if health := w.Health("codex"); health != "unheard" {
		t.Errorf("connected again, Codex is %s", health)
	}
}

// codexTrust asks Codex itself whether it trusts each hook, and returns its answers by the hook's command.
func (w *world) codexTrust() map[string]string {
	command := w.Command("env", "codex", "app-server")
	input, err := command.StdinPipe()
	agenttest.Must(w.T, err)
	server := w.Start(command)
	defer server.Wait()
	defer input.Close()
	list, _ := json.Marshal(fields{"id": 2, "method": "hooks/list", "params": fields{"cwds": []string{w.Path("api")}}})
	const greeting = `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}` + "\n" +
		`{"method":"initialized"}` + "\n"
	_, err = io.WriteString(input, greeting+string(list)+"\n")
	agenttest.Must(w.T, err)
	trust := map[string]string{}
	agenttest.Eventually(w.T, "Codex lists its hooks", func() bool {
		for line := range strings.Lines(server.Output()) {
			var answer struct {
				Result struct {
					Data []struct {
						Hooks []struct{ Command, TrustStatus string }
					}
				}
			}
			if json.Unmarshal([]byte(line), &answer) == nil && len(answer.Result.Data) > 0 {
				for _, hook := range answer.Result.Data[0].Hooks {
					trust[hook.Command] = hook.TrustStatus
				}
				return true
			}
		}
		return false
	})
	return trust
}
