package outbox_test

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"skerry/agents"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/test/agenttest"
)

// A stubborn agent can be told to stop, but only the test ends its turn.
type stubborn struct {
	adapter.Agent
	agents.All
	told *atomic.Int32
}

func (s stubborn) Named(string) adapter.Agent { return s }

func (stubborn) WhyNotStop(core.Session) *core.Message { return nil }

func (s stubborn) Stop(context.Context, core.Session) error {
	s.told.Add(1)
	return nil
}

func stubbornlyWorking(t *testing.T) (*scene, *atomic.Int32) {
	agent := stubborn{Agent: agents.All{}.Named("my-tool"), told: &atomic.Int32{}}
	c := agenttest.StartCore(t, agent)
	s := &scene{Core: c, agent: c.Actor("my-tool", "s", "api")}
	s.agent.Prompt("Work")
	s.id = c.Session("s").ID
	return s, agent.told
}

func TestAStopIsRepeatedUntilTheTurnHasEnded(t *testing.T) {
	t.Parallel()
	s, told := stubbornlyWorking(t)
	result := make(chan error, 1)
	go func() { result <- s.Do(core.Stop{Session: s.id}) }()
	agenttest.Eventually(t, "it is told again", func() bool { return told.Load() == 2 })
	if len(result) > 0 {
		t.Fatalf("the stop was over before the turn, with %v", <-result)
	}
	s.agent.Finish("Stopped.")
	agenttest.Must(t, <-result)
}

func TestAStopThatTheAgentIgnoresFails(t *testing.T) {
	s, _ := stubbornlyWorking(t)
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond) // in place of Skerry's own patience
	defer cancel()
	s.says(core.Do(ctx, s.Hub, core.Stop{Session: s.id}), "could not be stopped. The agent is still working")
	if session := s.Session("s"); session.Stopping || session.State != core.Working {
		t.Errorf("it shows as %s, and stopping is %v", session.State, session.Stopping)
	}
}
