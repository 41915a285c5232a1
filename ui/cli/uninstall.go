package cli

import (
	"context"
	"errors"
	"os"

	"skerry/core"
	"skerry/core/chat"
	"skerry/core/launch/terminal"
	"skerry/core/remote/devices"
	"skerry/core/remote/pairings"
	"skerry/core/setup/config"
	"skerry/platform/files"
	"skerry/platform/secret"
)

type uninstallCommand struct {
	Data bool
	Yes  bool `short:"y"`
}

func (c uninstallCommand) Run(r *run) error {
	if err := r.refuseAgents(); err != nil {
		return err
	}
	if c.Data && !c.Yes && !interactive() {
		return core.NewMessage("error.needsYes")
	} else if !c.Yes && interactive() && !confirmed(r, map[bool]string{false: "uninstall.question", true: "uninstall.dataQuestion"}[c.Data]) {
		return nil
	}
	machine := r.machine()
	var failed []error
	for _, agent := range machine.Status(r.ctx).Agents {
		if agent.Hooked || agent.Questions || agent.Health == core.NeedsALook {
			if _, err := machine.Edit(r.ctx, agent.Name, core.Disconnecting); err != nil {
				failed = append(failed, err)
			} else {
				r.say("uninstall.disconnected", "Agent", agent.Label)
			}
		}
	}
	if file := machine.StillConnected(); file != "" {
		failed = append(failed, core.NewMessage("uninstall.stillHooked", "File", file))
	}
	// A Skerry that starts again must not put the item back.
	settings, _ := config.Load(r.home.Config())
	if settings.StartAtLogin {
		failed = append(failed, configSet{Key: "start_at_login", Value: "false"}.Run(r))
	}
	failed = append(failed, machine.Service().Remove(r.ctx), machine.StartAtLogin(r.ctx, false), quitCommand{}.Run(r))
	// After a failure the data stays, since it has the backups of agents' settings.
	if err := errors.Join(failed...); err != nil {
		return core.NewMessage("uninstall.failed", "Cause", err)
	} else if !c.Data {
		r.say("uninstall.done", "Folder", r.home)
		return nil
	}
	return removeData(r, settings.Settings)
}

// removeData goes by name, since the user may have put other things there.
func removeData(r *run, settings core.Settings) (err error) {
	if terminal.AnyLeft(r.ctx, r.home) {
		return core.NewMessage("uninstall.sessions")
	}
	paired := &pairings.Store{Folder: string(r.home)}
	if !r.home.IsOwn(paired.Files()) {
		return core.NewMessage("uninstall.shared", "Folder", r.home)
	}
	for _, account := range append(chat.Accounts(settings), devices.TokenAccount(settings.Relay), paired.Account()) {
		if secret.Set(account, "") != nil { // there is no keyring
			break
		}
	}
	for _, path := range append(r.home.Contents(), paired.Files()...) {
		err = errors.Join(err, os.RemoveAll(path))
	}
	for _, folder := range r.home.SharedFolders() {
		_ = os.Remove(folder) // or it holds more
	}
	if err != nil {
		return core.NewMessage("uninstall.failed", "Cause", err)
	}
	if files.Exists(string(r.home)) {
		r.say("uninstall.left", "Folder", r.home)
	} else {
		r.say("uninstall.dataGone")
	}
	return nil
}

type eraseCommand struct {
	Hoard string `arg:"" enum:"history,chats,recordings,context"`
	Yes   bool   `short:"y"`
}

func (c eraseCommand) Run(r *run) error {
	if !c.Yes && !interactive() {
		return core.NewMessage("error.needsYes")
	} else if !c.Yes {
		r.say("hoard." + c.Hoard + ".help")
		if !confirmed(r, "privacy.question") {
			return nil
		}
	}
	return r.withCoreLong(func(ctx context.Context, client core.Client) error {
		return sendAction(ctx, client, core.Erase{Kind: core.DataKind(c.Hoard)})
	})
}
