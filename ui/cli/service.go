package cli

import (
	"context"
	"errors"
	"runtime"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"skerry/core"
	"skerry/platform/login"
)

type serviceCommand struct {
	Install   serviceInstall   `cmd:""`
	Uninstall serviceUninstall `cmd:""`
	Status    serviceStatus    `cmd:""`
}

type serviceInstall struct {
	KeepDays *int `name:"keep-days" placeholder:"N"`
	Linger   bool
}

func (c serviceInstall) Run(r *run) error {
	err := r.refuseAgents()
	if err == nil && c.KeepDays != nil {
		err = configSet{Key: "keep_history_days", Value: strconv.Itoa(*c.KeepDays)}.Run(r)
	}
	if err != nil {
		return err
	}
	item := r.machine().Service()
	appRuns := isHeld(r.home.WindowsLock())
	if err := item.Install(r.ctx); err != nil {
		return core.NewMessage("service.failed", "Cause", err)
	}
	r.say("service.installed", "File", item.Place())
	if appRuns {
		r.say("service.appRuns")
	}
	switch offered := runtime.GOOS == "linux"; {
	case c.Linger || offered && interactive() && confirmed(r, "service.lingerQuestion"):
		if err := login.Linger(r.ctx); err != nil {
			return core.NewMessage("service.cannotLinger", "Cause", err)
		}
		r.say("service.lingers")
	case offered:
		r.say("service.howToLinger")
	}
	return nil
}

func isHeld(lock string) bool {
	probe := flock.New(lock)
	defer probe.Close()
	free, err := probe.TryLock()
	return err == nil && !free
}

type serviceUninstall struct{}

func (serviceUninstall) Run(r *run) error {
	item := r.machine().Service()
	if !item.Installed() {
		r.say("service.absent")
		return nil
	}
	if err := r.refuseAgents(); err != nil {
		return err
	}
	// Where the system does not stop it, it has to be asked.
	if err := errors.Join(r.quit(func(s core.Snapshot) bool { return s.Service }), item.Remove(r.ctx)); err != nil {
		return core.NewMessage("service.failed", "Cause", err)
	}
	r.say("service.removed")
	return nil
}

type serviceStatus struct{ jsonFlag }

func (c serviceStatus) Run(r *run) error {
	item := r.machine().Service()
	running := false
	_, err := r.ifAnswering(func(ctx context.Context, client core.Client) error {
		snapshot, err := core.Ask(ctx, client, core.Current{})
		running = snapshot.Service
		return err
	})
	switch {
	case err != nil:
		return err
	case c.JSON:
		return r.printJSON(map[string]any{"installed": item.Installed(), "running": running, "file": item.Place()})
	case !item.Installed():
		r.say("service.absent")
	default:
		r.say(map[bool]string{true: "service.running", false: "service.stopped"}[running], "File", item.Place())
	}
	return nil
}

type quitCommand struct{}

func (quitCommand) Run(r *run) error { return r.quit(func(core.Snapshot) bool { return true }) }

// quit stops a running Skerry if it is the wanted one, and waits until that has gone.
func (r *run) quit(wanted func(core.Snapshot) bool) error {
	asked := false
	err := r.withCore(func(ctx context.Context, client core.Client) error {
		snapshot, err := core.Ask(ctx, client, core.Current{})
		asked = err == nil && wanted(snapshot)
		if asked {
			err = sendAction(ctx, client, core.Quit{})
		}
		return err
	})
	if errors.Is(err, core.ErrNotRunning) {
		err = nil
	}
	for deadline := time.Now().Add(answerTime); asked && err == nil && (isHeld(r.home.CoreLock()) || isHeld(r.home.WindowsLock())); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			return core.NewMessage("error.noAnswer")
		}
	}
	return err
}
