package adapter

import "skerry/core"

// is reports whether agent implements the interface T.
func is[T any](agent Agent) bool {
	_, ok := agent.(T)
	return ok
}

// SupportOf returns what Skerry can do with an agent, going by the interfaces that its adapter implements.
func SupportOf(agent Agent) core.Support {
	var support core.Support
	if connector, ok := agent.(Connector); ok {
		support.Traits = connector.Traits()
	}
	support.Tools = support.Tools || is[MCPConnector](agent)
	support.Messages = is[MessageReceiver](agent)
	support.Wake = is[Waker](agent) || is[Plugin](agent)
	support.Stop = is[Stopper](agent) || is[NextToolStopper](agent) || is[Plugin](agent)
	support.Launch = is[Startable](agent)
	support.Resume = is[Launcher](agent)
	support.Switch = is[Switcher](agent) || is[ServerDriver](agent)
	support.Fork = is[Forker](agent)
	return support
}
