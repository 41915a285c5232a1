package launch

import (
	"sync"
	"time"
)

// arrivalTime is the most that a hook waits for a launch, which is well within its own patience.
const arrivalTime = 500 * time.Millisecond

// arrivals has the launches whose programs may be running, but whose rows do not exist yet.
// A quick program's first hook waits for them, or it would get a row of its own.
type arrivals struct {
	agents sync.Map // by a channel that closes when the launch has its row
}

// expect notes a launch of an agent. Its result may be called more than once.
func (a *arrivals) expect(agent string) (arrived func()) {
	done := make(chan struct{})
	a.agents.Store(done, agent)
	return sync.OnceFunc(func() {
		a.agents.Delete(done)
		close(done)
	})
}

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
