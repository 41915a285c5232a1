package launch

import (
	"sync"
	"time"
)

// arrivalTime is the longest that a hook waits for a launch. It is well within the hook's own timeout.
const arrivalTime = 500 * time.Millisecond

// arrivals holds the launches whose programs may be running, but whose rows do not exist yet.
// The first hook of a program that starts quickly must wait for that row, or it would get a second row.
type arrivals struct {
	agents sync.Map // the agent's name, by a channel that closes when the launch has its row
}

// expect records a launch of an agent. Call arrived, once or more, when the launch has its row.
func (a *arrivals) expect(agent string) (arrived func()) {
	done := make(chan struct{})
	a.agents.Store(done, agent)
	return sync.OnceFunc(func() {
		a.agents.Delete(done)
		close(done)
	})
}

// await waits until every launch of an agent has its row, or for at most arrivalTime.
func (a *arrivals) await(agent string) {
	deadline := time.Now().Add(arrivalTime)
	for done, launched := range a.agents.Range {
		if launched == agent {
			select {
			case <-done.(chan struct{}):
			case <-time.After(time.Until(deadline)):
			}
		}
	}
}
