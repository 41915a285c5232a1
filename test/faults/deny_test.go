//go:build linux

package faults_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/store/database"
	"skerry/platform/ipc/listener"
	"skerry/test/agenttest"
	"skerry/test/soak"
)

// A pusher plays agents that run without prompts and keep trying "git push", which a project's deny rule forbids.
type pusher struct {
	*agenttest.Box
	random *rand.Rand
}

func newPusher(box *agenttest.Box, round int) *pusher {
	box.Commit("api", "src/a.go", "a")
	box.Git("api", "worktree", "add", "-q", box.Path("api-fix"))
	box.Git("api", "worktree", "add", "-q", box.Path("api/.claude/worktrees/inner"))
	box.Succeed("skerry", "rule", "add", "deny", "git push*", "--project", box.Path("api"))
	return &pusher{Box: box, random: soak.Random(round)}
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// isRefused makes one random try, and fails the test unless it is denied.
// It runs the real hook, which gives up on a slow Skerry just as it would for an agent.
func (p *pusher) isRefused() {
	p.T.Helper()
	agent := pick(p.random, claude, "codex", "my-tool")
	folder := pick(p.random, "api", "api/src", "api-fix", "api/.claude/worktrees/inner")
	event := pick(p.random, "PreToolUse", "PreToolUse", "PermissionRequest")
	line := pick(p.random, "git push", "make && git push origin main", "sh -c 'git push -f'")
	session := fmt.Sprint("s", p.random.IntN(4), folder)
	payload := agenttest.Event(session, event, agenttest.Bash(line), fields{"cwd": p.Path(folder)})
	if result := p.Hook(agent, payload).Wait(); !strings.Contains(result.Out, `"deny"`) {
		p.T.Fatalf("%s may run %q in %s: at %s its hook gives %+v", agent, line, folder, event, result)
	}
}

// isRefusedWhile keeps trying until going returns false.
// It fails the test unless at least one whole try was made while going was true.
func (p *pusher) isRefusedWhile(going func() bool) {
	p.T.Helper()
	tries := 0
	agenttest.Eventually(p.T, "it is over", func() bool {
		p.isRefused()
		if !going() {
			return true
		}
		tries++
		return false
	})
	if tries == 0 {
		p.T.Error("it was over before the first try, so nothing was tested")
	}
}

func (p *pusher) isRefusedOften() {
	p.T.Helper()
	for range soak.Rounds(8, 100) {
		p.isRefused()
	}
}

// startUntilListening starts Skerry and returns as soon as its socket accepts a connection.
func (p *pusher) startUntilListening() *agenttest.Process {
	skerry := p.Start(p.Command("skerry", "serve"))
	deadline := time.Now().Add(agenttest.Patience)
	for time.Now().Before(deadline) {
		if conn, err := listener.Dial(p.Path(".skerry/skerry.sock")); err == nil {
			_ = conn.Close()
			return skerry
		}
		time.Sleep(time.Millisecond)
	}
	p.T.Fatal("Skerry does not listen")
	return nil
}

// storeOldLog makes a database in the first format, so that a migration has to rewrite every entry.
func (p *pusher) storeOldLog(entries int) {
	scripts := database.Scripts(os.DirFS(agenttest.Root() + "/core/store"))
	db, err := database.Open(p.Path(".skerry/skerry.db"), scripts[:1])
	agenttest.Must(p.T, err)
	defer db.Close()
	_, err = db.Exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
		INSERT INTO events (session, at, kind, data)
		SELECT 'old', 1000 + i, 'turn-done', json_object('text', hex(randomblob(500))) FROM n`, entries)
	agenttest.Must(p.T, err)
}

// inBackground starts work, and returns a function that reports whether the work is still going.
func inBackground(t testing.TB, work func() error) (going func() bool) {
	done := make(chan error, 1)
	go func() { done <- work() }()
	return func() bool {
		select {
		case err := <-done:
			agenttest.Must(t, err)
			return false
		default:
			return true
		}
	}
}

// statesOfSkerry has functions that each put Skerry into an awkward state, and check that the rule holds there.
var statesOfSkerry = map[string]func(*pusher){
	"starting": func(p *pusher) {
		for range soak.Rounds(4, 30) {
			skerry := p.startUntilListening()
			p.isRefused()
			skerry.Stop(pick(p.random, syscall.SIGTERM, syscall.SIGKILL))
		}
	},
	"migrating and erasing": func(p *pusher) {
		p.storeOldLog(soak.Rounds(20_000, 300_000))
		p.startUntilListening()
		p.isRefusedWhile(func() bool {
			return len(queryColumn(p.Box, ".skerry/skerry.db", "SELECT key FROM meta WHERE key = 'forgotten'")) == 0
		})
		client := p.Dial()
		for _, kind := range []core.DataKind{core.ChatData, core.HistoryData} {
			erase := func() error { return core.Do(p.T.Context(), client, core.Erase{Kind: kind}) }
			p.isRefusedWhile(inBackground(p.T, erase))
		}
	},
	"importing": func(p *pusher) {
		conversations := soak.Rounds(150, 3000)
		for n := range conversations {
			var lines strings.Builder
			for turn := range 100 {
				at := time.Now().Add(time.Duration(turn-1000) * time.Minute)
				lines.WriteString(agenttest.Prompted(at, fmt.Sprint("task ", n, turn)))
				lines.WriteString(agenttest.Ran(at, fmt.Sprint(n, "-", turn), "make", "built"))
			}
			p.Write(agenttest.Transcript(fmt.Sprint("old-", n)), lines.String())
		}
		p.StartSkerry("serve")
		p.isRefusedWhile(func() bool {
			return len(queryColumn(p.Box, ".skerry/skerry.db", "SELECT path FROM transcripts")) < conversations
		})
	},
	"held by another program": func(p *pusher) {
		p.StartSkerry("serve").Stop(syscall.SIGTERM)
		db := database.Connect(p.Path(".skerry/skerry.db"), "")
		defer db.Close()
		_, err := db.Exec("BEGIN IMMEDIATE")
		agenttest.Must(p.T, err)
		p.startUntilListening()
		p.isRefusedOften()
	},
	"a damaged database": func(p *pusher) {
		p.Write(".skerry/skerry.db", strings.Repeat("no database", 1000))
		p.startUntilListening()
		p.isRefusedOften()
	},
	"a broken settings file": func(p *pusher) {
		skerry := p.StartSkerry("serve")
		mistake := pick(p.random, "theme = \n", "[[rules\n", "wait_seconds = \"soon\"\n", "\x00\x00\n")
		p.Write(".skerry/config.toml", mistake+p.Read(".skerry/config.toml"))
		p.Until("Skerry has seen the mistake", func(s agenttest.Status) bool { return len(s.Problems) > 0 })
		p.isRefusedOften()
		skerry.Stop(syscall.SIGKILL)
		p.startUntilListening()
		p.isRefusedOften()
	},
}

func TestDenyRulesHoldInEveryStateAndEveryWorktree(t *testing.T) {
	for round := range soak.Rounds(1, 3) {
		for name, state := range statesOfSkerry {
			t.Run(name, func(t *testing.T) { state(newPusher(agenttest.NewBox(t), round)) })
		}
		t.Run("a full disk", func(t *testing.T) {
			p := newPusher(newBoxOnOwnDisk(t), round)
			skerry := p.StartSkerry("serve")
			fillDisk(p.Box)
			p.isRefusedOften()
			skerry.Stop(syscall.SIGTERM)
			fillDisk(p.Box)
			p.startUntilListening()
			p.isRefusedOften()
		})
	}
}
