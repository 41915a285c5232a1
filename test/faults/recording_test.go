//go:build linux

package faults_test

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"skerry/core"
	"skerry/test/agenttest"
)

const deskSettings = `# Mine
theme = "dark"
wait_seconds = 90
machine_name = "desk"
quiet_hours = "22:00-07:00"
keep_checkpoints_days = 3650
chat_provider = "custom"
chat_address = %q
models.custom = "small"
approvals.pi = true
`

// recordRelease makes the built programs store some of everything, and archives their files along with their answers.
func recordRelease(t *testing.T) {
	desk, laptop := releaseHomes(t)
	model := agenttest.StartModel(t)
	desk.Write(".skerry/config.toml", fmt.Sprintf(deskSettings, model.URL+"/v1"))
	laptop.Write(".skerry/config.toml", "machine_name = \"laptop\"\n")
	desk.Succeed("skerry", "connect", claude)
	onDesk := desk.StartSkerry("serve")
	onLaptop := laptop.StartSkerry("serve")
	desk.Watch()

	recordApprovals(desk)
	recordChat(desk, model)
	working := recordTurns(desk)
	for _, text := range queuedMessages {
		desk.Succeed("skerry", "send", working, "--", text)
	}
	laptop.Succeed("skerry", "join", desk.Pair("--listen", "127.0.0.1:47001").Link)

	stored := releaseRecord{
		Day:      core.DayOf(time.Now().UTC()),
		Sessions: querySaved(desk, "SELECT id FROM sessions"),
		Working:  working,
	}
	stored.Answers = stored.ask(desk)
	onLaptop.Stop(syscall.SIGTERM)
	onDesk.Stop(syscall.SIGTERM)
	text, err := json.MarshalIndent(stored, "", "\t")
	agenttest.Must(t, err)
	desk.Write("memory.json", string(text))
	archiveHomes(t)
}

func recordApprovals(box *agenttest.Box) {
	box.Succeed("skerry", "rule", "add", "allow", "npm test*")
	box.Succeed("skerry", "rule", "add", "deny", "git push --force*")
	for _, agent := range []string{claude, "codex"} {
		event := func(name string, more ...fields) string { return agenttest.Event(agent, name, more...) }
		build := agenttest.Bash("make")
		box.Tell(agent, event("UserPromptSubmit", fields{"prompt": "Halve the Größe of the 画像"}))
		box.Tell(agent, event("PreToolUse", build, fields{"tool_use_id": "c1"}))
		hook := box.Hook(agent, event("PermissionRequest", build))
		box.Succeed("skerry", "allow", box.UntilRequests(1)[0].ID)
		hook.WasTold("allow")
		box.Tell(agent, event("PostToolUse", build, fields{"tool_use_id": "c1", "tool_response": "built"}))
		box.Hook(agent, event("PermissionRequest", agenttest.Bash("npm test"))).WasTold("allow")
		box.Hook(agent, event("Stop", fields{"last_assistant_message": "It is **half** as big."})).Wait()
		box.Tell(agent, event("SessionEnd"))
	}
}

func recordChat(box *agenttest.Box, model *agenttest.Model) {
	model.OnTheSide(agenttest.Reply{Text: chatReply})
	client := box.Dial()
	agenttest.Must(box.T, core.Do(box.T.Context(), client, core.AskChat{Chat: "c", Question: "How did it go?"}))
	agenttest.Eventually(box.T, "the chat is answered", func() bool {
		chat, err := core.Ask(box.T.Context(), client, core.OpenChat{Chat: "c"})
		return err == nil && !chat.Exchanges[0].Open && chat.Exchanges[0].Reply != ""
	})
}

// recordTurns returns the id of a session that has finished two turns, and is in its third.
func recordTurns(box *agenttest.Box) string {
	for name, content := range projectAtFirst {
		box.Write("api/"+name, content)
		agenttest.Must(box.T, os.Chmod(box.Path("api/"+name), 0o644))
	}
	box.Commit("api")
	agent := box.Actor(claude, workingSession, "api")
	agent.Turn("echo second > edited.txt", "rm deleted.txt", "echo new > Größe.txt")
	agent.Turn("echo third > edited.txt", "mv moved.bin elsewhere.bin", "chmod +x run.sh")
	agent.Prompt("Think it over")
	sessions := box.UntilStates("ended", "ended", "working")
	return sessions[2].ID
}

// archiveHomes writes both homes to this version's archive, without programs, logs and sockets.
func archiveHomes(t *testing.T) {
	for _, pattern := range []string{
		"*/.skerry/bin", "*/.skerry/logs", "*/.skerry/*.lock", "*/.skerry/*.sock",
		"laptop/.skerry/*.db", "desk/api/.git/hooks",
	} {
		paths, _ := filepath.Glob(filepath.Join(releaseFolder, pattern))
		for _, path := range paths {
			agenttest.Must(t, os.RemoveAll(path))
		}
	}
	// O_EXCL keeps an existing archive safe, because a release's record never changes.
	file, err := os.OpenFile(archiveOf(core.Version), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	agenttest.Must(t, err)
	archive := zip.NewWriter(file)
	agenttest.Must(t, archive.AddFS(os.DirFS(releaseFolder)))
	agenttest.Must(t, archive.Close())
	agenttest.Must(t, file.Close())
}
