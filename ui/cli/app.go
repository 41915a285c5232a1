package cli

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/gofrs/flock"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/remote/socket"
	"skerry/core/service"
	"skerry/core/setup"
	"skerry/core/setup/config"
	"skerry/platform/paths"
	"skerry/platform/process"
	"skerry/platform/shell"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/web"
)

// startTime is how long another Skerry that holds the lock gets to open its socket.
const startTime = 5 * time.Second

// These say how much garbage may gather, as a percentage of the live heap. Most of that heap is long-lived, so Go's
// default of 100 would waste memory. The app gets more room because drawing makes garbage too: with less, it would
// spend a tenth of its time collecting.
const (
	serveGCPercent = 35
	appGCPercent   = 60
)

type appCommand struct{}

// Run shows the app. If an app is open already, it asks that one to show itself.
func (appCommand) Run(r *run) error {
	if err := r.CheckDisplay(); err != nil {
		return err
	}
	if err := r.home.Create(); err != nil {
		return err
	}
	lock := flock.New(r.home.WindowsLock())
	first, err := lock.TryLock()
	if err != nil {
		return err
	}
	defer lock.Close()
	if !first {
		// The other app may still be starting.
		if client, err := dialWithRetry(r.home); err == nil {
			_ = client.Close()
		}
		return r.send(core.Show{})
	}
	r.prepareToStay(appGCPercent)
	if !r.startService() {
		running, err := r.startCore(r.machine(), service.Parts{})
		if err == nil {
			showErr := r.ShowWindows(r.ctx, running.Fleet)
			return errors.Join(showErr, running.Stop())
		}
		if !errors.Is(err, service.ErrAlreadyRunning) {
			return err
		}
	}
	return r.showRemoteCore(lock)
}

// prepareToStay sets up a process that will run all day.
func (r *run) prepareToStay(gcPercent int) {
	debug.SetGCPercent(gcPercent)
	go shell.AdoptLoginPath(r.ctx)
}

// startService starts the background service if it is installed, and reports whether it answers.
// At login, the app may well start before the service does.
func (r *run) startService() bool {
	item := r.machine().Service()
	if !item.Installed() {
		return false
	}
	if !isHeld(r.home.ServiceLock()) {
		if err := item.Start(r.ctx); err != nil {
			return false
		}
	}
	client, err := dialWithRetry(r.home)
	if err != nil {
		return false
	}
	return client.Close() == nil
}

// showRemoteCore shows the core of a "skerry serve" that runs in another process.
// Fyne can run only once in a process, so if the service restarts, a new app is started to show it.
func (r *run) showRemoteCore(lock *flock.Flock) error {
	client, err := dialWithRetry(r.home)
	if err != nil {
		return err
	}
	defer client.Close()
	err = r.ShowWindows(r.ctx, client)
	if !errors.Is(err, core.ErrCoreLeft) || !r.machine().Service().Installed() {
		return err
	}
	again, dialErr := dialWithRetry(r.home)
	if dialErr != nil {
		return err
	}
	self, selfErr := os.Executable()
	closeErr := again.Close()
	unlockErr := lock.Close() // before the new app tries to take the lock
	return errors.Join(selfErr, closeErr, unlockErr, process.Detach(self, os.Args[1:]...))
}

// startCore starts the core, and makes r.ctx end when the core is told to quit.
func (r *run) startCore(machine setup.Setup, parts service.Parts) (*service.Service, error) {
	if err := machine.Home.Create(); err != nil {
		return nil, core.NewMessage("file.unwritable", "File", machine.Home, "Cause", err)
	}
	if err := service.LogTo(machine.Home); err != nil {
		printError(core.NewMessage("problem.log", "Cause", err))
	}
	parts.ChatAPIs = r.ChatAPIs
	parts.Page = http.HandlerFunc(web.Serve)
	parts.DescribeAlert = present.Alert
	if !parts.Demo {
		parts.Releases = core.Releases
	}
	running, err := service.Start(machine, parts)
	if err != nil {
		return running, err
	}
	ctx, quit := context.WithCancel(r.ctx)
	r.ctx = ctx
	go func() {
		<-running.Quitting
		quit()
	}()
	return running, nil
}

// dialWithRetry connects to a Skerry that may still be starting.
func dialWithRetry(home paths.Home) (*socket.Client, error) {
	deadline := time.Now().Add(startTime)
	for {
		client, err := socket.Dial(home.Socket())
		if err == nil || time.Now().After(deadline) {
			return client, err
		}
		time.Sleep(50 * time.Millisecond)
	}
}

type serveCommand struct {
	Service bool `hidden:""`
}

// startCoreWhenFree starts the service's core. While another core is running, such as an app's own, it waits.
func (r *run) startCoreWhenFree() (*service.Service, error) {
	for {
		running, err := r.startCore(r.machine(), service.Parts{Service: true})
		for errors.Is(err, service.ErrAlreadyRunning) && isHeld(r.home.CoreLock()) {
			time.Sleep(time.Second)
			if r.ctx.Err() != nil || !r.machine().Service().Installed() {
				return nil, err
			}
		}
		if !errors.Is(err, service.ErrAlreadyRunning) {
			return running, err
		}
	}
}

func (c serveCommand) Run(r *run) error {
	start := func() (*service.Service, error) { return r.startCore(r.machine(), service.Parts{}) }
	if c.Service {
		lock := flock.New(r.home.ServiceLock())
		defer lock.Close()
		// An app holds the lock for a moment when it checks whether the service is running.
		ctx, cancel := context.WithTimeout(r.ctx, time.Second)
		defer cancel()
		if err := r.home.Create(); err != nil {
			return err
		}
		if locked, _ := lock.TryLockContext(ctx, 50*time.Millisecond); !locked {
			return nil // the service is running already
		}
		start = r.startCoreWhenFree
	}
	r.prepareToStay(serveGCPercent)
	running, err := start()
	if err != nil {
		return err
	}
	r.say("serve.ready", "Folder", r.home)
	snapshots, err := running.Hub.WatchStates(r.ctx)
	if err == nil {
		printProblems(snapshots)
	}
	return errors.Join(err, running.Stop())
}

// printProblems prints each problem once, until the channel closes.
func printProblems(snapshots <-chan core.Snapshot) {
	printed := map[string]string{}
	for snapshot := range snapshots {
		current := make(map[string]string, len(snapshot.Problems))
		for _, problem := range snapshot.Problems {
			current[problem.Topic] = problem.Message.Error()
			if printed[problem.Topic] != current[problem.Topic] {
				printError(problem.Message)
			}
		}
		printed = current
	}
}

type demoCommand struct{}

func (demoCommand) Run(r *run) error {
	if err := r.CheckDisplay(); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "skerry-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	// With a temporary home and none of the user's environment, Settings cannot reach the user's real agents.
	home := paths.Home(filepath.Join(dir, ".skerry"))
	host := adapter.Host{UserHome: dir, Getenv: func(string) string { return "" }, Hook: home.Hook()}
	host.Environ = []string{"HOME=" + dir} // without it, a session's shell would fall back on the real home
	if err := prepareDemoHome(home); err != nil {
		return err
	}
	lock := flock.New(home.WindowsLock())
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	running, err := r.startCore(setup.Setup{Home: home, Host: host, Agents: r.Agents}, service.Parts{Demo: true})
	if err != nil {
		return err
	}
	r.say("demo.ready", "Folder", home)
	ctx, stop := context.WithCancel(r.ctx)
	played := make(chan struct{})
	go func() {
		defer close(played)
		if err := r.PlayDemo(ctx, home, dir); err != nil {
			slog.Error("the demo stopped", "error", err)
		}
	}()
	err = r.ShowWindows(ctx, running.Fleet)
	stop()
	<-played
	return errors.Join(err, running.Stop())
}

// prepareDemoHome creates a home in which the first-run setup is already done, in the user's language.
func prepareDemoHome(home paths.Home) error {
	if err := home.Create(); err != nil {
		return err
	}
	if err := config.Set(home.Config(), "setup_done", "true"); err != nil {
		return err
	}
	// Several agents work in each project, so Skerry would ask about this at once.
	if err := config.Set(home.Config(), "share_context", "false"); err != nil {
		return err
	}
	return config.Set(home.Config(), "language", translations.Current())
}
