package launch

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"skerry/core"
	"skerry/core/launch/recording"
	"skerry/core/launch/terminal"
)

func TestEndingASessionEndsItsProcessesAndNoOthers(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		bystander := f.mustStart(core.Launch{})
		session := f.mustStart(core.Launch{})
		child := f.machine.spawn(session.Runner)
		must(f.t, f.end(f.t.Context(), core.End{Session: session.ID}))
		if !f.machine.Ended(session.Runner.ID) || !f.machine.Ended(child.ID) || f.hub.Session(session.ID).Live() {
			f.t.Error("some of the session is left")
		}
		stored, _ := f.Store.Terminals(f.t.Context())
		if f.machine.Ended(bystander.Runner.ID) || len(stored) != 1 || stored[0].Session != bystander.ID {
			f.t.Errorf("the other session has ended, or the stored terminals are wrong: %+v", stored)
		}
	})
}

func TestASessionThatSkerryDidNotStartOrIsStillStartingIsNotEnded(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		f.hub.put(core.Session{ID: "theirs", State: core.Working})
		f.wantRefusal(f.end(f.t.Context(), core.End{Session: "theirs"}), "launch.notOurs")

		started := make(chan error)
		go func() {
			_, err := f.tryStart(core.Launch{})
			started <- err
		}()
		synctest.Wait()
		f.wantRefusal(f.end(f.t.Context(), core.End{Session: f.allTerminals()[0].Session}), "launch.busy")
		must(f.t, <-started)
	})
}

func TestAnExitIsReportedByHowItHappened(t *testing.T) {
	for name, c := range map[string]struct {
		status     int
		native     string
		whileAway  bool
		warnings   []string
		canRestore bool
	}{
		"success":                      {status: 0, native: "n"},
		"failure":                      {status: 1, native: "n", warnings: []string{"launch.exited"}},
		"killed":                       {status: -1, native: "n", warnings: []string{"launch.killed"}, canRestore: true},
		"terminated":                   {status: 143, native: "n", warnings: []string{"launch.exited"}, canRestore: true},
		"killed before a conversation": {status: -1, warnings: []string{"launch.killed"}},
		"killed while Skerry was away": {
			status: -1, native: "n", whileAway: true, warnings: []string{"lost.note"}, canRestore: true,
		},
	} {
		withLauncher(t, func(f *fixture) {
			session := f.heardFrom(f.mustStart(core.Launch{}), c.native)
			f.machine.latest().exit = &terminal.Exit{Status: c.status}
			if c.whileAway {
				f.restart(f.Store, f.Host.UserHome)
			}
			f.check()
			if f.hub.Session(session.ID).Live() || !slices.Equal(f.hub.warnings, c.warnings) {
				f.t.Errorf("%s: it is %s, with the warnings %q", name, f.hub.Session(session.ID).State, f.hub.warnings)
			}
			if (len(f.hub.lost) == 1) != c.canRestore {
				f.t.Errorf("%s: the lost sessions are %v", name, f.hub.lost)
			}
			if f.checkTerminals() {
				f.t.Errorf("%s: its terminal is still polled", name)
			}
		})
	}
}

func TestACommandDoesNotOutliveAnAgentThatDies(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		session := f.mustStart(core.Launch{})
		session.Step.Kind = core.CallRun
		f.heardFrom(session, "conversation")
		command := f.machine.spawn(session.Runner)
		f.check()
		f.machine.latest().exit = &terminal.Exit{Status: -1}
		f.check()
		if !f.machine.Ended(command.ID) {
			f.t.Error("the command still runs")
		}
	})
}

func TestATerminalWithoutTmuxEndsWithSkerry(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		session := f.mustStart(core.Launch{})
		ctx, cancel := context.WithTimeout(f.t.Context(), time.Second)
		defer cancel()
		f.Run(ctx)
		if !f.machine.Ended(session.Runner.ID) {
			f.t.Error("its program still runs")
		}
	})
}

func TestAQuestionOnTheScreenOfASilentAgentMakesItsSessionWait(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		session := f.mustStart(core.Launch{})
		f.machine.screen = "Trust this folder?"
		f.check()
		if state := f.hub.Session(session.ID).State; state != core.Idle {
			f.t.Errorf("before any output, it is %s", state)
		}
		size := func() core.Size { return core.Size{Columns: 80, Rows: 24} }
		recorder := recording.Recorder{Folder: f.Home.Recordings(), ID: session.Hosting.Terminal, Size: size}
		_, _ = recorder.Write([]byte(f.machine.screen))
		recorder.Close()
		f.check()
		if row := f.hub.Session(session.ID); row.State != core.Waiting || row.Question == "" {
			f.t.Errorf("it is %s, and asks %q", row.State, row.Question)
		}
	})
}
