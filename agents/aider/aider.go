// Package aider is the adapter for Aider, which reports only that it wants input. The adapter follows Aider's source,
// and has not been run against Aider.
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

// Agent is the adapter for Aider.
type Agent struct{ program.Command }

// New returns the adapter.
func New() Agent {
	return Agent{Command: program.Command{
		Info:         core.Identity{Name: "aider", Label: "Aider", Chip: "Ai"},
		Name:         "aider",
		HeadlessArgs: []string{"-m", "--message"},
	}}
}

// Traits implements [adapter.Connector].
func (Agent) Traits() core.Traits { return core.Traits{Sessions: true} }

// Decode implements [adapter.Agent]. Aider sends no session id, so the id is made from its process and its folder.
func (Agent) Decode(call hookwire.Call) ([]core.Event, error) {
	folder := call.Env["PWD"]
	hook, err := payload.Translate(call, func(f payload.Fields) payload.Fields {
		return payload.Fields{"cwd": folder, "session_id": f.ID("process") + "-" + core.Digest(folder)[:8]}
	})
	if err != nil {
		return nil, err
	}
	return []core.Event{hook.Event(core.TurnDone, translations.T("aider.wantsInput"))}, nil
}

// Locate implements [adapter.ProcessLocator]. On Windows the hook's command cannot name Aider's process, so the nearest
// ancestor that runs Aider is taken.
func (a Agent) Locate(call hookwire.Call, ancestors []process.Info) core.Runner {
	fields, _ := payload.Parse(call.Payload)
	for _, p := range ancestors {
		isNamed := int64(p.PID) == fields.Int("process")
		if isNamed || fields["process"] == nil && a.Matches(p) {
			return core.Runner{ID: p.ID, Recognised: a.Matches(p)}
		}
	}
	return core.Runner{}
}

// Offer implements [adapter.Startable]. Aider is started without a task, because it exits after a task from its command
// line.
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
