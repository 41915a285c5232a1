package launch

import (
	"testing"
	"testing/synctest"

	"skerry/core"
)

func TestTheFirstHookKeepsTheLaunchedSessionsID(t *testing.T) {
	for wrappers := range maxWrappers + 2 {
		withLauncher(t, func(f *fixture) {
			session := f.mustStart(core.Launch{})
			runner := core.Runner{ID: session.Runner.ID}
			for range wrappers {
				runner = f.machine.spawn(runner)
			}
			facts, id := f.hook("coder", "conversation", runner)
			want := wrappers <= maxWrappers
			inTerminal := facts.Hosting == session.Hosting && facts.Runner.TmuxPane == "%7"
			if (id == session.ID) != want || inTerminal != want {
				f.t.Errorf("below %d wrappers, it is the session %s with %+v", wrappers, id, facts)
			}
		})
	}
}

func TestAHookThatNamesNoProcessIsMatchedByItsOwn(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		session := f.mustStart(core.Launch{})
		facts := core.Facts{Agent: "coder", NativeID: "conversation"}
		f.Claim(&facts, f.machine.spawn(session.Runner).PID)
		if facts.Runner != session.Runner {
			f.t.Errorf("its process is %+v", facts.Runner)
		}
	})
}

func TestOnlyTheTerminalsOwnAgentIsClaimed(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		session := f.mustStart(core.Launch{})
		wantUnclaimed := func(what, agent string, runner core.Runner) {
			f.t.Helper()
			if facts, id := f.hook(agent, what, runner); id == session.ID || facts.Hosting.Terminal != "" {
				f.t.Errorf("%s was claimed", what)
			}
		}
		wantUnclaimed("an unrelated process", "coder", f.machine.spawn(core.Runner{}))
		wantUnclaimed("another agent", "other", f.machine.spawn(session.Runner))
		unattended := f.machine.spawn(session.Runner)
		unattended.Unattended = true
		wantUnclaimed("an unattended child", "coder", unattended)
		f.heardFrom(session, "conversation")
		wantUnclaimed("a child of an agent that has reported", "coder", f.machine.spawn(session.Runner))

		f.serveAtOnce()
		server := f.mustStart(core.Launch{Agent: "server"})
		wantUnclaimed("a server's hook", "server", server.Runner)
	})
}

func TestANewConversationInATerminalEndsTheOldOne(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		first := f.mustStart(core.Launch{})
		f.hook("coder", "first", first.Runner)
		f.heardFrom(first, "first")
		f.hook("coder", "first", first.Runner)
		if !f.hub.Session(first.ID).Live() {
			f.t.Fatal("its own second hook ended it")
		}

		facts, second := f.hook("coder", "second", first.Runner)
		if second == first.ID || facts.Hosting != first.Hosting || f.hub.Session(first.ID).Live() {
			f.t.Errorf("%s with %+v follows %+v", second, facts.Hosting, f.hub.Session(first.ID))
		}
		if stored, _ := f.Store.Terminals(f.t.Context()); len(stored) != 1 || stored[0].Session != second {
			f.t.Errorf("the stored terminals are %+v", stored)
		}
	})
}

func TestAConversationThatHasARowKeepsIt(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		old := f.Store.SessionID("coder", "old")
		f.hub.put(core.Session{ID: old, State: core.Ended})
		launched := f.mustStart(core.Launch{})
		if _, id := f.hook("coder", "old", launched.Runner); id != old || f.hub.Session(launched.ID).Live() {
			f.t.Errorf("it is the session %s, and the launched row is %s", id, f.hub.Session(launched.ID).State)
		}
	})
}

func TestAHookThatComesBeforeTheRowWaitsForIt(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		claimed := make(chan string)
		f.machine.onStart = func(p *fakeProcess) {
			go func() {
				_, id := f.hook("coder", "conversation", core.Runner{ID: p.id})
				claimed <- id
			}()
			synctest.Wait() // until the hook waits, or is done
		}
		session := f.mustStart(core.Launch{})
		if id := <-claimed; id != session.ID {
			f.t.Errorf("the hook got the session %s, want %s", id, session.ID)
		}
	})
}
