// Package service puts the core together and runs it.
package service

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/chat"
	"skerry/core/checkpoint"
	"skerry/core/handoff"
	"skerry/core/handoff/brief"
	"skerry/core/history"
	"skerry/core/hub"
	"skerry/core/intake"
	"skerry/core/launch"
	"skerry/core/outbox"
	"skerry/core/remote/alerts"
	"skerry/core/remote/devices"
	"skerry/core/remote/fleet"
	"skerry/core/remote/pairings"
	"skerry/core/rules/policy"
	"skerry/core/setup"
	"skerry/core/setup/config"
	"skerry/core/store"
	"skerry/platform/ipc/listener"
	"skerry/platform/paths"
	"skerry/platform/process"
)

// quitTime lets screens hear that the core is quitting, and its caller get an answer.
const quitTime = 200 * time.Millisecond

// ErrAlreadyRunning means that another process runs the core for this folder.
var ErrAlreadyRunning = core.NewMessage("error.alreadyRunning")

// A Service is a running core.
type Service struct {
	Hub *hub.Hub
	// Fleet is the hub with the machines that have been joined. It is what screens use.
	Fleet   *fleet.Fleet
	Cleaner *Cleaner
	// Quitting is closed when someone has asked the core to stop.
	Quitting chan struct{}

	setup    setup.Setup
	store    *store.Store
	policy   *policy.Policy
	launcher *launch.Launcher
	chats    *chat.Chats
	devices  *devices.Devices
	lock     *flock.Flock
	cancel   context.CancelFunc
	workers  sync.WaitGroup
	atLogin  *bool      // as the system was last told
	reading  sync.Mutex // keeps a stale reading of the settings from landing after a newer one
}

// Parts are what the core is given from outside.
type Parts struct {
	Wires map[core.ChatFormat]adapter.ChatAPI
	// Page is the web app, and Word gives an alert's texts.
	Page http.Handler
	Word func(*core.Snapshot, core.Item) core.Alert
	// Releases is as [core.Releases], and Service as in [core.Snapshot].
	Releases      string
	Demo, Service bool
}

// Start runs the core until [Service.Stop]. Only the lock and the socket are
// essential: trouble with anything else is shown, and approvals go on.
func Start(machine setup.Setup, parts Parts) (*Service, error) {
	home := machine.Home
	if err := home.Create(); err != nil {
		return nil, err
	}
	lock := flock.New(home.CoreLock())
	if held, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !held {
		return nil, ErrAlreadyRunning
	}
	l, err := listener.Listen(home.Socket())
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	ctx, cancel := context.WithCancel(context.Background())
	s := &Service{setup: machine, lock: lock, cancel: cancel, Quitting: make(chan struct{})}
	door := s.listen(ctx, l)

	hookErr := machine.InstallHook()
	db, sessions, storeErr := openStore(home)
	if db == nil {
		cancel()
		s.workers.Wait()
		return nil, errors.Join(storeErr, lock.Close())
	}
	s.store = db
	s.Hub = hub.New(&floodGauge{Store: db}, sessions, db.Limits(), core.DefaultSettings(), parts.Demo)
	db.CatchUpWith(s.Hub.CatchUp)
	s.policy = policy.New(s.Hub, db, machine.Machine(), home.Config(), s.reload)
	outbox := outbox.New(s.Hub, db, machine.Agents, home.Uploads())
	past := history.New(s.Hub, db, machine.Agents, machine.Host, outbox)
	checkpoints := checkpoint.New(ctx, s.Hub, db, machine.Host, home.Checkpoints())
	checkpoints.Note = outbox.Note
	checkpoints.Agents = machine.Agents
	hooks := &intake.Intake{Hub: s.Hub, Agents: machine.Agents, Rules: s.policy.Rules, Store: db, Outbox: outbox, Checkpoints: checkpoints, Setup: machine}
	launcher := launch.New(ctx, launch.Parts{Hub: s.Hub, Store: db, Outbox: outbox, Agents: machine.Agents, Host: machine.Host, Home: home, Sink: hooks.Sink})
	hooks.Claim, hooks.Lifetime, outbox.Launcher = launcher.Claim, ctx, launcher
	s.launcher = launcher
	writer := brief.Writer{Store: db, Changes: checkpoints}
	carrier := &handoff.Manager{Writer: writer, Hub: s.Hub, Launcher: launcher, Agents: machine.Agents}
	s.chats, hooks.Share = &chat.Chats{Writer: writer, Hub: s.Hub, Agents: machine.Agents, Wires: parts.Wires, Host: launcher.LoginHost}, carrier.Share
	carrier.Serve()
	s.chats.Serve(ctx)
	history.ServeGraph(s.Hub, db)
	s.Cleaner = &Cleaner{Hub: s.Hub, Store: db, Home: home, Chats: s.chats, Outbox: outbox, Checkpoints: checkpoints}
	s.Cleaner.Serve()
	updater := &Updater{Hub: s.Hub, Address: parts.Releases, Folder: home.Updates(), Start: installerStarter()}
	updater.Serve()
	linkErr := s.link(ctx, parts)
	s.route()
	s.workers.Go(func() { s.Hub.Run(ctx) })
	s.workers.Go(func() { s.keepInstallingHook(ctx, hookErr) })
	s.report("database", storeErr)
	s.report("devices", linkErr)
	s.reload()
	s.introduce(parts)
	s.report(core.SavingTopic, db.Obstacle())
	door.Open(hooks)
	s.workers.Go(func() { outbox.Run(ctx) })
	s.workers.Go(func() { past.Follow(ctx) })
	s.workers.Go(checkpoints.Run)
	s.workers.Go(launcher.Run)
	if storeErr == nil { // all of it would not fit in memory
		s.workers.Go(func() {
			if s.awaitStore(ctx) {
				past.Import(ctx)
			}
		})
	}
	s.workers.Go(func() { intake.Monitor(ctx, s.Hub, machine.Agents) })
	s.workers.Go(func() { s.Cleaner.Run(ctx) })
	s.workers.Go(func() { updater.Run(ctx) })
	s.workers.Go(func() { config.Watch(ctx, home.Config(), s.reload) })
	slog.Info("started", "version", core.Version, "sessions", len(sessions))
	return s, nil
}

// link sets up both sides: the devices that connect here, and the machines that this one connects to.
func (s *Service) link(ctx context.Context, parts Parts) error {
	book := &pairings.Store{Folder: string(s.setup.Home), Keyring: true}
	alerting := &alerts.Alerts{Hub: s.Hub, Word: parts.Word}
	s.devices = &devices.Devices{Hub: s.Hub, Pairings: book, Host: s.launcher.LoginHost, Page: parts.Page, Subscribed: alerting.Want}
	alerting.Send = s.devices.Alert
	alerting.Serve()
	s.workers.Go(func() { alerting.Run(ctx) })
	s.Fleet = &fleet.Fleet{Local: s.Hub, Pairings: book, Name: s.devices.Name, Environ: func() []string { return s.launcher.LoginHost().Environ }}
	return cmp.Or(s.devices.Serve(ctx), s.Fleet.Start(ctx))
}

// Stop hands open requests back to their agents and closes everything.
func (s *Service) Stop() error {
	s.cancel()
	s.workers.Wait()
	s.chats.Wait()
	s.devices.Wait()
	s.Fleet.Wait()
	return errors.Join(s.store.Close(), os.Remove(s.setup.Home.Socket()), s.lock.Close())
}

func (s *Service) introduce(parts Parts) {
	var metered []core.Identity
	for _, agent := range s.setup.Agents.Connectors() {
		if _, reports := agent.(adapter.LimitReporter); reports {
			metered = append(metered, agent.Identity())
		}
	}
	s.Hub.Announce(func(snapshot *core.Snapshot) {
		snapshot.Metered, snapshot.Folder, snapshot.Service = metered, string(s.setup.Home), parts.Service
	})
}

// installerStarter gives nil unless this Skerry came from the Windows installer.
func installerStarter() func(string) error {
	if uninstaller, _ := paths.Beside("uninstall.exe"); runtime.GOOS != "windows" || filepath.Base(uninstaller) != "uninstall.exe" {
		return nil
	}
	return func(installer string) error { return process.Detach(installer, "/S", "/RESTART") }
}

func (s *Service) route() {
	quit := sync.OnceFunc(func() { time.AfterFunc(quitTime, func() { close(s.Quitting) }) })
	hub.Handle(s.Hub, func(context.Context, core.Quit) error {
		s.Hub.Announce(func(snapshot *core.Snapshot) { snapshot.Quitting = true })
		quit()
		return nil
	})
	hub.Answer(s.Hub, func(context.Context, core.CheckVitals) (core.Vitals, error) {
		heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(heap)
		return core.Vitals{Goroutines: runtime.NumGoroutine(), LiveHeap: heap[0].Value.Uint64()}, nil
	})
	hub.Answer(s.Hub, func(ctx context.Context, _ core.AgentSetup) (core.Setup, error) {
		return s.machine().Status(ctx), nil
	})
	hub.Answer(s.Hub, func(ctx context.Context, q core.PreviewEdit) ([]core.FileChange, error) {
		return s.machine().Preview(ctx, q.Agent, q.Edit)
	})
	hub.Handle(s.Hub, func(ctx context.Context, a core.EditAgent) error {
		_, err := s.machine().Edit(ctx, a.Agent, a.Edit)
		return err
	})
	hub.Handle(s.Hub, func(ctx context.Context, _ core.SendTestRequest) error { return s.machine().SendTestRequest(ctx) })
	hub.Handle(s.Hub, func(_ context.Context, a core.SetSetting) error {
		defer s.reload()
		return config.Set(s.setup.Home.Config(), a.Key, a.Value)
	})
}

// machine gives the setup under the current settings, as the user's terminal would see it.
func (s *Service) machine() setup.Setup {
	machine := s.setup
	machine.Host = s.launcher.LoginHost()
	machine.Host.Approvals = s.Hub.Latest().Settings.Approvals
	return machine
}

func (s *Service) report(topic string, err error) {
	s.Hub.SetProblem(core.Problem{Topic: topic, Message: core.MessageOf(err)})
}
