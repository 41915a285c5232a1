package brief

import (
	"strings"

	"skerry/platform/lazy"
)

const (
	taskSection    = "Task"
	promptsSection = "Later prompts, oldest first"
	earlierSection = "What the user said to earlier agents"
)

var (
	headingLine = lazy.Regexp(`^=== (.+) ===$`)
	// Each of Skerry's own sections, with the lines that it writes there. Any other line was added by the user.
	ownLines = map[string]*lazy.Pattern{
		"Session":                            lazy.Regexp(`^(Agent|Folder|State): `),
		"Latest result":                      lazy.Regexp(``),
		"Plan":                               lazy.Regexp(`^- `),
		"Recent tool outcomes, oldest first": lazy.Regexp(``),
		"Working tree": lazy.Regexp(
			`^(Branch: |Uncommitted changes|The session's own|(create|edit|delete|replace|rename) |…)`,
		),
		"Diff":     lazy.Regexp(`^[-+ @\\…]`),
		"Left out": lazy.Regexp(`^- `),
	}
)

// inherited gives the task in a brief that a session was handed, and all else in it that is the user's word.
func inherited(brief string) (task, said string) {
	var section string
	texts := map[bool]string{}
	for line := range strings.Lines(brief) {
		if match := headingLine.FindStringSubmatch(strings.TrimSpace(line)); match != nil {
			section = match[1]
		} else if own := ownLines[section]; own == nil || !own.MatchString(line) && strings.TrimSpace(line) != "" {
			texts[section == taskSection] += line
		}
	}
	task = strings.TrimSpace(texts[true])
	said = strings.TrimSpace(texts[false])
	if task == "" { // it was written anew
		return said, ""
	}
	return task, said
}
