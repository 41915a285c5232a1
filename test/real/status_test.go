//go:build agents

package real_test

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"skerry/core"
	"skerry/test/agenttest"
	"skerry/test/soak"
)

// hookSays is the reason that the user's own Stop hook gives when it blocks the end of a turn.
const hookSays = "keep going, says the hook"

// A situation is something that happens to a session. Before and after it, the conversation is done
// and the terminal takes a prompt, so situations can follow each other in any order.
type situation struct {
	name  string
	drive func(*statusFixture)
}

var situations = []situation{
	{"interrupt", (*statusFixture).interrupt},
	{"compact", (*statusFixture).compaction},
	{"clear", (*statusFixture).clearing},
	{"fork", (*statusFixture).forking},
	{"resume", (*statusFixture).resuming},
	{"stop-hook", (*statusFixture).blockedStop},
	{"api-error", (*statusFixture).apiError},
	{"crash", (*statusFixture).crash},
}

// The quick run has Claude Code's Stop hook and compaction, and one situation of one other agent, chosen by the seed.
// The soak has every situation of every agent, in a seeded order.
// SKERRY_SITUATIONS can name the situations to run for every agent.
func TestTheRowAgreesWithTheAgent(t *testing.T) {
	chosen := drivers[1+soak.Random(0).IntN(len(drivers)-1)]
	for i, d := range drivers {
		order := slices.Clone(situations)
		soak.Random(i).Shuffle(len(order), func(a, b int) { order[a], order[b] = order[b], order[a] })
		switch named := os.Getenv("SKERRY_SITUATIONS"); {
		case named != "":
			order = situationsNamed(strings.Fields(named)...)
		case soaking(): // keep them all
		case i == 0:
			order = situationsNamed("stop-hook", "compact")
		case d.name == chosen.name && d.label == chosen.label:
			order = order[:1]
		default:
			continue
		}
		t.Run(cmp.Or(d.label, d.name), func(t *testing.T) {
			quick := len(order) <= 2 && !soaking()
			if quick && d.name != cline.name { // Cline's daemon has a fixed port
				t.Parallel()
			}
			f := startStatusFixture(t, d)
			for _, s := range order {
				f.situation = s.name
				s.drive(f)
			}
		})
	}
}

func soaking() bool { return soak.Rounds(0, 1) == 1 }

func situationsNamed(names ...string) []situation {
	return slices.DeleteFunc(slices.Clone(situations), func(s situation) bool {
		return !slices.Contains(names, s.name)
	})
}

// hang starts a turn that the model never answers.
func (f *statusFixture) hang() {
	prompt := f.script(reply{Hang: true})
	f.submit(prompt)
	agenttest.Eventually(f.T, "the model is asked", func() bool { return f.model.Hanging() > 0 })
	f.agrees("it works", f.is(core.Working))
}

func (f *statusFixture) interrupt() {
	f.hang()
	alerts := f.log.alerts()
	f.terminal.PressRepeatedly("Escape", f.escapes)
	agenttest.Eventually(f.T, "it gives up on the model", func() bool { return f.model.Hanging() == 0 })
	f.agrees("it is idle", f.is(core.Idle))
	f.alerted(alerts, 0)
	f.terminal.Press("C-u") // some agents put the prompt back in the input line
	f.turn()
}

func (f *statusFixture) compaction() {
	f.turn() // some agents have nothing to compact after only one turn
	f.turn()
	alerts := f.log.alerts()
	resume := f.model.Pause()
	f.terminal.Submit(f.compact)
	agenttest.Eventually(f.T, "it asks for a summary", func() bool { return f.model.Hanging() > 0 })
	compacting := func(s *core.Snapshot) bool {
		return f.is(core.Working)(s) && s.Session(f.id).Step.Kind == core.CallCompact
	}
	if f.hidesCompaction {
		f.holds("it tells nothing of its compaction", f.is(core.Done))
	} else {
		f.agrees("it compacts", compacting)
		f.holds("it compacts", compacting)
	}
	resume()
	f.agrees("it is done again", f.is(core.Done))
	f.holds("it is done again", f.is(core.Done))
	f.alerted(alerts, 0)
	f.turn()
}

func (f *statusFixture) clearing() {
	f.terminal.Submit(f.clear)
	f.leave(func() {
		if f.model.CountInConversation("Answer 0") != 0 {
			f.T.Error("the conversation was not cleared")
		}
	})
}

func (f *statusFixture) forking() {
	forked := f.row()
	check := func() {
		if f.id == forked.ID || f.model.CountInConversation(forked.Result) == 0 {
			f.T.Error("the fork has no row of its own, or lacks the conversation")
		}
		f.until("the fork counts only its own response", func(s *core.Snapshot) bool {
			return s.Session(f.id).Usage.Input == agenttest.InputTokens
		})
	}
	switch {
	case f.fork != nil:
		f.terminal.Submit(f.fork[0])
		f.terminal.Press(f.fork[1:]...)
		f.terminal.Shows(f.forked)
		f.leave(check)
	case f.forkFlag != "":
		f.closeTerminal()
		f.open(f.resume, forked.NativeID, f.forkFlag)
		f.turn()
		check()
	default:
		f.hasNoCommand("/fork")
		f.hasNoCommand("/branch")
	}
}

// leave is called after a command has switched the terminal to another conversation.
// It runs the first turn of the new conversation, and then calls check.
func (f *statusFixture) leave(check func()) {
	left := f.id
	if !f.keepsOpen {
		f.agrees("the old conversation has ended", f.is(core.Ended))
	}
	f.turn()
	if f.id == left {
		f.T.Fatal("the new conversation has no row of its own")
	}
	check()
	if f.keepsOpen {
		// The old row stays live, which is right only if a message still reaches that conversation.
		prompt := f.script(says("Still here."))
		f.Succeed("skerry", "send", left, "--", prompt)
		f.until("the old conversation answers", func(s *core.Snapshot) bool {
			return s.Session(left).State == core.Done && s.Session(left).Result == "Still here."
		})
	}
}

func (f *statusFixture) resuming() {
	resumed := f.row()
	f.closeTerminal()
	f.reopen(resumed)
}

func (f *statusFixture) reopen(resumed core.Session) {
	f.open(f.resume, resumed.NativeID)
	f.turn()
	if f.id != resumed.ID {
		f.T.Errorf("it was resumed as %s, not %s", f.id, resumed.ID)
	}
}

func (f *statusFixture) blockedStop() {
	alerts := f.log.alerts()
	prompt := f.script(says("Too early."))
	f.Write("block", "")
	f.submit(prompt)
	agenttest.Eventually(f.T, "the user's hook runs", func() bool { return f.Has("hook-runs") })
	if f.ignoresBlock {
		agenttest.Must(f.T, os.Remove(f.Path("hook-runs")))
		f.agrees("it is done", f.is(core.Done))
		f.holds("it is done, whatever the hook says", f.is(core.Done))
		if f.model.Heard(hookSays) {
			f.T.Error("its hook can send it back to work now")
		}
		f.alerted(alerts, 1)
		return
	}
	f.holds("it works while the hook runs", f.is(core.Working))

	f.model.On(hookSays, says("Really done."))
	resume := f.model.Pause()
	agenttest.Must(f.T, os.Remove(f.Path("hook-runs")))
	agenttest.Eventually(f.T, "it goes back to the model", func() bool { return f.model.Hanging() > 0 })
	f.holds("it works after the block", f.is(core.Working))
	resume()
	f.terminal.Shows("Really done.")
	f.agrees("it is done", f.is(core.Done))
	if result := f.row().Result; result != "Really done." {
		f.T.Errorf("its result is %q", result)
	}
	f.alerted(alerts, 1)
}

func (f *statusFixture) apiError() {
	alerts := f.log.alerts()
	prompt := f.script(reply{Reject: true})
	f.submit(prompt)
	f.terminal.Shows("scripted")
	f.agrees("it has failed", f.is(core.Failed))
	f.holds("it has failed", f.is(core.Failed))
	if result := f.row().Result; !strings.Contains(result, "scripted failure") {
		f.T.Errorf("the cause is given as %q", result)
	}
	f.alerted(alerts, 1)
	f.turn()
}

func (f *statusFixture) crash() {
	if soak.Random(f.prompts).IntN(2) == 0 {
		f.hang()
	}
	crashed := f.row()
	victim := crashed.Runner.PID
	if crashed.Runner.Shared && !f.keepsOpen {
		victim = f.terminal.PID() // the daemon tells nobody when a terminal dies
	}
	agenttest.Must(f.T, syscall.Kill(victim, syscall.SIGKILL))
	f.agrees(fmt.Sprint("it has ended, from ", crashed.State), f.is(core.Ended))
	f.terminal.Close()
	f.model.Forget() // otherwise a daemon that retries would hang again
	f.model.HangUp()
	agenttest.Eventually(f.T, "the model is let go", func() bool { return f.model.Hanging() == 0 })
	f.reopen(crashed)
}

// hasNoCommand checks that the agent's menu of commands does not offer this command.
func (f *statusFixture) hasNoCommand(command string) {
	f.terminal.Type(command)
	f.terminal.Shows(command)
	time.Sleep(time.Second) // for a menu to open, if there is one
	if screen := f.terminal.Screen(); strings.Count(screen, command[1:]) != 1 {
		f.T.Errorf("it seems to have %s now:\n%s", command, screen)
	}
	f.terminal.Press("C-u")
}
