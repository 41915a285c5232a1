// Package aider is the adapter for Aider, whose one signal is that it wants input. It follows Aider's source, and has not been run.
package aider

import (
	"context"
	"path/filepath"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/program"
	"skerry/core"
	"skerry/core/adapter/hookwire"
	"skerry/platform/process"
	"skerry/platform/shell"
	"skerry/translations"
)

// Agent is the adapter.
type Agent struct{ program.Command }

// New makes it.
func New() Agent {
	return Agent{program.Command{Is: core.Identity{Name: "aider", Label: "Aider", Chip: "Ai"}, Name: "aider", Headless: []string{"-m", "--message"}}}
}

// Traits implements [core.Connector].
func (Agent) Traits() core.Traits { return core.Traits{Sessions: true} }

// Decode implements [core.Agent]. A session is a process in a folder.
func (Agent) Decode(call hookwire.Call) ([]core.Event, error) {
	hook, err := payload.Translate(call, func(f payload.Fields) payload.Fields {
		return payload.Fields{"cwd": call.Env["PWD"], "session_id": f.ID("process") + "-" + core.Digest(call.Env["PWD"])[:8]}
	})
	if err != nil {
		return nil, err
	}
	return []core.Event{hook.Event(core.TurnDone, translations.T("aider.wantsInput"))}, nil
}

// Locate implements [core.ProcessLocator].
func (a Agent) Locate(call hookwire.Call, ancestors []process.Info) core.Runner {
	fields, _ := payload.Parse(call.Payload)
	for _, p := range ancestors {
		if int64(p.PID) == fields.Int("process") || fields["process"] == nil && a.Runs(p) {
			return core.Runner{ID: p.ID, Recognised: a.Runs(p)}
		}
	}
	return core.Runner{}
}

// Offer implements [core.Startable]. Given a task on its command line, it would exit after that.
func (a Agent) Offer(host core.Host) core.LaunchOption {
	return core.LaunchOption{Program: program.Find(host, a.Is.Name, a.Name)}
}

// Find implements [core.Connector].
func (a Agent) Find(_ context.Context, host core.Host) core.Installation {
	in := a.Installed(host, filepath.Join(host.UserHome, ".aider.conf.yml"))
	in.Shell = string(shell.Cmd.On(host.System()))
	return in
}

// Patches implements [core.Connector].
func (a Agent) Patches(_ core.Host, in core.Installation) []core.Patch {
	return []core.Patch{{
		File:   in.SettingsFile,
		Apply:  func(data []byte) ([]byte, error) { return connected(in, a.Is.Name, data) },
		Revert: func(data []byte) ([]byte, error) { return disconnected(data), nil },
	}}
}

// Examine implements [core.Connector].
func (Agent) Examine(core.Installation, []byte) core.Findings { return core.Findings{} }

// OwnFiles implements [core.Connector].
func (Agent) OwnFiles(core.Host) []string { return []string{".aider.conf.yml"} }
