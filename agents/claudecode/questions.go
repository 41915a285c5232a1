package claudecode

import (
	"path/filepath"

	"skerry/agents/internal/mcpconfig"
	"skerry/agents/internal/payload"
	"skerry/agents/internal/settingsfile"
	"skerry/agents/internal/tools"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/platform/shell"
)

// answeredInput returns the tool input that an allow must carry for a question or a plan. Without that input the dialog
// stays open.
func answeredInput(call hookwire.Call, answers []string) (payload.Fields, bool) {
	fields, _ := payload.Parse(call.Payload)
	input := fields.Object("tool_input")
	switch fields.Text("tool_name") {
	case "AskUserQuestion":
		byQuestion := map[string]string{}
		questions := tools.QuestionsIn(input)
		for i, question := range questions[:len(answers)] {
			byQuestion[question.Text] = answers[i]
		}
		input["answers"] = byQuestion
		return input, true
	case "ExitPlanMode":
		return input, true
	}
	return nil, false
}

// QuestionPatches implements [adapter.MCPConnector].
func (a Agent) QuestionPatches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	stateFile := filepath.Join(host.UserHome, ".claude.json")
	if host.Getenv("CLAUDE_CONFIG_DIR") != "" {
		stateFile = filepath.Join(filepath.Dir(in.SettingsFile), ".claude.json")
	}
	// The state file belongs to one machine, so it can name the hook by its full path on that machine.
	command := mcpconfig.Command(shell.InHome(host.Hook, host.UserHome), a.Identity().Name)
	server := struct {
		Type    string   `json:"type"`
		Command string   `json:"command"`
		Args    []string `json:"args"`
		Timeout int      `json:"timeout"` // in milliseconds
	}{Type: "stdio", Command: command[0], Args: command[1:], Timeout: daySeconds * 1000}
	var permissions []string
	for _, tool := range core.ServerTools {
		permissions = append(permissions, "mcp__"+core.ToolServer+"__"+tool)
	}
	return []adapter.Patch{
		settingsfile.Patch(stateFile,
			func(d *settingsfile.Document) error { return d.SetMember("mcpServers", core.ToolServer, server) },
			func(d *settingsfile.Document) error { return d.RemoveMember("mcpServers", core.ToolServer) }),
		settingsfile.Patch(in.SettingsFile,
			func(d *settingsfile.Document) error { return d.AddTexts("permissions", "allow", permissions) },
			func(d *settingsfile.Document) error { return d.RemoveTexts("permissions", "allow", permissions) }),
	}
}

// OwnFiles implements [adapter.Connector].
func (Agent) OwnFiles(host adapter.Host) []string {
	return []string{configFolder(host), ".claude", ".claude.json", ".mcp.json"}
}
