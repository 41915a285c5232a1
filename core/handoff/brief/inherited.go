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
	// ownLines matches, for each section that Skerry fills, the lines that Skerry writes there.
	// Any other line was added by the user.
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

// inherited returns the task in a brief that a session was handed, and everything else in it that the user wrote.
func inherited(brief string) (task, said string) {
	var section string
	for line := range strings.Lines(brief) {
		if match := headingLine.FindStringSubmatch(strings.TrimSpace(line)); match != nil {
			section = match[1]
		} else if section == taskSection {
			task += line
		} else if isFromUser(section, line) {
			said += line
		}
	}
	task = strings.TrimSpace(task)
	said = strings.TrimSpace(said)
	if task == "" { // the user replaced the brief with a text of their own
		return said, ""
	}
	return task, said
}

// isFromUser reports whether a line in a section of a brief has the user's words.
func isFromUser(section, line string) bool {
	own := ownLines[section]
	if own == nil {
		return true
	}
	return strings.TrimSpace(line) != "" && !own.MatchString(line)
}
