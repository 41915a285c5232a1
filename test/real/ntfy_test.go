//go:build agents

package real_test

import (
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"skerry/core"
	"skerry/test/agenttest"
)

// findTool returns the path of a program that is in a folder of .tools, or on the PATH.
func findTool(t *testing.T, folder, name string) string {
	for _, path := range []string{filepath.Join(agenttest.Root(), ".tools", folder, "bin", name), name} {
		if found, err := exec.LookPath(path); err == nil {
			return found
		}
	}
	t.Fatalf("%s is not installed; run make test-agents", name)
	return ""
}

// fetch returns the body at an address, or "" if the request fails.
func fetch(address string) string {
	response, err := http.Get(address)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

func TestARealNtfyIsWokenOnlyOnceTheJoinedDeskIsIdle(t *testing.T) {
	const topic = "http://127.0.0.1:2586/secret-topic"
	server := agenttest.NewBox(t)
	desk := newWorld(t)
	server.Write("ntfy.yml", "")
	ntfy := findTool(t, "cloud", "ntfy")
	server.Start(server.Command(ntfy, "serve", "--config", "ntfy.yml", "--listen-http", "127.0.0.1:2586",
		"--visitor-request-limit-exempt-hosts", "127.0.0.1"))
	agenttest.Eventually(t, "ntfy is up", func() bool {
		return strings.Contains(fetch("http://127.0.0.1:2586/v1/health"), "true")
	})
	published := func() string { return fetch(topic + "/json?poll=1") }
	told := func(text string) {
		t.Helper()
		agenttest.Eventually(t, "ntfy has "+text, func() bool { return strings.Contains(published(), text) })
	}
	server.StartSkerry("serve")
	phoneFolder := t.TempDir()
	// A phone that is in hand gets no alerts, so it is put away after each use.
	withPhone := func(actions ...core.Action) {
		phone, putAway := agenttest.NewPhone(t, phoneFolder)
		defer putAway()
		agenttest.Sees(t, phone, "the phone is connected", func(s *core.Snapshot) bool {
			return len(s.Machines) == 0 || s.Machines[0].State == core.LinkUp
		})
		for _, action := range actions {
			agenttest.Must(t, core.Do(t.Context(), phone, action))
		}
	}
	withPhone(core.Join{Link: server.Pair("--listen", "127.0.0.1:0").Link}, core.Subscribe{Ntfy: topic})
	desk.Succeed("skerry", "config", "set", "away_after_seconds", "6")
	screen := desk.atDesk()
	desk.Succeed("skerry", "join", server.Pair().Link)
	work := func(length time.Duration) {
		end := time.Now().Add(length)
		for time.Now().Before(end) {
			screen.Strike("x")
			time.Sleep(200 * time.Millisecond)
		}
	}
	work(3 * time.Second)
	event := agenttest.Event("planted-project", "PermissionRequest", agenttest.Bash("make planted"))
	hook := server.Hook("claude-code", event)
	request := desk.UntilRequests(1)[0]
	work(5 * time.Second)
	if early := published(); early != "" {
		t.Errorf("at the desk, ntfy has %s", early)
	}
	told("An agent needs you.")
	desk.Succeed("skerry", "allow", request.ID)
	hook.WasTold("allow")
	told("message_delete")
	if strings.Contains(published(), "planted") {
		t.Error("ntfy has private text")
	}

	withPhone(core.Subscribe{Ntfy: topic, Details: true})
	server.Hook("codex", agenttest.Event("café", "PermissionRequest", agenttest.Bash("make planted")))
	told(`:café","message":"make planted"`)
	deadline, _ := time.Parse(time.RFC3339, server.UntilRequests(1)[0].Deadline)
	if time.Until(deadline) < 5*time.Minute {
		t.Errorf("for a user who is away, it is held only until %v", deadline)
	}
}
