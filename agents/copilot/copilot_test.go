package copilot_test

import (
	"strings"
	"testing"

	"skerry/agents/claudecode"
	"skerry/agents/copilot"
	"skerry/core"
	"skerry/test/agenttest"
)

func TestASubagentsEventsStayInItsParentsRow(t *testing.T) {
	replay := agenttest.NewReplay(t, copilot.New())
	after := replay.Recording("testdata/interactive-subagent.jsonl")
	if sessions, _ := replay.View(); len(sessions) != 1 {
		t.Fatalf("there are %d rows", len(sessions))
	}
	if stopped := after[18]; stopped.State != core.Working || len(stopped.Subagents) != 1 || stopped.Task == "SUB prompt" {
		t.Errorf("at the end of the subagent's turn it is %+v", stopped)
	}
}

func TestItsCallsOfClaudeCodesHooksGoUnderItsOwnName(t *testing.T) {
	replay := agenttest.NewReplay(t, claudecode.Agent{})
	replay.Env = map[string]string{"COPILOT_CLI": "1"}
	if row := replay.Recording("testdata/claude-format-repo-hook.jsonl")[1]; row.Agent != "copilot-cli" {
		t.Errorf("its row is %+v", row)
	}
}

func TestPermissionsThatMaySettleACall(t *testing.T) {
	run := func(command string) core.Call { return core.Call{Kind: core.CallRun, Command: command} }
	for _, c := range []struct {
		args    string
		call    core.Call
		settles bool
	}{
		{"-i go", run("rm x"), false},
		{"--yolo", run("rm x"), true},
		{"--deny-tool shell(rm)", run("cd a && r'm' x"), true},
		{"--deny-tool=write,shell(rm)", run("rm x"), true},
		{"--deny-tool write shell(rm) -i go", run("rm x"), true},
		{"--deny-tool shell(rm) -i shell", run("make"), false},
		{"--deny-tool write", run("echo > x"), true},
		{"--allow-tool write", core.Call{Kind: core.CallEdit}, true},
		{"-i go", run("curl https://example.com"), true},
		{"--deny-tool server(tool)", core.Call{Tool: "server/tool"}, true},
	} {
		if copilot.New().MayDecide(strings.Fields(c.args), nil, c.call) != c.settles {
			t.Errorf("%s with %+v", c.args, c.call)
		}
	}
}
