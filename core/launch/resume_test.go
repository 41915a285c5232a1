package launch

import (
	"testing"

	"skerry/core"
	"skerry/core/launch/terminal"
)

func (f *fixture) pastSession(id, agent, native string) core.Session {
	session := core.Session{ID: id, State: core.Ended, Facts: core.Facts{Agent: agent, NativeID: native, Cwd: f.project}}
	f.hub.put(session)
	return session
}

func (f *fixture) tryResume(id string) error {
	return f.resume(f.t.Context(), core.Resume{Session: id})
}

func TestAPastSessionResumesWithoutAnotherConversationsChoices(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		must(f.t, f.Store.SaveLauncherChoices("coder", core.LaunchChoices{Model: "large", Mode: "plan", Arguments: "-v"}))
		f.pastSession("past", "coder", "conversation")
		must(f.t, f.tryResume("past"))
		f.wantArgs("/bin/coder", "conversation")
		if !f.hub.Session("past").Live() || len(f.hub.rows) != 1 || f.machine.latest().program.Folder != f.project {
			f.t.Errorf("it runs in %s, and the rows are %+v", f.machine.latest().program.Folder, f.hub.rows)
		}
	})
}

func TestALostSessionResumesWithItsOwnChoices(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		choices := core.LaunchChoices{Model: "large", Arguments: "-v"}
		session := f.heardFrom(f.mustStart(core.Launch{Task: "Work", Choices: choices}), "conversation")
		f.machine.latest().exit = &terminal.Exit{Status: -1}
		f.check()
		must(f.t, f.tryResume(session.ID))
		f.wantArgs("/bin/coder", "conversation", "large", "-v")
		if len(f.hub.lost) > 0 || len(f.allTerminals()) != 1 {
			f.t.Errorf("%v are lost, among %d terminals", f.hub.lost, len(f.allTerminals()))
		}
	})
}

func TestAReviewResumesAsAReview(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		review := f.pastSession("review", "coder", "conversation")
		review.Relations = []core.Relation{{Kind: core.Reviewing, Session: "author"}}
		f.hub.put(review)
		must(f.t, f.tryResume("review"))
		f.wantArgs("/bin/coder", "conversation", core.ReviewMode)
	})
}

func TestASessionThatRunsOrHasNoConversationIsNotResumed(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		f.hub.put(core.Session{ID: "live", State: core.Idle, Facts: core.Facts{Agent: "coder", NativeID: "n"}})
		f.wantRefusal(f.tryResume("live"), "launch.stillRunning")
		f.pastSession("unnamed", "coder", "")
		f.wantRefusal(f.tryResume("unnamed"), "launch.cannotResume")
		f.pastSession("bare", "bare", "n")
		f.wantRefusal(f.tryResume("bare"), "launch.cannotResume")

		f.pastSession("twice", "coder", "n")
		f.machine.onStart = func(*fakeProcess) {
			f.machine.onStart = nil
			f.wantRefusal(f.tryResume("twice"), "launch.stillRunning")
		}
		must(f.t, f.tryResume("twice"))
		if len(f.machine.started) != 1 {
			f.t.Errorf("%d programs were started", len(f.machine.started))
		}
	})
}

func TestAResumeThatFailsKeepsTheSessionAndCanBeRepeated(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		f.pastSession("past", "coder", "conversation")
		f.machine.onStart = func(p *fakeProcess) { p.exit = &terminal.Exit{Status: 1} }
		f.wantRefusal(f.tryResume("past"), "launch.exited")
		if f.Store.Record("past") == nil {
			f.t.Fatal("the session has gone")
		}
		f.machine.onStart = nil
		must(f.t, f.tryResume("past"))
	})
}
