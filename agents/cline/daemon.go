package cline

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/agents/payload"
	"skerry/agents/program"
	"skerry/core"
	"skerry/core/hookwire"
	"skerry/platform/files"
	"skerry/platform/process"
)

const logWindow = 128 << 10

// Locate implements [core.Locator]. The plugin runs in a process of its own, under the terminal's or a shared daemon.
func (a Agent) Locate(call hookwire.Call, ancestors []process.Info) core.Runner {
	if call.Event == core.PluginEvent && len(ancestors) > 1 {
		ancestors = ancestors[1:]
	}
	runner := a.Command.Locate(call, ancestors)
	runner.Shared = runner.PID != 0 && slices.ContainsFunc(ancestors[0].Args, func(arg string) bool { return strings.Contains(arg, "hub-daemon") })
	runner.Unattended = runner.PID != 0 && !runner.Shared && runsOnce(ancestors[0].Args[1:])
	return runner
}

// runsOnce reports whether it was given a task and not told to stay.
func runsOnce(args []string) bool {
	task := false
	for i, arg := range args {
		if slices.Contains([]string{"-i", "--tui", "--acp", "--id"}, arg) {
			return false
		}
		task = task || !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "/") && (i == 0 || !strings.HasPrefix(args[i-1], "-") || strings.Contains(arg, " "))
	}
	return task
}

// Left implements [core.Lodger]. Nothing tells the plugin that its terminal has quit or turned to another session.
func (Agent) Left(session core.Session) bool {
	if program.LostTerminal(session.Runner) {
		return true
	}
	if session.Transcript == "" || session.Busy() {
		return false
	}
	if session.Runner.Shared {
		return detached(session)
	}
	return closed(session)
}

// closed reads the description that Cline keeps beside a session's messages.
func closed(session core.Session) bool {
	data, _ := files.Read(strings.TrimSuffix(session.Transcript, ".messages.json")+".json", 1<<20)
	description, _ := payload.Parse(data)
	endedAt, _ := time.Parse(time.RFC3339Nano, description.Text("ended_at"))
	return endedAt.After(session.HeardAt) && endedAt.Before(time.Now())
}

// detached reads the daemon's log, since the daemon keeps a session that its terminal has left.
func detached(session core.Session) bool {
	file, size, err := files.Open(filepath.Join(session.Transcript, "..", "..", "..", "logs", "hub-daemon.log"))
	if err != nil {
		return false
	}
	defer file.Close()
	log := make([]byte, min(size, logWindow))
	n, _ := file.ReadAt(log, size-int64(len(log)))
	log = log[:max(bytes.LastIndex(log[:n], []byte(`"sessionId":"`+session.Native+`"`)), 0)]
	return bytes.Contains(log[bytes.LastIndexByte(log, '\n')+1:], []byte(`"command":"session.detach"`))
}
