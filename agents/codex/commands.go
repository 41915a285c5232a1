package codex

import (
	"cmp"
	"path/filepath"

	"skerry/agents/internal/skills"
	"skerry/core"
	"skerry/core/adapter"
)

// skillDepth is how many folders deep a skill is looked for.
const skillDepth = 4

// builtIn has the commands that are of use from outside the terminal. The user can still type any other.
var builtIn = [][2]string{
	{"compact", "slash.compact"},
	{"new", "slash.clear"},
	{"status", "slash.usage"},
	{"init", "slash.init"},
	{"review", "slash.review"},
	{"plan", "slash.plan"},
	{"recap", "slash.recap"},
	{"goal", "slash.goal"},
	{"model", "slash.model"},
	{"rename", "slash.rename"},
	{"mcp", "slash.mcp"},
}

// Commands implements [adapter.CommandLister]. Codex has no command for a skill: a message names it after a "$".
func (Agent) Commands(host adapter.Host, session core.Session) (found []core.AgentCommand) {
	add := func(source core.CommandSource, folder ...string) {
		for _, skill := range skills.Skills(filepath.Join(folder...), skillDepth, source) {
			skill.Mention = "$" + skill.Name
			found = append(found, skill)
		}
	}
	for _, folder := range skills.ProjectFolders(session) {
		add(core.ProjectCommand, folder, ".agents", "skills")
		add(core.ProjectCommand, folder, ".codex", "skills")
	}
	home := cmp.Or(session.Account, host.Getenv("CODEX_HOME"), filepath.Join(host.UserHome, ".codex"))
	add(core.UserCommand, host.UserHome, ".agents", "skills")
	add(core.UserCommand, home, "skills")
	found = append(found, skills.BuiltIn(builtIn)...)
	add(core.BuiltInCommand, home, "skills", ".system")
	return found
}
