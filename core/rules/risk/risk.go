// Package risk finds the reasons to look twice at a call, such as a forced delete or a secret file. It judges what
// would run, so quoted text raises no flag and the order of options hides none.
//
// The package also holds what Skerry knows about programs' arguments: which name files ([Files]), which run other
// programs or write files ([UnsafeArgs]), and which search whole folders ([SearchOf]).
package risk

import (
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/rules/shell"
	"skerry/platform/files"
)

// These limits keep a line with many searches quick enough for a waiting hook.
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

// An Environment is the surroundings that a call is judged in.
type Environment struct {
	// Root is the project's folder, with links resolved.
	Root string
	// Settings names Skerry's and the agents' own files: absolute paths, or names that count in any folder.
	Settings []string
	// Resolve follows the links in an absolute path.
	Resolve func(path string) string

	Home string
	// Temp has the folders for temporary files, with links resolved.
	Temp []string
	// InCheckout reports whether a path is in some repository.
	InCheckout func(path string) bool
	// Ignored reports whether git ignores a path.
	Ignored func(path string) bool
	// Budget limits the work of trying the call's searches.
	Budget *Budget
}

// InLine lists the risks in a command line.
func (e Environment) InLine(line shell.Line) []Finding {
	var findings []Finding
	searches := 0
	for _, c := range line.All() {
		findings = appendProgramRisks(findings, c)
		findings = e.appendFileRisks(findings, c)
		if reason := e.ofGitElsewhere(c); reason != nil {
			findings = append(findings, newFinding(c, reason, c.Span))
		}
		if search := SearchOf(c); search != nil && searches < MaxSearches {
			searches++
			if reason := e.OfSearch(search); reason != nil {
				findings = append(findings, newFinding(c, reason, c.Span))
			}
		}
	}
	return findings
}

func newFinding(c *shell.Command, reason *core.Message, span core.Span) Finding {
	return Finding{Risk: core.Risk{Reason: reason, Span: span}, In: c}
}

// appendProgramRisks adds the risks in what c's program is told to do, by its arguments or by its input.
func appendProgramRisks(findings []Finding, c *shell.Command) []Finding {
	if key := programRisk(c); key != "" {
		span := c.Span
		if key == "risk.root" {
			span = c.Words[0].Span
		}
		findings = append(findings, newFinding(c, core.NewMessage(key), span))
	}
	if source := downloaderOf(c); source != nil {
		both := core.Span{From: min(source.Span.From, c.Span.From), To: max(source.Span.To, c.Span.To)}
		finding := newFinding(c, core.NewMessage("risk.download"), both)
		finding.ByInput = true
		findings = append(findings, finding)
	}
	if drops, byInput := dropsData(c); drops {
		finding := newFinding(c, core.NewMessage("risk.database"), c.Span)
		finding.ByInput = byInput
		findings = append(findings, finding)
	}
	return findings
}

// appendFileRisks adds the risks in the files that c names.
func (e Environment) appendFileRisks(findings []Finding, c *shell.Command) []Finding {
	onlyNames := looksAtNames(c)
	if e.movesWorkAway(c) {
		e.Temp = nil // The folder for temporary files is no safe place for the only copy.
	}
	for _, use := range Files(c) {
		if onlyNames && !use.redirected && !use.Writes {
			continue
		}
		if reason := e.ofFileUse(use, use.Dirs(c)); reason != nil {
			finding := newFinding(c, reason, use.Span)
			finding.ByInput = use.redirected
			findings = append(findings, finding)
		}
	}
	return findings
}

// movesWorkAway reports whether a command is an mv that takes something out of the project.
func (e Environment) movesWorkAway(c *shell.Command) bool {
	if c.Program() != "mv" {
		return false
	}
	return slices.ContainsFunc(Files(c), func(use FileUse) bool {
		path := files.Under(c.WorksIn()[0], use.Text)
		return use.Removes && files.Within(e.Resolve(path), e.Root)
	})
}

// OfSearch returns the risk in a search that would show a line of a secret file, or nil.
func (e Environment) OfSearch(search *Search) *core.Message {
	for _, folder := range search.Folders[:min(len(search.Folders), MaxFolders)] {
		if path := search.FirstShown(folder, IsSecret, e.Ignored, e.Budget); path != "" {
			return core.NewMessage("risk.secret", "Path", core.FirstLine(files.NameIn(e.Root, path)))
		}
	}
	return nil
}

// ofGitElsewhere returns the risk in changing a repository that is not the project's, or nil.
func (e Environment) ofGitElsewhere(c *shell.Command) *core.Message {
	if c.Program() != "git" || gitOnlyReads(c.Words) {
		return nil
	}
	for _, dir := range c.WorksIn() {
		reached := e.Resolve(dir)
		if e.Root != "" && !files.Within(reached, e.Root) && !e.isScratch(reached) {
			return core.NewMessage("risk.outside", "Path", core.FirstLine(reached))
		}
	}
	return nil
}

const downloaders = "curl wget fetch http https xh aria2c iwr irm invoke-webrequest invoke-restmethod"

// downloaderOf returns the command that fetches the code which c runs, or nil.
func downloaderOf(c *shell.Command) *shell.Command {
	if !c.TakesScript() {
		return nil
	}
	for _, source := range (shell.Line{Commands: c.FedBy}).All() {
		if oneOf(source.Program(), downloaders) {
			return source
		}
	}
	return nil
}

// oneOf reports whether text is one of the words in list. This package writes its lists as words with spaces between.
func oneOf(text, list string) bool {
	for item := range strings.FieldsSeq(list) {
		if item == text {
			return true
		}
	}
	return false
}
