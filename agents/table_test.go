package agents_test

import (
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"

	"skerry/agents"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/test/agenttest"
	"skerry/ui/present"
)

var update = flag.Bool("update", false, "rewrite the table in docs/agents.md")

func TestTheTableInTheDocsIsTheAdapters(t *testing.T) {
	var all []core.AgentStatus
	for _, agent := range (agents.All{}).Connectors() {
		all = append(all, core.AgentStatus{Identity: agent.Identity(), Support: adapter.SupportOf(agent)})
	}
	var table strings.Builder
	for i, row := range present.SupportTable(all) {
		table.WriteString("| " + strings.Join(row, " | ") + " |\n")
		if i == 0 {
			table.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	const path = "../docs/agents.md"
	page, err := os.ReadFile(path)
	agenttest.Must(t, err)
	block := "<!-- table -->\n" + table.String() + "\n<!-- /table -->"
	if *update {
		oldBlock := regexp.MustCompile(`(?s)<!-- table -->.*<!-- /table -->`)
		agenttest.Must(t, os.WriteFile(path, oldBlock.ReplaceAllLiteral(page, []byte(block)), 0o600))
	} else if !strings.Contains(string(page), block) {
		t.Errorf("%s should have\n%s", path, block)
	}
}
