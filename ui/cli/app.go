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

// The garbage that may gather, as a percentage of the live heap. Most of that heap stays, so Go's 100 would be a waste.
// Drawing makes garbage too, and with less room the app would spend a tenth of its time collecting.
const (
	serveGCPercent = 35
	appGCPercent   = 60
)

type appCommand struct{}

func (appCommand) Run(r *run) (err error) {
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
		if client, err := dialWithRetry(r.home); err == nil {
			_ = client.Close()
		}
		return r.send(core.Show{})
	}
	r.prepareToStay(appGCPercent)
	if !r.startService() {
		running, err := r.startCore(r.machine(), service.Parts{})
		if err == nil {
			return errors.Join(r.ShowWindows(r.ctx, running.Fleet), running.Stop())
		} else if !errors.Is(err, service.ErrAlreadyRunning) {
			return err
		}
	}
	return r.showRemoteCore(lock)
}

// prepareToStay is for a process that will run all day.
func (r *run) prepareToStay(garbage int) {
	debug.SetGCPercent(garbage)
	go shell.AdoptLoginPath(r.ctx)
}

// startService reports whether there is one that answers. At login the app may well be the quicker of the two.
func (r *run) startService() bool {
	item := r.machine().Service()
	if !item.Installed() || !isHeld(r.home.ServiceLock()) && item.Start(r.ctx) != nil {
		return false
	}
	client, err := dialWithRetry(r.home)
	return err == nil && client.Close() == nil
}

// showRemoteCore shows a core that is "skerry serve". Fyne runs only once, so a new app follows a service that has restarted.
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
	again, gone := dialWithRetry(r.home)
	if gone != nil {
		return err
	}
	self, err := os.Executable()
	return errors.Join(err, again.Close(), lock.Close(), process.Detach(self, os.Args[1:]...))
}

// startCore runs the core, and has the command end when that is told to quit.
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
	if err == nil {
		var quit context.CancelFunc
		r.ctx, quit = context.WithCancel(r.ctx)
		go func() {
			<-running.Quitting
			quit()
		}()
	}
	return running, err
}

func dialWithRetry(home paths.Home) (*socket.Client, error) {
	for deadline := time.Now().Add(startTime); ; time.Sleep(50 * time.Millisecond) {
		if client, err := socket.Dial(home.Socket()); err == nil || time.Now().After(deadline) {
			return client, err
		}
	}
}

type serveCommand struct {
	Service bool `hidden:""`
}

// startCoreWhenFree keeps the service waiting while an app has a core of its own.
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
		ctx, cancel := context.WithTimeout(r.ctx, time.Second) // an app may be looking at that lock
		defer cancel()
		if err := r.home.Create(); err != nil {
			return err
		} else if only, _ := lock.TryLockContext(ctx, 50*time.Millisecond); !only {
			return nil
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

// printProblems tells of each problem once, until the channel closes.
func printProblems(snapshots <-chan core.Snapshot) {
	told := map[string]string{}
	for snapshot := range snapshots {
		current := make(map[string]string, len(snapshot.Problems))
		for _, problem := range snapshot.Problems {
			current[problem.Topic] = problem.Message.Error()
			if told[problem.Topic] != current[problem.Topic] {
				printError(problem.Message)
			}
		}
		told = current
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
	// With no environment and this for a home, Settings cannot reach the user's real agents.
	home := paths.Home(filepath.Join(dir, ".skerry"))
	host := adapter.Host{UserHome: dir, Getenv: func(string) string { return "" }, Hook: home.Hook()}
	if err := errors.Join(
		home.Create(),
		config.Set(home.Config(), "setup_done", "true"),
		config.Set(home.Config(), "language", translations.Current()),
	); err != nil {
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
