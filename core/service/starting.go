package service

import (
	"context"
	"errors"
	"net"
	"time"

	"skerry/core"
	"skerry/core/intake"
	"skerry/core/remote/socket"
	"skerry/core/rules"
	"skerry/core/setup/config"
	"skerry/core/store"
	"skerry/platform/paths"
)

const reopenEvery = time.Second

// listen serves the socket before anything slow has been done, so that deny rules hold from the first moment.
func (s *Service) listen(ctx context.Context, l net.Listener) *intake.Gate {
	door := intake.NewGate(ctx, s.setup.Agents, s.rulesOnDisk)
	client := func() core.Client {
		if !door.Await(ctx) {
			return nil
		}
		return s.Fleet
	}
	s.workers.Go(func() { socket.Serve(ctx, l, door, client) })
	return door
}

// rulesOnDisk leaves any problem to be reported once there is a hub to tell.
func (s *Service) rulesOnDisk() *rules.Set {
	list, _ := config.RulesInForce(s.setup.Home.Config())
	set, err := rules.Compile(list, s.setup.Machine())
	if err != nil {
		return rules.Shut(s.setup.Machine())
	}
	return set
}

// openStore falls back on memory, with the reason, so that a file that cannot be used is never touched.
func openStore(home paths.Home) (*store.Store, []core.SessionRecord, error) {
	db, err := store.OpenJournaled(home.Database(), home.Journal())
	if err == nil {
		sessions, readErr := db.LiveSessions(context.Background())
		if readErr == nil || db.Obstacle() != nil {
			return db, sessions, nil //nolint:nilerr // the obstacle is reported, and the file is tried again
		}
		_ = db.Close()
		err = core.NewMessage("problem.database", "File", home.Database(), "Cause", readErr)
	}
	db, memoryErr := store.InMemory()
	return db, nil, errors.Join(err, memoryErr)
}

// awaitStore keeps trying a database that could not be written at the start. It reports whether that now works.
func (s *Service) awaitStore(ctx context.Context) bool {
	for err := s.store.Obstacle(); err != nil; {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(reopenEvery):
		}
		before := err
		err = s.store.Retry()
		if !errors.Is(err, before) {
			s.report(core.SavingTopic, err)
		}
		if err != nil && !core.IsTemporary(err) {
			return false
		}
	}
	return true
}

// keepInstallingHook reports a failure to install the hook, and tries again until that works, as it does once a full disk has room.
func (s *Service) keepInstallingHook(ctx context.Context, err error) {
	if err == nil {
		return
	}
	s.report("hook", err)
	for pause := reopenEvery; err != nil; pause = min(2*pause, time.Minute) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		err = s.setup.InstallHook()
	}
	s.report("hook", nil)
}
