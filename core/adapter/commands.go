package adapter

import "skerry/core"

// A CommandLister is an [Agent] that knows which commands and skills a session has.
type CommandLister interface {
	// Commands reads them from the agent's folders, and runs nothing. Where two have one name, the first is the one that
	// the agent would use.
	Commands(host Host, session core.Session) []core.AgentCommand
}
