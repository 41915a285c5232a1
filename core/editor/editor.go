// Package editor opens a session's changed files in the user's own editor.
package editor

import (
	"context"
	"path/filepath"
	"slices"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/files"
	"skerry/platform/process"
)

// Hub is what the editor needs of the hub.
type Hub interface {
	core.Asker
	Settings() *core.Settings
}

// Deps is what an opener works with.
type Deps struct {
	Hub Hub
	// Host gives the machine as the user's own terminal sees it, with their PATH and $EDITOR.
	Host func() adapter.Host
}

// An Opener opens files on this machine.
type Opener struct{ Deps }

// New returns an opener.
func New(deps Deps) *Opener { return &Opener{Deps: deps} }

// Handlers returns the actions and queries that this feature serves.
func (o *Opener) Handlers() []core.Handler { return []core.Handler{core.OnAction(o.open)} }

func (o *Opener) open(ctx context.Context, a core.OpenInEditor) error {
	if core.CallerOf(ctx).Elsewhere() { // the editor would open on a screen that nobody is looking at
		return core.NewMessage("editor.elsewhere")
	}
	path, err := o.pathOf(ctx, a)
	if err != nil {
		return err
	}
	host := o.Host()
	words, err := commandFor(host, o.Hub.Settings().Editor, path, max(a.Line, 1))
	if err != nil {
		return err
	}
	command := process.Command(context.WithoutCancel(ctx), words[0], words[1:]...)
	command.Env = host.Environ
	command.Dir = host.UserHome // not the project, since some editors run the settings that they find where they start
	if err := process.Release(command); err != nil {
		return core.NewMessage("editor.failed", "Program", words[0], "Cause", err)
	}
	return nil
}

// pathOf returns a listed file's full path, which no editor can take for an option.
func (o *Opener) pathOf(ctx context.Context, a core.OpenInEditor) (string, error) {
	set, err := core.Ask(ctx, o.Hub, core.ChangedFiles{Scope: a.Scope})
	if err != nil {
		return "", err
	}
	at := slices.IndexFunc(set.Files, func(f core.ChangedFile) bool { return f.ID == a.File })
	if at < 0 {
		return "", core.NewMessage("changes.noFile")
	}
	path := filepath.FromSlash(files.Under(set.Root, set.Files[at].Path))
	if !filepath.IsAbs(path) || !files.Exists(path) {
		return "", core.NewMessage("editor.gone", "File", set.Files[at].Path)
	}
	return path, nil
}
