package claudecode

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/settingsfile"
	"skerry/core/adapter"
	"skerry/platform/files"
	"skerry/platform/lazy"
)

var globCharacter = lazy.Regexp(`[\\*?\[\]]`)

// Reviews implements [adapter.Reviewer].
func (Agent) Reviews() {}

// reviewArgs leave only tools that read, since plan mode would still ask to write. The project's settings are left out
// for their hooks, which could write and are among what is to be reviewed, but what they deny stays denied.
func reviewArgs(start adapter.LaunchSpec) []string {
	denied := []string{}
	for _, path := range start.Secrets {
		denied = append(denied, "Read(/"+globCharacter.ReplaceAllString(path, `\$0`)+")")
	}
	for _, folder := range []string{start.Folder, start.Root} {
		for _, name := range []string{"settings.json", "settings.local.json"} {
			data, _ := files.Read(filepath.Join(folder, ".claude", name), 32<<20)
			if d, err := settingsfile.Parse("", data); err == nil {
				for _, rule := range d.Fields().Object("permissions").Texts("deny") {
					if rest, fromProject := strings.CutPrefix(rule, "Read(/"); fromProject && !strings.HasPrefix(rest, "/") {
						rule = "Read(/" + globCharacter.ReplaceAllString(folder, `\$0`) + "/" + rest
					}
					denied = append(denied, rule)
				}
			}
		}
	}
	settings, _ := json.Marshal(payload.Fields{"permissions": payload.Fields{"deny": denied}})
	return []string{
		"--tools=Read,Grep,Glob",
		"--strict-mcp-config",
		"--setting-sources=user",
		"--settings=" + string(settings),
	}
}
