package launch

import (
	"testing"
	"testing/synctest"
	"time"

	"skerry/core"
	"skerry/core/launch/terminal"
)

// fakeShells runs shells on the fake machine. They never exit by themselves.
type fakeShells struct{ *fakeMachine }

type fakeStream struct{ core.Stream }

func (fakeStream) Close() error { return nil }

func (fakeShells) Attach(string, core.Size) (core.Stream, error) { return fakeStream{}, nil }

func (fakeShells) Exited(string) <-chan struct{} { return nil }

func TestAShellIsKeptWhileItsSessionLivesOrItIsSeenOrItRunsSomething(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		f.shells.host = fakeShells{f.machine}
		session := core.Session{ID: "abc", State: core.Idle, Facts: core.Facts{Cwd: f.project}}
		f.hub.put(session)
		open := func() core.Stream {
			stream, err := f.open(f.t.Context(), core.ShellOf("abc"), core.Size{})
			must(f.t, err)
			return stream
		}
		isKept := func(want bool, when string) {
			f.t.Helper()
			f.hub.put(session) // the hub's lock orders the test's changes to the machine before the next check
			time.Sleep(3 * shellCheckEvery)
			synctest.Wait()
			if len(f.machine.started) != 1 || f.machine.latest().removed == want {
				f.t.Fatalf("%s, %d shells were started, and the last is %+v", when, len(f.machine.started), f.machine.latest())
			}
		}
		must(f.t, open().Close())
		isKept(true, "while the session lives")

		view := open()
		session.State = core.Ended
		isKept(true, "while it is on screen")

		editor := f.machine.spawn(core.Runner{ID: f.machine.latest().id})
		must(f.t, view.Close())
		f.shells.endIfIdle("abc")
		isKept(true, "while it runs a program")

		f.machine.processes[editor.PID].exit = &terminal.Exit{}
		isKept(false, "once nobody needs it")
	})
}

func TestThereIsNoShellInAFolderThatIsGone(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		f.hub.put(core.Session{ID: "abc", Facts: core.Facts{Cwd: f.project + "/gone"}})
		_, err := f.open(f.t.Context(), core.ShellOf("abc"), core.Size{})
		f.wantRefusal(err, "launch.noFolder")
	})
}
