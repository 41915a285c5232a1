package claudecode

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/core/adapter"
	"skerry/platform/lazy"
)

var globCharacter = lazy.Regexp(`[\\*?\[\]]`)

// Reviews implements [adapter.Reviewer].
func (Agent) Reviews() {}

// reviewArgs leaves Claude Code only the tools that read, since plan mode would still ask to write. The project's
// settings are left out, because their hooks could write and are part of what is reviewed. Their deny rules are kept.
func reviewArgs(start adapter.LaunchSpec) []string {
	denied := []string{}
	for _, path := range start.Secrets {
		denied = append(denied, "Read(/"+escapeGlob(path)+")")
	}
	denied = append(denied, projectDenyRules(start.Folder)...)
	denied = append(denied, projectDenyRules(start.Root)...)
	settings, _ := json.Marshal(payload.Fields{"permissions": payload.Fields{"deny": denied}})
	return []string{
		"--tools=Read,Grep,Glob",
		"--strict-mcp-config",
		"--setting-sources=user",
		"--settings=" + string(settings),
	}
}

// projectDenyRules returns the deny rules in a folder's settings. A path that starts with one slash is relative to that
// folder, so it is rewritten as an absolute path, which starts with two.
func projectDenyRules(folder string) []string {
	var rules []string
	for _, name := range []string{"settings.json", "settings.local.json"} {
		settings := readSettings(filepath.Join(folder, ".claude", name))
		for _, rule := range settings.Object("permissions").Texts("deny") {
			if rest, ok := strings.CutPrefix(rule, "Read(/"); ok && !strings.HasPrefix(rest, "/") {
				rule = "Read(/" + escapeGlob(folder) + "/" + rest
			}
			rules = append(rules, rule)
		}
	}
	return rules
}

func escapeGlob(path string) string { return globCharacter.ReplaceAllString(path, `\$0`) }
