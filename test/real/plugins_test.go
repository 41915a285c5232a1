//go:build agents

package real_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"skerry/test/agenttest"
)

var plugins = map[string]string{
	"opencode": ".config/opencode/plugins/skerry.js",
	"pi":       ".pi/agent/extensions/skerry.js",
	"cline":    ".cline/plugins/skerry.js",
	"amp":      ".config/amp/plugins/skerry.ts",
}

// pluginHost returns the command line that runs an agent's installed plugin in host, a script that imitates the agent.
func (w *world) pluginHost(agent, host string) []string {
	if !w.Has(plugins[agent]) {
		w.Succeed("skerry", "connect", agent)
		w.Write(agent+".mjs", w.Read(plugins[agent]))
	}
	script := filepath.Join(agenttest.Root(), "test", "real", "testdata", host)
	return []string{"node", script, w.Path(agent + ".mjs"), agent}
}

func TestAPluginNeverThrowsNorKeepsItsAgentFromExiting(t *testing.T) {
	w := newWorld(t)
	allSurvive := func(when string) {
		for agent := range plugins {
			result := w.Run("env", w.pluginHost(agent, "careless.mjs")...)
			if result.Status != 0 || result.Err != "" || !strings.HasPrefix(result.Out, "survived") {
				t.Errorf("with Skerry %s, %s gives %+v", when, agent, result)
			}
		}
	}
	allSurvive("closed")
	skerry := w.StartSkerry("serve")
	allSurvive("running")
	agenttest.Must(t, skerry.Signal(syscall.SIGSTOP))
	allSurvive("frozen")
}

// Amp's events here are composed from its documentation.
func TestAmpsPluginOnComposedEvents(t *testing.T) {
	w := newWorld(t)
	command := w.Command("env", w.pluginHost("amp", "amp.mjs")...)
	input, err := command.StdinPipe()
	agenttest.Must(t, err)
	w.StartSkerry("serve")
	w.Watch()
	amp := w.Start(command)
	emit := func(name string, event fields) {
		event["thread"] = fields{"id": "T-1"}
		event["name"] = name
		agenttest.Must(t, json.NewEncoder(input).Encode(event))
	}
	hears := func(text string) {
		t.Helper()
		agenttest.Eventually(t, "Amp hears "+text, func() bool { return strings.Contains(amp.Output(), text) })
	}
	bash := func(command string) fields {
		return fields{"toolUseID": command, "tool": "Bash", "input": fields{"cmd": command}, "status": "done"}
	}

	emit("agent.start", fields{"message": "Paint it"})
	emit("tool.call", bash("make"))
	hears("tool.call has no handler")
	emit("state", fields{"state": "awaiting-approval"})
	w.UntilStates("waiting")
	edit := fields{"toolUseID": "e", "tool": "edit_file", "input": fields{"path": w.Path("paint.go")}, "status": "done"}
	emit("tool.result", edit)
	answer := fields{"role": "assistant", "content": []fields{{"type": "text", "text": "Painted."}}}
	emit("agent.end", fields{"status": "done", "messages": []fields{answer}})
	row := w.untilResult("Painted.")
	if row.Agent != "amp" || row.Cwd != w.Home || row.Title != "Paint it" || row.Evidence.EditedAt.IsZero() {
		t.Errorf("its row is %+v", row)
	}

	w.Succeed("skerry", "config", "set", "approvals.amp", "true")
	w.Write("given.txt", "the given words")
	w.Succeed("skerry", "give", row.ID, "given.txt")
	w.Succeed("skerry", "send", row.ID, "--", "And then")
	hears(`appended "And then"`)
	emit("agent.start", fields{"message": "And then"})
	hears("the given words")
	emit("tool.call", bash("touch one"))
	w.Succeed("skerry", "deny", w.untilAsked("touch one").ID, "--reason", "Not one")
	hears(`{"action":"reject-and-continue","message":"Not one"}`)
	emit("tool.call", bash("touch two"))
	w.Succeed("skerry", "allow", w.untilAsked("touch two").ID)
	hears(`{"action":"allow"}`)
	stop := w.Start(w.Command("skerry", "stop", row.ID))
	hears("cancelled")
	emit("agent.end", fields{"status": "cancelled"})
	if result := stop.Wait(); result.Status != 0 {
		t.Errorf("stop gives %+v", result)
	}
	w.UntilStates("idle")
	agenttest.Must(t, input.Close())
	if result := amp.Wait(); result.Status != 0 {
		t.Errorf("it ends with %+v", result)
	}
}
