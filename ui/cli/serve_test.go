package cli_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"skerry/test/agenttest"
)

func TestOnlyOneSkerryRuns(t *testing.T) {
	box, _ := serving(t)
	fails(t, box.Run("skerry", "serve"), "already running")
	box.Succeed("skerry", "status")
}

func TestSessionsOutliveSkerryButNotTheirAgent(t *testing.T) {
	box, skerry := serving(t)
	session := func(program, agent string) *agenttest.Process {
		// The hook is called through a shell that lasts for one event, as many tools call it.
		call := "echo '%s' | sh -c 'skerry-hook --agent " + agent + "; true'\n"
		script := fmt.Sprintf(call+call+"exec sleep 600", event(program, "SessionStart"), event(program, "UserPromptSubmit"))
		return fakeAgent(t, box, program, script)
	}
	var agents []*agenttest.Process
	states := []string{}
	for _, names := range [][2]string{{"claude", "claude-code"}, {"codex", "codex"}, {"tool", "my-tool"}} {
		agents = append(agents, session(names[0], names[1]))
		states = append(states, "working")
		box.UntilStates(states...)
	}
	before := box.Status().Sessions
	skerry.Stop(os.Kill)
	agents[1].Stop(os.Kill)

	box.StartSkerry("serve")
	if after := box.UntilStates("working", "ended", "working"); !reflect.DeepEqual(after[0], before[0]) {
		t.Errorf("%+v came back as %+v", before[0], after[0])
	}
	agents[0].Stop(os.Kill)
	agents[2].Stop(os.Kill)
	box.UntilStates("ended", "ended", "ended")
}

func TestAFrozenSkerryCanBeDisconnectedAndWakesWithNoGhosts(t *testing.T) {
	box, skerry := serving(t)
	box.Succeed("skerry", "connect", "codex")
	agenttest.Must(t, skerry.Signal(syscall.SIGSTOP))
	box.Tell("codex", event("missed", "UserPromptSubmit"))
	box.Succeed("skerry", "config", "set", "theme", "dark")
	box.Succeed("skerry", "disconnect")
	if box.Has(".codex") {
		t.Error("it is still connected")
	}
	agenttest.Must(t, skerry.Signal(syscall.SIGCONT))
	box.Tell("codex", event("heard", "SessionStart"))
	box.UntilStates("idle")
}

func TestADamagedDatabaseIsReportedAndKeptAndApprovalsGoOn(t *testing.T) {
	box := newBox(t)
	junk := strings.Repeat("not a database ", 1000)
	box.Write(".skerry/skerry.db", junk)
	contains(t, box.Run("skerry", "doctor").Out, "skerry.db cannot be used")
	skerry := box.StartSkerry("serve")
	hook := asks(box, "claude-code", "s", "make")
	box.Succeed("skerry", "allow", box.UntilRequests(1)[0].ID)
	hook.WasTold("allow")
	if doctor := box.Run("skerry", "doctor"); doctor.Status == 0 {
		t.Errorf("doctor is content: %+v", doctor)
	}
	contains(t, skerry.Stop(syscall.SIGTERM).Err, "skerry.db cannot be used")
	if box.Read(".skerry/skerry.db") != junk {
		t.Error("the file was changed")
	}
}

func TestWhenWritesFailThatIsReportedAndApprovalsGoOn(t *testing.T) {
	box, skerry := serving(t)
	skerry.Stop(syscall.SIGTERM)
	// A limit on file size fails writes as a full disk does.
	box.Start(box.Command("sh", "-c", "trap '' XFSZ; ulimit -f 400; exec skerry serve"))
	agenttest.Eventually(t, "Skerry answers", func() bool { return box.Run("skerry", "status").Status == 0 })
	hook := asks(box, "claude-code", "s", strings.Repeat("x", 1<<20))
	request := box.UntilRequests(1)[0]
	contains(t, box.Run("skerry", "doctor").Out, "The database cannot be written")
	box.Succeed("skerry", "allow", request.ID)
	hook.WasTold("allow")
}

func TestEditsToTheConfigAreTakenUpAndABrokenOneKeepsTheLastGood(t *testing.T) {
	box, _ := serving(t)
	box.Watch()
	box.Write(".skerry/config.toml", "oops")
	box.Until("it is reported", func(s agenttest.Status) bool { return len(s.Problems) == 1 })
	box.Write(".skerry/config.toml", "wait_seconds = 1\n")
	box.Until("it is mended", func(s agenttest.Status) bool { return len(s.Problems) == 0 })
	box.Write(".skerry/config.toml", "\n\nwait_seconds = oops\n")
	status := box.Until("it is reported", func(s agenttest.Status) bool { return len(s.Problems) == 1 })
	contains(t, status.Problems[0], "config.toml, line 3")
	// The wait is still one second. With the default, this would outlast the test's timeout.
	asks(box, "codex", "s", "make").WasNeutral()
}

func TestEverythingInTheHomeIsPrivate(t *testing.T) {
	box := newBox(t)
	box.Write(".claude/settings.json", "{}")
	box.Succeed("sh", "-c", "umask 0; skerry connect claude-code; skerry config set theme dark")
	box.Start(box.Command("sh", "-c", "umask 0; exec skerry serve"))
	agenttest.Eventually(t, "Skerry answers", func() bool { return box.Run("skerry", "status").Status == 0 })
	box.Tell("codex", event("s", "SessionStart"))
	seen := ""
	agenttest.Must(t, filepath.Walk(box.Path(".skerry"), func(path string, info fs.FileInfo, err error) error {
		seen += path + "\n"
		if err == nil && info.Mode().Type() != fs.ModeSymlink && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is %v", path, info.Mode())
		}
		return err
	}))
	contains(t, seen, "skerry.sock", "skerry.db-wal", "skerry.log", "settings.json", "config.toml", "skerry-hook")
}
