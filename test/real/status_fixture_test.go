//go:build agents

package real_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/remote/socket"
	"skerry/test/agenttest"
	"skerry/ui/present"
)

// promised is the time within which a session's row has to agree with its agent.
const promised = 2 * time.Second

// A statusFixture is one agent in a terminal that its user opened, with Skerry watching.
type statusFixture struct {
	*world
	driver
	log       *snapshotLog
	terminal  *agenttest.Terminal
	situation string

	id      string // the id of the session that the terminal shows
	prompts int
}

// A snapshotLog gets every snapshot that a screen would. It keeps the latest, and counts the alerts.
type snapshotLog struct {
	mu      sync.Mutex
	latest  core.Snapshot
	alerted int
}

func (l *snapshotLog) follow(snapshots <-chan core.Snapshot) {
	for snapshot := range snapshots {
		l.mu.Lock()
		for _, item := range present.NewsSince(&l.latest, &snapshot) {
			if !item.Note {
				l.alerted++
			}
		}
		l.latest = snapshot
		l.mu.Unlock()
	}
}

func (l *snapshotLog) now() *core.Snapshot {
	l.mu.Lock()
	defer l.mu.Unlock()
	latest := l.latest
	return &latest
}

func (l *snapshotLog) alerts() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.alerted
}

// startStatusFixture starts Skerry and the agent, and runs a first turn.
func startStatusFixture(t *testing.T, d driver) *statusFixture {
	f := &statusFixture{world: newWorld(t), driver: d, log: &snapshotLog{}, situation: "start"}
	if d.prepare != nil {
		f.install(d.agentSpec)
	}
	f.Env = append(f.Env, d.env...)
	f.model.OnTheSide(says("<state_snapshot>A summary.</state_snapshot>"))
	// The user's own Stop hook blocks once each time that the test writes ~/block.
	// It then runs until the test removes ~/hook-runs.
	f.Script("own-hook", `cat >/dev/null; [ -e ~/block ] || exit 0
			/bin/mv ~/block ~/hook-runs; while [ -e ~/hook-runs ]; do sleep 0.1; done
			echo '`+hookSays+`' >&2; exit 2`)
	d.stopHook(f.world, "own-hook")
	f.Succeed("skerry", "connect", d.name)
	f.StartSkerry("serve")
	client, err := socket.Dial(f.Path(".skerry/skerry.sock"))
	agenttest.Must(t, err)
	t.Cleanup(func() { _ = client.Close() })
	snapshots, err := client.Watch(t.Context(), core.Person)
	agenttest.Must(t, err)
	go f.log.follow(snapshots)

	f.open()
	f.turn()
	return f
}

// open starts the agent in a new terminal. Any arguments resume or fork a conversation.
func (f *statusFixture) open(args ...string) {
	review := f.name == "codex" && f.Health(f.name) == "needs-review"
	line := slices.Concat([]string{f.command}, args, f.args)
	if f.outsideTmux {
		line = append([]string{"-u", "TMUX", "-u", "TMUX_PANE"}, line...)
	}
	f.terminal = f.OpenPane(fmt.Sprint("agent", f.prompts), "api", line...)
	if review {
		f.terminal.Shows("Hooks need review")
		f.terminal.Press("Down", "Enter")
	}
	f.terminal.Shows(f.ready)
	if len(args) > 0 {
		f.terminal.Shows("Answer") // the conversation so far is on screen
	}
	f.terminal.Press("End")
}

func (f *statusFixture) closeTerminal() {
	runner := f.row().Runner
	f.terminal.Close()
	if runner.Shared && f.keepsOpen {
		f.holds("the daemon keeps it", f.is(core.Done))
		return
	}
	f.agrees("it has ended with its terminal", f.is(core.Ended))
	if process, err := os.FindProcess(runner.PID); err == nil && !runner.Ended() && !runner.Shared {
		_ = process.Kill() // some agents outlive their terminal
	}
}

// script returns a new prompt, to which the model gives this answer.
func (f *statusFixture) script(answer reply) string {
	f.prompts++
	prompt := fmt.Sprintf("prompt %03d", f.prompts)
	f.model.On(prompt, answer)
	return prompt
}

// submit sends a prompt. It keeps typing the prompt until it shows,
// since agents drop keys while they change conversation.
func (f *statusFixture) submit(prompt string) {
	var typedAt time.Time
	agenttest.Eventually(f.T, "the terminal shows "+prompt, func() bool {
		if strings.Contains(f.terminal.Screen(), prompt) {
			return true
		}
		if time.Since(typedAt) > 3*time.Second {
			f.terminal.Type(prompt)
			typedAt = time.Now()
		}
		return false
	})
	f.terminal.Press("Enter")
}

// turn runs an ordinary turn, and sets f.id to the session that shows its result.
func (f *statusFixture) turn() {
	f.T.Helper()
	alerts := f.log.alerts()
	answer := fmt.Sprintf("Answer %03d.", f.prompts+1)
	f.submit(f.script(says(answer)))
	f.terminal.Shows(answer)
	f.agrees("a turn is done", func(s *core.Snapshot) bool {
		for _, row := range s.Sessions {
			if row.State == core.Done && row.Result == answer {
				f.id = row.ID
				return true
			}
		}
		return false
	})
	f.alerted(alerts, 1)
}

func (f *statusFixture) row() core.Session { return *f.log.now().Session(f.id) }

// is returns the condition that the current session is in this state.
func (f *statusFixture) is(state core.State) func(*core.Snapshot) bool {
	return func(s *core.Snapshot) bool { return s.Session(f.id).State == state }
}

// rows describes the sessions, for the messages of failures.
func (f *statusFixture) rows() string {
	var rows []string
	for _, s := range f.log.now().Sessions {
		row := fmt.Sprintf("%s %s %q %q %d tokens", s.ID[:8], s.State, s.Step.Kind, s.Result, s.Usage.Input)
		rows = append(rows, row)
	}
	return strings.Join(rows, "; ")
}

func (f *statusFixture) until(what string, holds func(*core.Snapshot) bool) {
	f.T.Helper()
	defer func() {
		if f.T.Failed() {
			f.T.Logf("%s: the rows are %s", f.situation, f.rows())
		}
	}()
	agenttest.Eventually(f.T, what, func() bool { return holds(f.log.now()) })
}

// agrees waits for the rows to show what the agent has just done. Only a soak, which has the machine
// to itself, holds them to the promised time.
func (f *statusFixture) agrees(what string, holds func(*core.Snapshot) bool) {
	f.T.Helper()
	began := time.Now()
	f.until(what, holds)
	delay := time.Since(began)
	f.T.Logf("%s: %s after %d ms", f.situation, what, delay.Milliseconds())
	if soaking() && delay > promised {
		f.T.Errorf("%s: that is later than the %v that are promised", f.situation, promised)
	}
}

// holds checks that the rows stay as they are for as long as they could take to change.
func (f *statusFixture) holds(what string, holds func(*core.Snapshot) bool) {
	f.T.Helper()
	end := time.Now().Add(promised)
	for time.Now().Before(end) {
		if !holds(f.log.now()) {
			f.T.Fatalf("%s: %s, but the rows are %s", f.situation, what, f.rows())
		}
		time.Sleep(25 * time.Millisecond)
	}
}

// alerted checks how many alerts there have been since their count was before.
func (f *statusFixture) alerted(before, want int) {
	f.T.Helper()
	if got := f.log.alerts() - before; got != want {
		f.T.Errorf("%s: the user was alerted %d times, not %d", f.situation, got, want)
	}
}
