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
	if err := r.refuseAgents(); err != nil {
		return err
	}
	if c.KeepDays != nil {
		set := configSet{Key: "keep_history_days", Value: strconv.Itoa(*c.KeepDays)}
		if err := set.Run(r); err != nil {
			return err
		}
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
	offered := runtime.GOOS == "linux"
	linger := c.Linger
	if !linger && offered && interactive() {
		linger = confirmed(r, "service.lingerQuestion")
	}
	switch {
	case linger:
		if err := login.Linger(r.ctx); err != nil {
			return core.NewMessage("service.cannotLinger", "Cause", err)
		}
		r.say("service.lingers")
	case offered:
		r.say("service.howToLinger")
	}
	return nil
}

// isHeld reports whether a process holds the lock on a file.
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
	// Not every system stops a service that is removed, so the service is first asked to quit.
	quitErr := r.quit(func(s core.Snapshot) bool { return s.Service })
	if err := errors.Join(quitErr, item.Remove(r.ctx)); err != nil {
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
		snapshot, err := core.Ask(ctx, client, core.CurrentSnapshot{})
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
	case running:
		r.say("service.running", "File", item.Place())
	default:
		r.say("service.stopped", "File", item.Place())
	}
	return nil
}

type quitCommand struct{}

func (quitCommand) Run(r *run) error { return r.quit(func(core.Snapshot) bool { return true }) }

// quit stops the running Skerry if wanted is true of its snapshot, and waits until that Skerry has gone.
func (r *run) quit(wanted func(core.Snapshot) bool) error {
	asked := false
	err := r.withCore(func(ctx context.Context, client core.Client) error {
		snapshot, err := core.Ask(ctx, client, core.CurrentSnapshot{})
		if err != nil || !wanted(snapshot) {
			return err
		}
		asked = true
		return sendAction(ctx, client, core.Quit{})
	})
	if err != nil && !errors.Is(err, core.ErrNotRunning) {
		return err
	}
	if !asked {
		return nil
	}
	deadline := time.Now().Add(answerTime)
	for isHeld(r.home.CoreLock()) || isHeld(r.home.WindowsLock()) {
		if time.Now().After(deadline) {
			return core.NewMessage("error.noAnswer")
		}
		time.Sleep(50 * time.Millisecond)
	}
	return nil
}
