// Package service puts the core together and runs it. It is the only package that knows every feature: see
// features.go. It also holds the small features that belong to the core itself: settings, pruning and erasing, and
// updates.
package service

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"sync"

	"github.com/gofrs/flock"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/history"
	"skerry/core/hub"
	"skerry/core/intake"
	"skerry/core/launch"
	"skerry/core/remote/devices"
	"skerry/core/remote/fleet"
	"skerry/core/rules/policy"
	"skerry/core/setup"
	"skerry/core/setup/config"
	"skerry/core/store"
	"skerry/platform/ipc/listener"
)

// ErrAlreadyRunning means that another process runs the core for this folder.
var ErrAlreadyRunning = core.NewMessage("error.alreadyRunning")

// A Service is a running core.
type Service struct {
	Hub *hub.Hub
	// Fleet is the hub together with the machines that have been joined. It is what screens use.
	Fleet   *fleet.Fleet
	Cleaner *Cleaner
	// Quitting is closed when someone has asked the core to stop.
	Quitting chan struct{}

	setup    setup.Setup
	store    *store.Store
	login    *launch.LoginShell
	policy   *policy.Policy
	history  *history.History
	intake   *intake.Intake
	devices  *devices.Devices
	features []feature

	lock     *flock.Flock // makes this the only core for its folder
	cancel   context.CancelFunc
	workers  sync.WaitGroup
	quitOnce sync.Once
	atLogin  *bool      // whether the system was last told to start Skerry at login
	reading  sync.Mutex // keeps a stale reading of the settings from being applied after a newer one
}

// Parts are what the core gets from the program that starts it.
type Parts struct {
	ChatAPIs map[core.ChatFormat]adapter.ChatAPI
	// Page is the web app.
	Page http.Handler
	// DescribeAlert returns the texts of the alert for an item.
	DescribeAlert func(*core.Snapshot, core.InboxItem) core.Alert
	// Releases is the address that is asked for updates. See [core.Releases].
	Releases string
	// Demo says that the sessions are made up, and Service that the system has started this core.
	Demo, Service bool
}

// Start runs the core until [Service.Stop]. Only the lock and the socket are essential. Trouble with anything else is
// shown to the user, and approvals keep working.
func Start(machine setup.Setup, parts Parts) (*Service, error) {
	home := machine.Home
	if err := home.Create(); err != nil {
		return nil, err
	}
	lock := flock.New(home.CoreLock())
	held, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !held {
		return nil, ErrAlreadyRunning
	}
	l, err := listener.Listen(home.Socket())
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	ctx, cancel := context.WithCancel(context.Background())
	s := &Service{setup: machine, lock: lock, cancel: cancel, Quitting: make(chan struct{})}
	gate := s.listen(ctx, l)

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
	s.addFeatures(ctx, parts)
	devicesErr := s.devices.Load()
	fleetErr := s.Fleet.Start(ctx)

	s.workers.Go(func() { s.Hub.Run(ctx) })
	s.workers.Go(func() { s.keepInstallingHook(ctx, hookErr) })
	s.report("database", storeErr)
	s.report("devices", cmp.Or(devicesErr, fleetErr))
	s.reload()
	s.introduce(parts)
	s.report(core.SavingTopic, db.Obstacle())
	gate.Open(s.intake)

	s.runFeatures(ctx)
	if storeErr == nil { // otherwise the store is in memory, where all of History would not fit
		s.workers.Go(func() { s.importHistory(ctx) })
	}
	s.workers.Go(func() { config.Watch(ctx, home.Config(), s.reload) })
	slog.Info("started", "version", core.Version, "sessions", len(sessions))
	return s, nil
}

// importHistory imports earlier conversations, once the store can be written.
func (s *Service) importHistory(ctx context.Context) {
	if s.awaitStore(ctx) {
		s.history.Import(ctx)
	}
}

// Stop hands open requests back to their agents and closes everything.
func (s *Service) Stop() error {
	s.cancel()
	s.workers.Wait()
	s.awaitFeatures()
	s.Fleet.Wait()
	return errors.Join(s.store.Close(), os.Remove(s.setup.Home.Socket()), s.lock.Close())
}

// introduce gives the hub the parts of the snapshot that stay the same while the core runs.
func (s *Service) introduce(parts Parts) {
	var metered []core.Identity
	for _, agent := range s.setup.Agents.Connectors() {
		if _, reports := agent.(adapter.LimitReporter); reports {
			metered = append(metered, agent.Identity())
		}
	}
	s.Hub.Introduce(string(s.setup.Home), s.setup.Host.UserHome, parts.Service, metered)
}

// report shows err as the problem on a topic. A nil error clears the topic.
func (s *Service) report(topic string, err error) {
	s.Hub.SetProblem(core.Problem{Topic: topic, Message: core.MessageOf(err)})
}
