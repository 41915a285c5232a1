package agents_test

import (
	"testing"

	"skerry/agents"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/test/manual"
	"skerry/ui/present"
)

func TestTheManualHasTheTableOfAgents(t *testing.T) {
	var all []core.AgentStatus
	for _, agent := range (agents.All{}).Connectors() {
		all = append(all, core.AgentStatus{Identity: agent.Identity(), Support: adapter.SupportOf(agent)})
	}
	manual.Check(t, "agents.md", manual.Table(present.SupportTable(all)))
}
