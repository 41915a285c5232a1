package adapter

import "skerry/core"

func is[T any](agent Agent) bool {
	_, ok := agent.(T)
	return ok
}

// SupportOf goes by the interfaces that an adapter has.
func SupportOf(agent Agent) (s core.Support) {
	if connector, ok := agent.(Connector); ok {
		s.Traits = connector.Traits()
	}
	s.Messages, s.Wake, s.Tools = is[MessageReceiver](
		agent,
	), is[Waker](agent) ||
		is[Plugin](agent), s.Tools ||
		is[MCPConnector](agent)
	s.Stop, s.Launch, s.Resume = is[Stopper](agent) || is[NextToolStopper](agent) ||
		is[Plugin](agent), is[Startable](
		agent,
	), is[Launcher](
		agent,
	)
	return s
}
