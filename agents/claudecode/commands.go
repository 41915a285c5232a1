package claudecode

import (
	"cmp"
	"path/filepath"
	"slices"

	"skerry/agents/internal/skills"
	"skerry/core"
	"skerry/core/adapter"
)

// builtIn has the commands that are of use from outside the terminal. The user can still type any other.
var builtIn = [][2]string{
	{"compact", "slash.compact"},
	{"clear", "slash.clear"},
	{"context", "slash.context"},
	{"usage", "slash.usage"},
	{"init", "slash.init"},
	{"code-review", "slash.review"},
	{"security-review", "slash.security"},
	{"simplify", "slash.simplify"},
	{"recap", "slash.recap"},
	{"goal", "slash.goal"},
	{"model", "slash.model"},
	{"rename", "slash.rename"},
	{"mcp", "slash.mcp"},
}

// Commands implements [adapter.CommandLister]. A user's skill comes before a project's of the same name.
func (Agent) Commands(host adapter.Host, session core.Session) []core.AgentCommand {
	config := cmp.Or(session.Account, host.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(host.UserHome, ".claude"))
	found := commandsIn(config, core.UserCommand)
	for _, folder := range skills.ProjectFolders(session) {
		found = append(found, commandsIn(filepath.Join(folder, ".claude"), core.ProjectCommand)...)
	}
	return append(found, skills.BuiltIn(builtIn)...)
}

func commandsIn(folder string, source core.CommandSource) []core.AgentCommand {
	return slices.Concat(
		skills.Skills(filepath.Join(folder, "skills"), 1, source),
		skills.Commands(filepath.Join(folder, "commands"), source),
	)
}
