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

// reopenEvery is how often a database that cannot be written is tried again.
const reopenEvery = time.Second

// listen serves the socket before anything slow has been done, so that deny rules hold from the first moment.
func (s *Service) listen(ctx context.Context, l net.Listener) *intake.Gate {
	gate := intake.NewGate(ctx, s.setup.Agents, s.rulesOnDisk)
	client := func() core.Client {
		if !gate.Await(ctx) {
			return nil
		}
		return s.Fleet
	}
	s.workers.Go(func() { socket.Serve(ctx, l, gate, client) })
	return gate
}

// rulesOnDisk reads the rules for the gate. Any problem with them is reported later, once there is a hub to tell.
func (s *Service) rulesOnDisk() *rules.Set {
	list, _ := config.RulesInForce(s.setup.Home.Config())
	set, err := rules.Compile(list, s.setup.Machine())
	if err != nil {
		return rules.AskAlways(s.setup.Machine())
	}
	return set
}

// openStore returns the store and its live sessions. If the file cannot be used, it is left untouched, and openStore
// returns a store in memory together with the reason.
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
	err := s.store.Obstacle()
	for err != nil {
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

// keepInstallingHook reports err, a failure to install the hook, and tries again until the installation works. It
// does, for example, once a full disk has room.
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
