package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/rules/risk"
	"skerry/core/rules/shell"
	"skerry/platform/files"
	"skerry/platform/lazy"
)

// cover returns the allow rules that together cover all of the call, or the reason why there are none.
func (e *evaluation) cover() ([]core.Rule, *core.Message) {
	if obstacle := e.obstacle(); obstacle != nil {
		return nil, obstacle
	}
	var used []core.Rule
	use := func(r *rule) {
		if !slices.Contains(used, r.written) {
			used = append(used, r.written)
		}
	}
	if why := e.coverCall(use); why != nil {
		return nil, why
	}
	return used, nil
}

// coverCall looks for allow rules that cover the call. Like the other cover methods, it passes each rule that it
// relies on to use, and returns nil if all is covered, or else the reason to ask.
func (e *evaluation) coverCall(use func(*rule)) *core.Message {
	if e.Call.Command != "" {
		return e.coverLine(use)
	}
	if slices.ContainsFunc(e.findings, func(f risk.Finding) bool { return f.ByInput }) {
		return whyFlagged(e.Call.Target)
	}
	paths := e.Call.Paths()
	if len(paths) == 0 {
		return e.coverTool(use)
	}
	for _, path := range paths {
		if why := e.coverFile(path, use); why != nil {
			return why
		}
	}
	return nil
}

func (e *evaluation) coverTool(use func(*rule)) *core.Message {
	covers := func(r *rule) bool { return r.Kind == core.ToolRule && r.coversTool(e.Call) }
	r := e.findAllowRule(covers, e.Cwd)
	if r == nil {
		return whyNoRule(e.Call.Tool)
	}
	use(r)
	return nil
}

// obstacle says why no rule at all could allow the call.
func (e *evaluation) obstacle() *core.Message {
	call := e.Call
	switch {
	case e.asksAlways:
		return core.NewMessage("ask.noGoodRules")
	case call.NeedsPerson:
		return core.NewMessage("ask.byHand")
	case call.AsksMore, hidesItsTarget(call):
		return core.NewMessage("ask.more")
	case call.Command != "" && e.line.Obstacle == nil && len(e.line.Commands) == 0:
		return core.NewMessage("ask.nothing")
	}
	return e.line.Obstacle
}

// hidesItsTarget reports whether a call runs or edits something without naming a command or a file.
func hidesItsTarget(call core.Call) bool {
	if call.Command != "" {
		return false
	}
	return call.Kind == core.CallRun || call.Kind == core.CallEdit && len(call.Paths()) == 0
}

// findAllowRule returns the first allow rule that matches, and that holds for this agent in each of dirs, or nil.
func (e *evaluation) findAllowRule(match func(*rule) bool, dirs ...string) *rule {
	for _, r := range e.allow {
		if r.isFor(e.Agent) && match(r) && e.allowsIn(r.scope, dirs...) {
			return r
		}
	}
	return nil
}

func (e *evaluation) coverFile(name string, use func(*rule)) *core.Message {
	path := files.Under(e.Cwd, name)
	writes := e.Call.Kind == core.CallEdit
	flagged := e.riskOfFile(name) != nil
	reached := e.resolve(path)
	covers := func(r *rule) bool {
		if !r.governs(writes) || flagged && !r.path.exact() {
			return false
		}
		if r.path.covers(reached, e.root) {
			return true
		}
		return r.path.covers(e.worktrees.inRepository(reached), e.worktrees.inRepository(e.root))
	}
	r := e.findAllowRule(covers, e.Cwd)
	if r == nil && flagged {
		return whyFlagged(name)
	}
	if r == nil {
		return whyNoRule(name)
	}
	use(r)
	return nil
}

func whyNoRule(part string) *core.Message {
	return core.NewMessage("ask.noRule", "Part", core.FirstLine(part))
}

func whyFlagged(part string) *core.Message {
	return core.NewMessage("ask.flagged", "Part", core.FirstLine(part))
}

func (e *evaluation) coverLine(use func(*rule)) *core.Message {
	isWholeLine := func(r *rule) bool { return r.Kind == core.CommandRule && r.Pattern == e.literal }
	if r := e.findAllowRule(isWholeLine, e.Cwd); r != nil {
		use(r)
		return nil
	}
	for _, c := range e.line.Commands {
		if why := e.coverCommand(c, use); why != nil {
			return why
		}
	}
	return nil
}

// steering matches the commands that only steer the shell. They need no rule, unless they are the whole line.
var steering = lazy.Regexp(`^(?:true|:|set(?: -[eux]+| -[eux]*o pipefail)+)$`)

// maxShownWords is how many of a command's words a reason quotes.
const maxShownWords = 20

// coverCommand covers one command, with all that it runs in turn.
func (e *evaluation) coverCommand(c *shell.Command, use func(*rule)) *core.Message {
	all := shell.Line{Commands: []*shell.Command{c}}.All()
	flagged, byInput := e.flagsIn(all)
	if byInput || slices.ContainsFunc(all, (*shell.Command).TakesScript) {
		return core.NewMessage("ask.input") // The command's words do not say what it will do.
	}
	shown := joinWords(c.Words[:min(len(c.Words), maxShownWords)])
	if e.needsNoRule(c, shown, flagged) {
		return nil
	}

	forms := e.formsOf(c)
	for _, form := range forms {
		isExact := func(p commandPattern) bool { return p.isExactly(form) }
		if r := e.findCommandRule(form, isExact); r != nil {
			use(r)
			return nil
		}
	}

	why := e.wildcardObstacle(all)
	if flagged {
		why = whyFlagged(shown)
	}
	if why == nil {
		var r *rule
		r, why = e.findWildcardRule(forms, shown)
		if r != nil {
			use(r)
			return e.coverRuns(c, r.commands[0].words, use)
		}
	}

	if c.Transparent && c.Obstacle == nil {
		return e.coverCommand(c.Runs[0], use)
	}
	return why
}

// flagsIn reports whether any of these commands has a risk, and whether any has a risk that comes from its input.
func (e *evaluation) flagsIn(commands []*shell.Command) (flagged, byInput bool) {
	for _, finding := range e.findings {
		if slices.Contains(commands, finding.In) {
			if finding.ByInput {
				return true, true
			}
			flagged = true
		}
	}
	return flagged, false
}

// needsNoRule reports whether a command only redirects, moves within the project, or steers the shell.
// shown is its first maxShownWords words.
func (e *evaluation) needsNoRule(c *shell.Command, shown string, flagged bool) bool {
	if len(c.Words) == 0 {
		return true
	}
	if !flagged && c.Words[0].Text == "cd" && e.inProject(c.Destinations()) {
		return true
	}
	return len(e.line.Commands) > 1 && len(c.Words) < maxShownWords && steering.MatchString(shown)
}

// formsOf returns the spellings of c that a rule may match: c itself, and its plain form unless c leaves the project.
func (e *evaluation) formsOf(c *shell.Command) []*shell.Command {
	if plain := c.Plain(); plain != nil && (c.Moved == nil || e.inProject(c.Moved)) {
		return []*shell.Command{c, plain}
	}
	return []*shell.Command{c}
}

// findCommandRule returns the first allow rule for one command whose pattern matches, and that holds where c works.
func (e *evaluation) findCommandRule(c *shell.Command, match func(commandPattern) bool) *rule {
	covers := func(r *rule) bool {
		if len(r.commands) != 1 || !match(r.commands[0]) {
			return false
		}
		patternHasFolderOption := c.MovedAt < len(r.commands[0].words)
		if c.Moved == nil || patternHasFolderOption {
			return true
		}
		// A build tool runs the scripts of the folder that it is sent to.
		staysSafe := c.Program() == "git" || e.inProject(c.Moved)
		return staysSafe && e.allowsIn(r.scope, c.Moved...)
	}
	return e.findAllowRule(covers, c.Dirs...)
}

// wildcardObstacle says why no rule with a wildcard can cover these commands, or returns nil.
func (e *evaluation) wildcardObstacle(commands []*shell.Command) *core.Message {
	for _, c := range commands {
		if c.Obstacle != nil {
			return c.Obstacle
		}
		if !risk.IsInert(c) && slices.ContainsFunc(c.Words, mayBecomeOption) && e.othersMayMakeFiles(commands) {
			return core.NewMessage("ask.glob")
		}
	}
	return nil
}

// mayBecomeOption reports whether a word comes from a pattern that a new file with an option's name could match.
func mayBecomeOption(word shell.Word) bool {
	return word.From != nil && strings.ContainsAny(word.From.Text[:1], "*?[")
}

// othersMayMakeFiles reports whether a command of the line that is not among own may create a file.
func (e *evaluation) othersMayMakeFiles(own []*shell.Command) bool {
	if e.writers == nil {
		e.writers = slices.DeleteFunc(e.line.All(), risk.OnlyReads)
	}
	return slices.ContainsFunc(e.writers, func(c *shell.Command) bool { return !slices.Contains(own, c) })
}

// findWildcardRule returns a rule with wildcards that covers any of a command's forms, or else why there is none.
func (e *evaluation) findWildcardRule(forms []*shell.Command, part string) (*rule, *core.Message) {
	why := whyNoRule(part)
	if slices.ContainsFunc(forms[0].Words, func(word shell.Word) bool { return word.Glob }) {
		why = core.NewMessage("ask.glob")
	}
	for _, c := range forms {
		stays := func(word, prefix string) bool { return e.staysInFolder(word, prefix, c.Dirs) }
		written := c.AsWritten()
		unsafeArgs := risk.UnsafeArgs(c)
		isFilledIn := !slices.Equal(written, c.Words)
		r := e.findCommandRule(c, func(p commandPattern) bool {
			matches := p.covers(c.Words, stays) || isFilledIn && p.covers(written, stays)
			if !matches {
				return false
			}
			if unnamed := unnamedUnsafeArg(p.words, c, unsafeArgs); unnamed != nil {
				why = unnamed
				return false
			}
			return true
		})
		if r != nil {
			return r, nil
		}
	}
	return nil, why
}

// unnamedUnsafeArg returns a reason to ask if c has an unsafe argument that the pattern does not spell out.
func unnamedUnsafeArg(pattern []wordPattern, c *shell.Command, unsafeArgs []risk.UnsafeArg) *core.Message {
	if len(pattern) == 0 { // The rule is a lone *, which allows every program anyway.
		return nil
	}
	if risk.StopsListing(c, len(pattern)) {
		rest := joinWords(c.Words[len(pattern):])
		return core.NewMessage("ask.option", "Part", core.FirstLine(rest))
	}
	for _, arg := range unsafeArgs {
		if !spellsOut(pattern, c, arg) {
			word := c.Words[min(arg.At, len(c.Words)-1)]
			return core.NewMessage("ask.option", "Part", core.FirstLine(word.Text))
		}
	}
	return nil
}

// coverRuns covers the commands that c runs in turn. named is the pattern of the rule that covered c.
// A command needs no rule of its own if that pattern names its program, or if c is a launcher.
func (e *evaluation) coverRuns(c *shell.Command, named []wordPattern, use func(*rule)) *core.Message {
	for _, inner := range c.Runs {
		var why *core.Message
		switch {
		case inner.At > 0 && inner.At < len(named) && named[inner.At].exact():
			why = unnamedUnsafeArg(named[inner.At:], inner, risk.UnsafeArgs(inner))
			if why == nil {
				why = e.coverRuns(inner, named[inner.At:], use)
			}
		case c.Launcher:
			why = e.coverRuns(inner, nil, use)
		default:
			why = e.coverCommand(inner, use)
		}
		if why != nil {
			return why
		}
	}
	return nil
}

// staysInFolder reports whether a word that a wildcard has finished stays in the folder that the pattern's prefix
// names. It could leave by ".." or through a link.
func (e *evaluation) staysInFolder(word, prefix string, dirs []string) bool {
	folder, _ := filepath.Split(prefix)
	below := filepath.ToSlash(word[len(folder):])
	if slices.Contains(strings.Split(below, "/"), "..") {
		return false
	}
	if folder == "" {
		return true
	}
	for _, dir := range dirs {
		reached := e.resolve(files.Under(dir, word))
		if !files.Within(reached, e.resolve(files.Under(dir, folder))) {
			return false
		}
	}
	return true
}

func joinWords(words []shell.Word) string { return strings.Join(shell.Texts(words), " ") }
