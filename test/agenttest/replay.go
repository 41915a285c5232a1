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
	Env   map[string]string
	Now   time.Time
	// Denies names a command that the user denies as soon as it is asked about.
	Denies string
}

// NewReplay starts with no sessions, and a person watching.
func NewReplay(t testing.TB, agent adapter.Agent) *Replay {
	r := &Replay{State: live.New(nil), T: t, Agent: agent, Now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}
	r.SetWait(time.Minute)
	r.SetWatched(true, r.Now)
	return r
}

// Decode gives what the adapter makes of a payload.
func (r *Replay) Decode(payload string) []core.Event {
	r.T.Helper()
	call := struct { // as recorded from an agent whose payloads do not name their event
		Hook    string
		Payload json.RawMessage
	}{Payload: []byte(payload)}
	_ = json.Unmarshal([]byte(payload), &call)
	events, err := r.Agent.Decode(hookwire.Call{Event: call.Hook, Payload: call.Payload, Env: r.Env})
	Must(r.T, err)
	return events
}

// Feed applies a payload a second after the last, and gives its session as it then is.
func (r *Replay) Feed(payload string) core.Session {
	r.T.Helper()
	r.Now = r.Now.Add(time.Second)
	var id string
	for _, e := range r.Decode(payload) {
		id = e.Facts.Native
		e.Session = e.Facts.Native
		e.At = r.Now
		if e.Kind == core.Asked {
			e.Request = fmt.Sprint("request", r.Now.Unix())
		}
		r.Apply(e)
	}
	sessions, _ := r.View()
	if session := (&core.Snapshot{Sessions: sessions}).Session(id); session != nil {
		return *session
	}
	return core.Session{}
}

// Requests gives the open requests.
func (r *Replay) Requests() []core.Request {
	_, requests := r.View()
	return requests
}

// Recording replays a file of payloads, and gives the session after each line, counted from 1.
func (r *Replay) Recording(path string) []core.Session {
	r.T.Helper()
	data, err := os.ReadFile(path)
	Must(r.T, err)
	after := []core.Session{{}}
	for line := range strings.Lines(string(data)) {
		after = append(after, r.Feed(line))
		if open := r.Requests(); len(open) > 0 && r.Denies != "" && open[0].Call.Command == r.Denies {
			Must(r.T, r.Decide(open[0].ID, core.Settlement{Decision: core.Decision{Verdict: core.Denied}, At: r.Now}))
		}
	}
	return after
}

// States gives the states that sessions went through, each run of one state once.
func States(sessions []core.Session) string {
	var states []string
	for i, s := range sessions {
		if i > 0 && s.State != sessions[i-1].State {
			states = append(states, string(s.State))
		}
	}
	return strings.Join(states, " ")
}
