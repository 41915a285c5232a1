// Package aider is the adapter for Aider, whose one signal is that it wants input. It follows Aider's source, and has not been run.
package aider

import (
	"context"
	"path/filepath"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/program"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/platform/process"
	"skerry/platform/shell"
	"skerry/translations"
)

// Agent is the adapter.
type Agent struct{ program.Command }

// New makes it.
func New() Agent {
	return Agent{
		program.Command{
			Info:         core.Identity{Name: "aider", Label: "Aider", Chip: "Ai"},
			Name:         "aider",
			HeadlessArgs: []string{"-m", "--message"},
		},
	}
}

// Traits implements [adapter.Connector].
func (Agent) Traits() core.Traits { return core.Traits{Sessions: true} }

// Decode implements [adapter.Agent]. A session is a process in a folder.
func (Agent) Decode(call hookwire.Call) ([]core.Event, error) {
	hook, err := payload.Translate(call, func(f payload.Fields) payload.Fields {
		return payload.Fields{"cwd": call.Env["PWD"], "session_id": f.ID("process") + "-" + core.Digest(call.Env["PWD"])[:8]}
	})
	if err != nil {
		return nil, err
	}
	return []core.Event{hook.Event(core.TurnDone, translations.T("aider.wantsInput"))}, nil
}

// Locate implements [adapter.ProcessLocator].
func (a Agent) Locate(call hookwire.Call, ancestors []process.Info) core.Runner {
	fields, _ := payload.Parse(call.Payload)
	for _, p := range ancestors {
		if int64(p.PID) == fields.Int("process") || fields["process"] == nil && a.Matches(p) {
			return core.Runner{ID: p.ID, Recognised: a.Matches(p)}
		}
	}
	return core.Runner{}
}

// Offer implements [adapter.Startable]. Given a task on its command line, it would exit after that.
func (a Agent) Offer(host adapter.Host) core.LaunchOption {
	return core.LaunchOption{Program: program.Find(host, a.Info.Name, a.Name)}
}

// Find implements [adapter.Connector].
func (a Agent) Find(_ context.Context, host adapter.Host) adapter.Installation {
	in := a.Installed(host, filepath.Join(host.UserHome, ".aider.conf.yml"))
	in.Shell = string(shell.Cmd.On(host.System()))
	return in
}

// Patches implements [adapter.Connector].
func (a Agent) Patches(_ adapter.Host, in adapter.Installation) []adapter.Patch {
	return []adapter.Patch{{
		File:   in.SettingsFile,
		Apply:  func(data []byte) ([]byte, error) { return withHook(in, a.Info.Name, data) },
		Revert: func(data []byte) ([]byte, error) { return withoutHook(data), nil },
	}}
}

// Examine implements [adapter.Connector].
func (Agent) Examine(adapter.Installation, []byte) adapter.Findings { return adapter.Findings{} }

// OwnFiles implements [adapter.Connector].
func (Agent) OwnFiles(adapter.Host) []string { return []string{".aider.conf.yml"} }
