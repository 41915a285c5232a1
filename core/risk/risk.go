// Package risk finds the reasons to look twice at a call. It judges what would
// run, so quoted text raises no flag and the order of options hides none.
package risk

import (
	"strings"

	"skerry/core"
	"skerry/core/shell"
)

// A Finding is a risk, and the command that it is in.
type Finding struct {
	core.Risk
	In *shell.Command
	// ByInput says that the risk comes from what the command is fed, which its own words do not show.
	ByInput bool
}

// A Scene is the surroundings that a call is judged in.
type Scene struct {
	Root string // the project's folder, with links resolved
	// Settings are Skerry's and the agents' own: absolute paths, or names that count wherever they stand.
	Settings []string
	// Resolve follows the links in an absolute path.
	Resolve func(path string) string
}

// InLine lists the risks in a command line.
func (s Scene) InLine(line shell.Line) []Finding {
	var findings []Finding
	for _, c := range line.All() {
		flag := func(reason *core.Message, span core.Span, byInput bool) {
			findings = append(findings, Finding{Risk: core.Risk{Reason: reason, Span: span}, In: c, ByInput: byInput})
		}
		if key := byProgram(c); key == "risk.root" {
			flag(core.Say(key), c.Words[0].Span, false)
		} else if key != "" {
			flag(core.Say(key), c.Span, false)
		}
		if source := download(c); source != nil {
			flag(core.Say("risk.download"), core.Span{From: min(source.Span.From, c.Span.From), To: max(source.Span.To, c.Span.To)}, true)
		}
		if drops, byInput := dropsData(c); drops {
			flag(core.Say("risk.database"), c.Span, byInput)
		}
		for _, use := range Files(c) {
			if reason := s.ofWord(use, c.Dirs); reason != nil {
				flag(reason, use.Span, use.redirected)
			}
		}
	}
	return findings
}

// download gives the command that fetches the code which c runs, if there is one.
func download(c *shell.Command) *shell.Command {
	if !c.TakesScript() {
		return nil
	}
	for _, source := range (shell.Line{Commands: c.Fed}).All() {
		if oneOf(source.Program(), "curl wget fetch http https xh aria2c iwr irm invoke-webrequest invoke-restmethod") {
			return source
		}
	}
	return nil
}

func oneOf(text, list string) bool {
	for item := range strings.FieldsSeq(list) {
		if item == text {
			return true
		}
	}
	return false
}
