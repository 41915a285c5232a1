package intake_test

import (
	"context"
	"encoding/json"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/core/checkpoint"
	"skerry/core/hub"
	"skerry/core/intake"
	"skerry/core/outbox"
	"skerry/core/rules"
	"skerry/core/setup"
	"skerry/core/store"
	"skerry/platform/paths"
	"skerry/platform/process"
)

const agentName = "fake"

// A fakeAgent's payloads are events as JSON. Its replies are a verdict's name, or "refused".
type fakeAgent struct{}

func (fakeAgent) Identity() core.Identity {
	return core.Identity{Name: agentName, Label: "Fake", Badge: "FA"}
}

func (fakeAgent) Decode(call hookwire.Call) ([]core.Event, error) {
	var events []core.Event
	err := json.Unmarshal(call.Payload, &events)
	return events, err
}

func (fakeAgent) Encode(_ hookwire.Call, decision core.Decision) hookwire.Reply {
	return hookwire.Reply{Output: []byte(decision.Verdict)}
}

func (fakeAgent) Refuse(string) hookwire.Reply { return hookwire.Reply{Output: []byte("refused")} }

// oneAgent has the same adapter for every name.
type oneAgent struct{ agent adapter.Agent }

func (a oneAgent) Named(string) adapter.Agent { return a.agent }

func (oneAgent) Connectors() []adapter.Connector { return nil }

// A fixture is an intake with a real hub and a store in memory. Its hooks are function calls.
type fixture struct {
	t      *testing.T
	hub    *hub.Hub
	deps   intake.Deps
	intake *intake.Intake
	rules  *rules.Set
	// folder is the sessions' project. It does not exist, so no checkpoints are taken.
	folder string
	// runner is the process that new sessions get.
	runner core.Runner
}

// withIntake runs a test on a clock that moves only while everything waits.
func withIntake(t *testing.T, agent adapter.Agent, test func(*testing.T, *fixture)) {
	synctest.Test(t, func(t *testing.T) {
		db, err := store.InMemory()
		must(t, err)
		defer db.Close()
		ctx, stop := context.WithCancel(t.Context())
		var running sync.WaitGroup
		defer running.Wait()
		defer stop()

		f := newFixture(ctx, t, agent, db)
		running.Go(func() { f.hub.Run(ctx) })
		test(t, f)
	})
}

func newFixture(ctx context.Context, t *testing.T, agent adapter.Agent, db *store.Store) *fixture {
	home := paths.Home(t.TempDir())
	agents := oneAgent{agent}
	h := hub.New(db, nil, nil, core.DefaultSettings(), false)
	f := &fixture{t: t, hub: h, folder: filepath.Join(t.TempDir(), "api"), runner: runnerWith(7)}
	f.deps = intake.Deps{
		Lifetime: ctx,
		Hub:      h,
		Store:    db,
		Agents:   agents,
		Setup:    setup.Setup{Home: home, Agents: agents},
		Outbox:   outbox.New(outbox.Deps{Hub: h, Store: db, Agents: agents, Uploads: home.Uploads()}),
		Checkpoints: checkpoint.New(checkpoint.Deps{
			Lifetime: ctx, Hub: h, Log: db, Agents: agents, Folder: home.Checkpoints(),
		}),
		Rules: func() *rules.Set { return f.rules },
		Claim: func(facts *core.Facts, _ int) { facts.Runner = f.runner },
		Share: func(adapter.Agent, core.Event) (string, core.Event) { return "", core.Event{} },
	}
	f.intake = intake.New(f.deps)
	f.useRules()
	return f
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func runnerWith(pid int) core.Runner { return core.Runner{ID: process.ID{PID: pid}, Recognised: true} }

func commandRule(effect core.Verdict, pattern string) core.Rule {
	return core.Rule{Effect: effect, Kind: core.CommandRule, Pattern: pattern}
}

func (f *fixture) useRules(list ...core.Rule) {
	f.t.Helper()
	set, err := rules.Compile(list, rules.Machine{Home: f.t.TempDir()})
	must(f.t, err)
	f.rules = set
}

func (f *fixture) turnApprovalsOn() {
	settings := core.DefaultSettings()
	settings.Approvals = map[string]bool{agentName: true}
	f.hub.SetSettings(settings)
}

func prompted() core.Event { return core.Event{Kind: core.Prompted, Text: "Do it"} }

func starts(command string) core.Event {
	call := core.Call{ID: "1", Tool: "Bash", Kind: core.CallRun, Target: command, Command: command}
	return core.Event{Kind: core.ToolStarted, Call: call}
}

func asks(command string) core.Event {
	e := starts(command)
	e.Kind = core.Asked
	e.Wait = core.WaitDialogShown
	return e
}

// call returns the hook call that carries an event of the session that the agent calls native.
func (f *fixture) call(native string, e core.Event) hookwire.Call {
	e.Facts.NativeID = native
	if e.Cwd == "" {
		e.Cwd = f.folder
	}
	payload, err := json.Marshal([]core.Event{e})
	must(f.t, err)
	return hookwire.Call{Agent: agentName, Payload: payload}
}

// A hook is a call that has been taken, and may still wait for its reply.
type hook struct {
	t      *testing.T
	output chan string
	hangUp context.CancelFunc
}

// await waits for a reply in the background, as the socket does. It returns once nothing more can happen at once.
func (f *fixture) await(reply func(context.Context) hookwire.Reply) hook {
	ctx, hangUp := context.WithCancel(f.t.Context())
	h := hook{t: f.t, output: make(chan string, 1), hangUp: hangUp}
	if reply == nil {
		h.output <- ""
	} else {
		go func() { h.output <- string(reply(ctx).Output) }()
	}
	synctest.Wait()
	return h
}

// send gives the intake one event, from a hook that has no process.
func (f *fixture) send(native string, e core.Event) hook {
	return f.await(f.intake.Take(f.call(native, e), 0))
}

// prints checks that the hook has had this reply. The empty reply is neutral.
func (h hook) prints(want string) {
	h.t.Helper()
	synctest.Wait()
	select {
	case got := <-h.output:
		if got != want {
			h.t.Errorf("the hook prints %q, want %q", got, want)
		}
	default:
		h.t.Errorf("the hook still waits, want %q", want)
	}
}

func (h hook) stillWaits() {
	h.t.Helper()
	synctest.Wait()
	if len(h.output) > 0 {
		h.t.Errorf("the hook has been answered with %q", <-h.output)
	}
}

func (f *fixture) session(native string) core.Session {
	f.t.Helper()
	for _, session := range f.hub.Latest().Sessions {
		if session.NativeID == native {
			return session
		}
	}
	f.t.Fatalf("there is no session %q", native)
	return core.Session{}
}

func (f *fixture) wantState(native string, want core.State) {
	f.t.Helper()
	if got := f.session(native).State; got != want {
		f.t.Errorf("session %q is %s, want %s", native, got, want)
	}
}

// request returns the only open request.
func (f *fixture) request() core.Request {
	f.t.Helper()
	requests := f.hub.Latest().Requests
	if len(requests) != 1 {
		f.t.Fatalf("the open requests are %+v, want one", requests)
	}
	return requests[0]
}

func (f *fixture) wantNoRequest() {
	f.t.Helper()
	if requests := f.hub.Latest().Requests; len(requests) > 0 {
		f.t.Errorf("the open requests are %+v, want none", requests)
	}
}

// decide settles the only open request as a person would.
func (f *fixture) decide(decision core.Decision) {
	f.t.Helper()
	must(f.t, f.hub.Decide(f.t.Context(), f.request().ID, core.Settlement{Decision: decision}))
}

// settlement returns how the log says that a session's only request has ended.
func (f *fixture) settlement(native string) core.Settlement {
	f.t.Helper()
	f.hub.AwaitSaves()
	page, err := f.deps.Store.Timeline(f.t.Context(), core.Timeline{Session: f.session(native).ID, Limit: 20})
	must(f.t, err)
	var found []core.Settlement
	for _, entry := range page.Entries {
		if entry.Settlement != nil {
			found = append(found, *entry.Settlement)
		}
	}
	if len(found) != 1 {
		f.t.Fatalf("the log has the settlements %+v, want one", found)
	}
	return found[0]
}
