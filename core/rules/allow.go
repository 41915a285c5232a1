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

// cover gives the allow rules that together cover all of the call, or why there are none.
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
	var why *core.Message
	switch paths := e.Call.Paths(); {
	case e.Call.Command != "":
		why = e.coverLine(use)
	case slices.ContainsFunc(e.findings, func(f risk.Finding) bool { return f.ByInput }):
		why = uncovered(e.Call.Target, true)
	case len(paths) > 0:
		for i := 0; why == nil && i < len(paths); i++ {
			why = e.coverFile(paths[i], use)
		}
	default:
		if r := e.findAllowRule(func(r *rule) bool { return r.Kind == core.ToolRule && r.coversTool(e.Call) }, e.Cwd); r != nil {
			use(r)
		} else {
			why = core.NewMessage("ask.noRule", "Part", core.Headline(e.Call.Tool))
		}
	}
	if why != nil {
		return nil, why
	}
	return used, nil
}

// obstacle says why no rule at all could allow the call.
func (e *evaluation) obstacle() *core.Message {
	call := e.Call
	switch {
	case e.asksAlways:
		return core.NewMessage("ask.noGoodRules")
	case call.ByHand:
		return core.NewMessage("ask.byHand")
	case call.AsksMore,
		call.Command == "" && (call.Kind == core.CallRun || call.Kind == core.CallEdit && len(call.Paths()) == 0):
		return core.NewMessage("ask.more")
	case call.Command != "" && e.line.Obstacle == nil && len(e.line.Commands) == 0:
		return core.NewMessage("ask.nothing")
	}
	return e.line.Obstacle
}

// findAllowRule gives the first allow rule that matches, and that holds for this agent in each of dirs.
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
	r := e.findAllowRule(func(r *rule) bool {
		if !r.governs(writes) || flagged && !r.path.exact() {
			return false
		}
		return r.path.covers(reached, e.root) || r.path.covers(e.worktrees.inRepository(reached), e.worktrees.inRepository(e.root))
	}, e.Cwd)
	if r == nil {
		return uncovered(name, flagged)
	}
	use(r)
	return nil
}

func uncovered(part string, flagged bool) *core.Message {
	if flagged {
		return core.NewMessage("ask.flagged", "Part", core.Headline(part))
	}
	return core.NewMessage("ask.noRule", "Part", core.Headline(part))
}

func (e *evaluation) coverLine(use func(*rule)) *core.Message {
	if r := e.findAllowRule(func(r *rule) bool { return r.Kind == core.CommandRule && r.Pattern == e.literal }, e.Cwd); r != nil {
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

// These only steer the shell, so they need no rule beside a command that has one.
var steering = lazy.Regexp(`^(?:true|:|set(?: -[eux]+| -[eux]*o pipefail)+)$`)

func (e *evaluation) coverCommand(c *shell.Command, use func(*rule)) *core.Message {
	all := shell.Line{Commands: []*shell.Command{c}}.All()
	within := func(f risk.Finding) bool { return slices.Contains(all, f.In) }
	flagged := slices.ContainsFunc(e.findings, within)
	part := strings.Join(shell.Texts(c.Words[:min(len(c.Words), 20)]), " ")
	switch {
	case slices.ContainsFunc(e.findings, func(f risk.Finding) bool { return f.ByInput && within(f) }),
		slices.ContainsFunc(all, (*shell.Command).TakesScript):
		return core.NewMessage("ask.input") // its words do not say what it will do
	case len(c.Words) == 0, !flagged && c.Words[0].Text == "cd" && e.inProject(c.Destinations()):
		return nil
	case len(e.line.Commands) > 1 && len(c.Words) < 20 && steering.MatchString(part):
		return nil
	}
	forms := []*shell.Command{c}
	if plain := c.Plain(); plain != nil && (c.Moved == nil || e.inProject(c.Moved)) {
		forms = append(forms, plain)
	}
	for _, form := range forms {
		if r := e.findCommandRule(form, func(p commandPattern) bool { return p.isExactly(form) }); r != nil {
			use(r)
			return nil
		}
	}
	why := e.wildcardObstacle(all)
	if flagged {
		why = uncovered(part, true)
	}
	if why == nil {
		var r *rule
		r, why = e.findWildcardRule(forms, part)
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

// findCommandRule gives the first allow rule for one command whose pattern matches, and that holds where the command works.
func (e *evaluation) findCommandRule(c *shell.Command, match func(commandPattern) bool) *rule {
	return e.findAllowRule(func(r *rule) bool {
		if len(r.commands) != 1 || !match(r.commands[0]) {
			return false
		}
		if c.Moved == nil || c.MovedAt < len(r.commands[0].words) {
			return true
		}
		// A build tool runs the scripts of the folder that it is sent to.
		staysSafe := c.Program() == "git" || e.inProject(c.Moved)
		return staysSafe && e.allowsIn(r.scope, c.Moved...)
	}, c.Dirs...)
}

// wildcardObstacle says why no rule with a wildcard can cover these commands, or gives nil.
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

func (e *evaluation) othersMayMakeFiles(own []*shell.Command) bool {
	if e.writers == nil {
		e.writers = slices.DeleteFunc(e.line.All(), risk.OnlyReads)
	}
	return slices.ContainsFunc(e.writers, func(c *shell.Command) bool { return !slices.Contains(own, c) })
}

// findWildcardRule gives the rule that covers any of a command's forms, or else why there is none.
func (e *evaluation) findWildcardRule(forms []*shell.Command, part string) (*rule, *core.Message) {
	why := uncovered(part, false)
	if slices.ContainsFunc(forms[0].Words, func(word shell.Word) bool { return word.Glob }) {
		why = core.NewMessage("ask.glob")
	}
	for _, c := range forms {
		stays := func(word, prefix string) bool { return e.staysInFolder(word, prefix, c.Dirs) }
		written := c.AsWritten()
		unsafe := risk.UnsafeArgs(c)
		isFilledIn := !slices.Equal(written, c.Words)
		r := e.findCommandRule(c, func(p commandPattern) bool {
			if !p.covers(c.Words, stays) && (!isFilledIn || !p.covers(written, stays)) {
				return false
			}
			if unnamed := unnamedUnsafeArg(p.words, c, unsafe); unnamed != nil {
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

// unnamedUnsafeArg names an argument by which c runs a program or writes a file, and that the pattern does not spell out.
func unnamedUnsafeArg(pattern []wordPattern, c *shell.Command, unsafe []risk.UnsafeArg) *core.Message {
	if len(pattern) == 0 { // The rule is a lone *, which allows every program anyway.
		return nil
	}
	if risk.StopsListing(c, len(pattern)) {
		return core.NewMessage("ask.option", "Part", core.Headline(strings.Join(shell.Texts(c.Words[len(pattern):]), " ")))
	}
	for _, arg := range unsafe {
		if !spellsOut(pattern, c, arg) {
			return core.NewMessage("ask.option", "Part", core.Headline(c.Words[min(arg.At, len(c.Words)-1)].Text))
		}
	}
	return nil
}

// coverRuns covers what c runs in turn, where the rule for c did not already name it.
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

// staysInFolder reports whether a word that a wildcard finished keeps to the folder that the pattern began with.
func (e *evaluation) staysInFolder(word, prefix string, dirs []string) bool {
	folder, _ := filepath.Split(prefix)
	if slices.Contains(strings.Split(filepath.ToSlash(word[len(folder):]), "/"), "..") {
		return false
	}
	return folder == "" || !slices.ContainsFunc(dirs, func(dir string) bool {
		return !files.Within(e.resolve(files.Under(dir, word)), e.resolve(files.Under(dir, folder)))
	})
}
