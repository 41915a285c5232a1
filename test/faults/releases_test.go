//go:build linux

package faults_test

import (
	"archive/zip"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/store/database"
	"skerry/test/agenttest"
)

var record = flag.Bool("record", false, "add what this version stores to testdata")

// releaseFolder is where every record is both made and opened,
// because checkpoints and agents' settings name files by their full paths.
const releaseFolder = "/tmp/skerry-release"

// Every record holds these values.
const (
	workingSession = "working"
	chatReply      = "It went well."
)

var (
	queuedMessages = []string{"/first, über\nzwei Zeilen", "second 🙂"}
	projectAtFirst = map[string]string{
		"edited.txt":  "first\r\n",
		"deleted.txt": "only here\n",
		"moved.bin":   "\x00\xff\x01",
		"run.sh":      "echo run\n",
	}
)

// A releaseRecord holds the answers that a release gave about its own data. It is archived with that data.
type releaseRecord struct {
	Day      core.Day
	Sessions []string
	Working  string // the session that was in mid-turn
	Answers  map[string]any
}

// ask puts the record's queries to the Skerry that runs in the box, and returns the answers by name.
func (r releaseRecord) ask(box *agenttest.Box) map[string]any {
	queries := map[string]core.Query{
		"history": core.History{Limit: 9},
		"rules":   core.Rules{},
		"day":     r.Day,
		"chat":    core.OpenChat{Chat: "c"},
		"search":  core.Search{Text: "größe", Limit: 9},
		"now":     core.CurrentSnapshot{},
		"changes": core.ChangedFiles{Scope: core.Scope{Session: r.Working, Turn: 2}},
	}
	for _, id := range r.Sessions {
		queries["timeline of "+id] = core.Timeline{Session: id, Limit: 99}
	}
	client := box.Dial()
	answers := map[string]any{}
	for name, query := range queries {
		var answer any
		agenttest.Must(box.T, client.Ask(box.T.Context(), query, &answer))
		answers[name] = answer
	}
	answers["settings"] = answers["now"].(fields)["settings"]
	delete(answers, "now")
	answers["changes"] = answers["changes"].(fields)["files"]
	return answers
}

// lostValues describes each JSON value of before that is missing or different in now. A later release may add fields.
func lostValues(path string, before, now any) (paths []string) {
	switch before := before.(type) {
	case fields:
		now, _ := now.(fields)
		for key, value := range before {
			if key != "has_body" { // bodies expire
				paths = append(paths, lostValues(path+"/"+key, value, now[key])...)
			}
		}
		return paths
	case []any:
		if now, _ := now.([]any); len(now) == len(before) {
			for i, value := range before {
				paths = append(paths, lostValues(fmt.Sprint(path, "/", i), value, now[i])...)
			}
			return paths
		}
	}
	if !reflect.DeepEqual(before, now) {
		paths = append(paths, fmt.Sprintf("%s was %v, and is %v", path, before, now))
	}
	return paths
}

func TestWhatEachReleaseStoredOpensWhole(t *testing.T) {
	if *record {
		t.Run("recording", recordRelease)
	}
	if _, err := os.Stat(archiveOf(core.Version)); err != nil {
		t.Errorf("run this test with -record: %v", err)
	}
	archives, _ := filepath.Glob(archiveOf("*"))
	for _, path := range archives {
		t.Run(filepath.Base(path), func(t *testing.T) { checkOpensWhole(t, path) })
	}
}

func archiveOf(version string) string { return filepath.Join("testdata", version+".zip") }

// releaseHomes returns a workstation and a device, on a file system that only these tests' mount namespace sees.
func releaseHomes(t *testing.T) (desk, laptop *agenttest.Box) {
	agenttest.Must(t, os.MkdirAll(releaseFolder, 0o755))
	agenttest.Must(t, syscall.Mount("none", releaseFolder, "tmpfs", 0, "mode=700"))
	// An archive does not keep modes, and checkpoints compare them.
	umask := syscall.Umask(0o022)
	t.Cleanup(func() {
		syscall.Umask(umask)
		_ = syscall.Unmount(releaseFolder, syscall.MNT_DETACH)
	})
	home := func(name string) *agenttest.Box {
		box := agenttest.NewBox(t)
		box.Home = filepath.Join(releaseFolder, name)
		box.Env = append(box.Env, "HOME="+box.Home, "TZ=UTC")
		return box
	}
	return home("desk"), home("laptop")
}

func checkOpensWhole(t *testing.T, path string) {
	desk, laptop := releaseHomes(t)
	archive, err := zip.OpenReader(path)
	agenttest.Must(t, err)
	agenttest.Must(t, os.CopyFS(releaseFolder, archive))
	agenttest.Must(t, archive.Close())
	var before releaseRecord
	agenttest.Must(t, json.Unmarshal([]byte(desk.Read("memory.json")), &before))
	keepSessionsAlive(desk)

	desk.StartSkerry("serve")
	for _, what := range lostValues(path, before.Answers, before.ask(desk)) {
		t.Error(what)
	}
	if problems := desk.Status().Problems; len(problems) > 0 {
		t.Errorf("it reports %q", problems)
	}
	checkChat(desk)
	checkQueuedMessages(desk)
	checkCheckpoints(desk, before.Working)
	checkPairedDevice(desk, laptop)
	checkApproval(desk, "afterwards")
	databases, _ := filepath.Glob(desk.Path(".skerry/checkpoints/*.db"))
	for _, file := range append(databases, desk.Path(".skerry/skerry.db")) {
		checkIntegrity(desk, strings.TrimPrefix(file, desk.Home))
	}
}

// keepSessionsAlive makes the live sessions look like agents that run on through an upgrade.
// The processes that were recorded are long gone.
func keepSessionsAlive(box *agenttest.Box) {
	db := database.Connect(box.Path(".skerry/skerry.db"), "mode=rw")
	const statement = "UPDATE sessions SET data = json_set(json_remove(data, '$.runner'), '$.heard_at', ?) WHERE live"
	_, err := db.Exec(statement, time.Now().Format(time.RFC3339Nano))
	agenttest.Must(box.T, err)
	agenttest.Must(box.T, db.Close())
}

func checkChat(box *agenttest.Box) {
	chat, err := core.Ask(box.T.Context(), box.Dial(), core.OpenChat{Chat: "c"})
	if err != nil || len(chat.Exchanges) != 1 || chat.Exchanges[0].Reply != chatReply {
		box.T.Errorf("the chat is %+v: %v", chat, err)
	}
}

// checkQueuedMessages checks that the queued messages are delivered.
// It ends turns with the hook command that the release put in the agent's settings.
func checkQueuedMessages(box *agenttest.Box) {
	var settings struct {
		Hooks struct {
			Stop []struct {
				Hooks []struct {
					Command string
				}
			}
		}
	}
	agenttest.Must(box.T, json.Unmarshal([]byte(box.Read(".claude/settings.json")), &settings))
	hook := settings.Hooks.Stop[0].Hooks[0]
	endTurn := func() string {
		command := box.Command("sh", "-c", hook.Command)
		command.Stdin = strings.NewReader(agenttest.Event(workingSession, "Stop", fields{"cwd": box.Path("api")}))
		return box.Start(command).Wait().Out
	}
	for _, text := range queuedMessages {
		var reply struct {
			HookSpecificOutput struct{ AdditionalContext string }
		}
		out := endTurn()
		err := json.Unmarshal([]byte(out), &reply)
		if err != nil || !strings.HasSuffix(reply.HookSpecificOutput.AdditionalContext, text) {
			box.T.Errorf("in place of %q, the agent got %q", text, out)
		}
	}
	if out := endTurn(); out != "" {
		box.T.Errorf("after its messages, the agent got %q", out)
	}
}

func checkCheckpoints(box *agenttest.Box, session string) {
	box.Succeed("skerry", "restore", session, "--turn", "2")
	if got := box.Read("api/edited.txt"); got != "second\n" {
		box.T.Errorf("after undoing the second turn, the file has %q", got)
	}
	box.Succeed("skerry", "restore", session, "--turn", "1")
	want := agenttest.FolderState{}
	for name, content := range projectAtFirst {
		want[name] = "-rw-r--r-- " + content
	}
	got := box.FolderState("api")
	maps.DeleteFunc(got, func(name, _ string) bool { return strings.HasPrefix(name, ".git/") })
	if !maps.Equal(got, want) {
		box.T.Errorf("after undoing both turns, the project is %q", got)
	}
}

func checkPairedDevice(desk, laptop *agenttest.Box) {
	laptop.StartSkerry("serve")
	hook := askToRunMake(desk, "far")
	laptop.Succeed("skerry", "allow", laptop.UntilRequests(1)[0].ID)
	hook.WasTold("allow")
}
