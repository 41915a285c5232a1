package cline

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/program"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/platform/files"
	"skerry/platform/process"
)

const (
	logWindow = 128 << 10
	// resumeTime is how long a terminal may take to log that it has resumed a session.
	resumeTime = 10 * time.Second
)

// Locate implements [adapter.ProcessLocator]. The plugin runs in a child process of either the terminal's Cline or a
// shared daemon.
func (a Agent) Locate(call hookwire.Call, ancestors []process.Info) core.Runner {
	if call.Event == adapter.PluginEvent && len(ancestors) > 1 {
		ancestors = ancestors[1:]
	}
	runner := a.Command.Locate(call, ancestors)
	if runner.PID == 0 || len(ancestors[0].Args) == 0 { // The system may not tell a process's arguments.
		return runner
	}
	args := ancestors[0].Args
	runner.Shared = slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "hub-daemon") })
	runner.Unattended = !runner.Shared && runsOnce(args[1:])
	return runner
}

// runsOnce reports whether the arguments give Cline a task, and no flag that keeps it open after the task.
func runsOnce(args []string) bool {
	hasTask := false
	for i, arg := range args {
		if slices.Contains([]string{"-i", "--tui", "--acp", "--id"}, arg) {
			return false
		}
		isFlagOrPath := strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "/")
		isFlagValue := i > 0 && strings.HasPrefix(args[i-1], "-") && !strings.Contains(arg, " ")
		if !isFlagOrPath && !isFlagValue {
			hasTask = true
		}
	}
	return hasTask
}

// HasEnded implements [adapter.EndDetector]. Nothing tells the plugin that its terminal has quit or turned to another
// session.
func (Agent) HasEnded(session core.Session) bool {
	switch {
	case program.LostTerminal(session.Runner):
		return true
	case session.Transcript == "":
		return false
	case session.Runner.Shared: // the daemon keeps a session that its terminal has left
		return terminalDied(session) || !session.Busy() && detached(session)
	}
	return !session.Busy() && markedEnded(session)
}

// markedEnded reports whether the description beside a session's messages says that the session has ended since it was
// last heard.
func markedEnded(session core.Session) bool {
	data, _ := files.Read(strings.TrimSuffix(session.Transcript, ".messages.json")+".json", 1<<20)
	description, _ := payload.Parse(data)
	endedAt, _ := time.Parse(time.RFC3339Nano, description.Text("ended_at"))
	return endedAt.After(session.HeardAt) && endedAt.Before(time.Now())
}

// detached reports whether the daemon's last command for the session came from a terminal that was leaving it.
func detached(session core.Session) bool {
	return lastLogged(session, "hub-daemon.log", `"message":"command.start"`).Text("command") == "session.detach"
}

// terminalDied reports whether the session's terminal process is gone. Such a terminal had no time to detach.
func terminalDied(session core.Session) bool {
	if session.State == core.Idle && time.Since(session.HeardAt) < resumeTime {
		return false
	}
	pid := lastLogged(session, "cline.log", `"event":"session.started"`).Int("pid")
	if pid == 0 {
		return false
	}
	_, err := process.Identify(int(pid))
	return errors.Is(err, process.ErrGone)
}

// lastLogged returns the last line that has the marker and names the session, from near the end of one of Cline's logs.
func lastLogged(session core.Session, name, marker string) payload.Fields {
	file, size, err := files.Open(filepath.Join(session.Transcript, "..", "..", "..", "logs", name))
	if err != nil {
		return nil
	}
	defer file.Close()
	log := make([]byte, min(size, logWindow))
	n, _ := file.ReadAt(log, size-int64(len(log)))
	id := []byte(`"sessionId":"` + session.NativeID + `"`)
	for _, line := range slices.Backward(bytes.Split(log[:n], []byte("\n"))) {
		if bytes.Contains(line, id) && bytes.Contains(line, []byte(marker)) {
			fields, _ := payload.Parse(bytes.TrimPrefix(line, []byte("[hub] ")))
			return fields
		}
	}
	return nil
}
