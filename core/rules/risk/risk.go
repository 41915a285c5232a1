// Package risk finds the reasons to look twice at a call. It judges what would
// run, so quoted text raises no flag and the order of options hides none.
package risk

import (
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/rules/shell"
	"skerry/platform/files"
)

// These keep a line with many searches quick enough for a waiting hook.
const (
	MaxSearches = 20
	MaxFolders  = 50
)

// A Finding is a risk, and the command that it is in.
type Finding struct {
	core.Risk
	In *shell.Command
	// ByInput says that the risk comes from what the command is fed, which its own words do not show.
	ByInput bool
}

// A Environment is the surroundings that a call is judged in.
type Environment struct {
	Root string // the project's folder, with links resolved
	// Settings are Skerry's and the agents' own: absolute paths, or names that count wherever they stand.
	Settings []string
	// Resolve follows the links in an absolute path.
	Resolve func(path string) string

	Home string
	Temp []string // the folders for temporary files, with links resolved
	// InCheckout reports whether a path is in some repository, and Ignored whether git ignores it there.
	InCheckout, Ignored func(path string) bool
	// Budget is that of the call which is being judged.
	Budget *Budget
}

// InLine lists the risks in a command line.
func (e Environment) InLine(line shell.Line) []Finding {
	var findings []Finding
	searches := 0
	for _, c := range line.All() {
		flag := func(reason *core.Message, span core.Span, byInput bool) {
			findings = append(findings, Finding{Risk: core.Risk{Reason: reason, Span: span}, In: c, ByInput: byInput})
		}
		if key := programRisk(c); key == "risk.root" {
			flag(core.NewMessage(key), c.Words[0].Span, false)
		} else if key != "" {
			flag(core.NewMessage(key), c.Span, false)
		}
		if source := downloaderOf(c); source != nil {
			flag(
				core.NewMessage("risk.download"),
				core.Span{From: min(source.Span.From, c.Span.From), To: max(source.Span.To, c.Span.To)},
				true,
			)
		}
		if drops, byInput := dropsData(c); drops {
			flag(core.NewMessage("risk.database"), c.Span, byInput)
		}
		onlyNames := looksAtNames(c)
		scene := e
		if e.movesWorkAway(c) {
			scene.Temp = nil // the folder for temporary files is no place for the only copy
		}
		for _, use := range Files(c) {
			if onlyNames && !use.redirected && !use.Writes {
				continue
			}
			if reason := scene.ofFileUse(use, use.Dirs(c)); reason != nil {
				flag(reason, use.Span, use.redirected)
			}
		}
		if reason := e.ofGitElsewhere(c); reason != nil {
			flag(reason, c.Span, false)
		}
		if search := SearchOf(c); search != nil && searches < MaxSearches {
			searches++
			if reason := e.OfSearch(search); reason != nil {
				flag(reason, c.Span, false)
			}
		}
	}
	return findings
}

// movesWorkAway reports whether a command is an mv that takes something out of the project.
func (e Environment) movesWorkAway(c *shell.Command) bool {
	return c.Program() == "mv" && slices.ContainsFunc(Files(c), func(use FileUse) bool {
		return use.Removes && files.Within(e.Resolve(files.Under(c.WorksIn()[0], use.Text)), e.Root)
	})
}

// OfSearch gives the risk in a search that would show a line of a secret file, or nil.
func (e Environment) OfSearch(search *Search) *core.Message {
	for _, folder := range search.Folders[:min(len(search.Folders), MaxFolders)] {
		if path := search.FirstShown(folder, IsSecret, e.Ignored, e.Budget); path != "" {
			return core.NewMessage("risk.secret", "Path", core.Headline(files.NameIn(e.Root, path)))
		}
	}
	return nil
}

// ofGitElsewhere gives the risk in changing a repository that is not the project's, or nil.
func (e Environment) ofGitElsewhere(c *shell.Command) *core.Message {
	if c.Program() != "git" || gitOnlyReads(c.Words) {
		return nil
	}
	for _, dir := range c.WorksIn() {
		reached := e.Resolve(dir)
		if e.Root != "" && !files.Within(reached, e.Root) && !e.isScratch(reached) {
			return core.NewMessage("risk.outside", "Path", core.Headline(reached))
		}
	}
	return nil
}

// downloaderOf gives the command that fetches the code which c runs, if there is one.
func downloaderOf(c *shell.Command) *shell.Command {
	if !c.TakesScript() {
		return nil
	}
	for _, source := range (shell.Line{Commands: c.FedBy}).All() {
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
