package agenttest

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/core/hub/live"
)

// A Replay feeds payloads through an adapter into the live state, on a clock of its own.
type Replay struct {
	*live.State
	T     testing.TB
	Agent adapter.Agent
	// Env is the environment that the hook would have forwarded with each payload.
	Env map[string]string
	Now time.Time
	// Denies is a command that [Replay.Recording] denies, as the user would, as soon as a request asks about it.
	Denies string
}

// NewReplay returns a replay that has no sessions yet, and in which a person is watching.
func NewReplay(t testing.TB, agent adapter.Agent) *Replay {
	r := &Replay{State: live.New(nil), T: t, Agent: agent, Now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}
	r.SetWait(time.Minute)
	r.SetWatched(true, r.Now)
	return r
}

// Decode returns the events that the adapter makes of a payload.
func (r *Replay) Decode(payload string) []core.Event {
	r.T.Helper()
	// Some agents' payloads do not name their event, so their recordings wrap each payload in an object that does.
	// A payload that is not wrapped leaves these fields as they are.
	call := struct {
		Hook    string
		Payload json.RawMessage
	}{Payload: []byte(payload)}
	_ = json.Unmarshal([]byte(payload), &call)
	events, err := r.Agent.Decode(hookwire.Call{Event: call.Hook, Payload: call.Payload, Env: r.Env})
	Must(r.T, err)
	return events
}

// Feed applies a payload one second after the previous one, and returns the payload's session as it then is.
func (r *Replay) Feed(payload string) core.Session {
	r.T.Helper()
	r.Now = r.Now.Add(time.Second)
	var id string
	for _, e := range r.Decode(payload) {
		id = e.Facts.NativeID
		e.Session = e.Facts.NativeID
		e.At = r.Now
		if e.Kind == core.Asked {
			e.Request = fmt.Sprint("request", r.Now.Unix())
		}
		r.Apply(e)
	}
	sessions, _ := r.View()
	snapshot := core.Snapshot{Sessions: sessions}
	if session := snapshot.Session(id); session != nil {
		return *session
	}
	return core.Session{}
}

// Requests returns the open requests.
func (r *Replay) Requests() []core.Request {
	_, requests := r.View()
	return requests
}

// Recording replays a file that has one payload on each line. Element n of the result is the session after line n,
// counted from 1. Element 0 is an empty session.
func (r *Replay) Recording(path string) []core.Session {
	r.T.Helper()
	data, err := os.ReadFile(path)
	Must(r.T, err)
	after := []core.Session{{}}
	for line := range strings.Lines(string(data)) {
		after = append(after, r.Feed(line))
		r.denyIfAsked()
	}
	return after
}

// denyIfAsked denies the first open request if it is about the command in r.Denies.
func (r *Replay) denyIfAsked() {
	r.T.Helper()
	open := r.Requests()
	if r.Denies == "" || len(open) == 0 || open[0].Call.Command != r.Denies {
		return
	}
	denial := core.Settlement{Decision: core.Decision{Verdict: core.Denied}, At: r.Now}
	Must(r.T, r.Decide(open[0].ID, denial))
}

// States returns the states that a recorded session changed to, in order and separated by spaces.
func States(sessions []core.Session) string {
	var states []string
	for i, s := range sessions {
		if i > 0 && s.State != sessions[i-1].State {
			states = append(states, string(s.State))
		}
	}
	return strings.Join(states, " ")
}
