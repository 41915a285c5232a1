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
func (t *trial) cover() ([]core.Rule, *core.Message) {
	if obstacle := t.obstacle(); obstacle != nil {
		return nil, obstacle
	}
	var used []core.Rule
	use := func(r *rule) {
		if !slices.Contains(used, r.written) {
			used = append(used, r.written)
		}
	}
	var why *core.Message
	switch paths := t.Call.Paths(); {
	case t.Call.Command != "":
		why = t.coverLine(use)
	case slices.ContainsFunc(t.findings, func(f risk.Finding) bool { return f.ByInput }):
		why = uncovered(t.Call.Target, true)
	case len(paths) > 0:
		for i := 0; why == nil && i < len(paths); i++ {
			why = t.coverFile(paths[i], use)
		}
	default:
		if r := t.find(func(r *rule) bool { return r.Kind == core.ToolRule && r.coversTool(t.Call) }, t.Cwd); r != nil {
			use(r)
		} else {
			why = core.NewMessage("ask.noRule", "Part", core.Headline(t.Call.Tool))
		}
	}
	if why != nil {
		return nil, why
	}
	return used, nil
}

// obstacle says why no rule at all could allow the call.
func (t *trial) obstacle() *core.Message {
	call := t.Call
	switch {
	case t.shut:
		return core.NewMessage("ask.noGoodRules")
	case call.ByHand:
		return core.NewMessage("ask.byHand")
	case call.AsksMore,
		call.Command == "" && (call.Kind == core.CallRun || call.Kind == core.CallEdit && len(call.Paths()) == 0):
		return core.NewMessage("ask.more")
	case call.Command != "" && t.line.Obstacle == nil && len(t.line.Commands) == 0:
		return core.NewMessage("ask.nothing")
	}
	return t.line.Obstacle
}

// find gives the first allow rule that matches, and that holds for this agent in each of dirs.
func (t *trial) find(match func(*rule) bool, dirs ...string) *rule {
	for _, r := range t.allow {
		if r.isFor(t.Agent) && match(r) && t.allowsIn(r.scope, dirs...) {
			return r
		}
	}
	return nil
}

func (t *trial) coverFile(name string, use func(*rule)) *core.Message {
	path := files.Under(t.Cwd, name)
	writes := t.Call.Kind == core.CallEdit
	flagged := t.riskOfFile(name) != nil
	reached := t.resolve(path)
	r := t.find(func(r *rule) bool {
		if !r.governs(writes) || flagged && !r.path.exact() {
			return false
		}
		return r.path.covers(reached, t.root) || r.path.covers(t.worktrees.place(reached), t.worktrees.place(t.root))
	}, t.Cwd)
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

func (t *trial) coverLine(use func(*rule)) *core.Message {
	if r := t.find(func(r *rule) bool { return r.Kind == core.CommandRule && r.Pattern == t.literal }, t.Cwd); r != nil {
		use(r)
		return nil
	}
	for _, c := range t.line.Commands {
		if why := t.coverCommand(c, use); why != nil {
			return why
		}
	}
	return nil
}

// These only steer the shell, so they need no rule beside a command that has one.
var steering = lazy.Regexp(`^(?:true|:|set(?: -[eux]+| -[eux]*o pipefail)+)$`)

func (t *trial) coverCommand(c *shell.Command, use func(*rule)) *core.Message {
	all := shell.Line{Commands: []*shell.Command{c}}.All()
	within := func(f risk.Finding) bool { return slices.Contains(all, f.In) }
	flagged := slices.ContainsFunc(t.findings, within)
	part := strings.Join(shell.Texts(c.Words[:min(len(c.Words), 20)]), " ")
	switch {
	case slices.ContainsFunc(t.findings, func(f risk.Finding) bool { return f.ByInput && within(f) }),
		slices.ContainsFunc(all, (*shell.Command).TakesScript):
		return core.NewMessage("ask.input") // its words do not say what it will do
	case len(c.Words) == 0, !flagged && c.Words[0].Text == "cd" && t.inProject(c.Destinations()):
		return nil
	case len(t.line.Commands) > 1 && len(c.Words) < 20 && steering.MatchString(part):
		return nil
	}
	forms := []*shell.Command{c}
	if plain := c.Plain(); plain != nil && (c.Moved == nil || t.inProject(c.Moved)) {
		forms = append(forms, plain)
	}
	for _, form := range forms {
		if r := t.findFor(form, func(p commandPattern) bool { return p.names(form) }); r != nil {
			use(r)
			return nil
		}
	}
	why := t.wildcardObstacle(all)
	if flagged {
		why = uncovered(part, true)
	}
	if why == nil {
		var r *rule
		r, why = t.findWildcard(forms, part)
		if r != nil {
			use(r)
			return t.coverRuns(c, r.commands[0].words, use)
		}
	}
	if c.Transparent && c.Obstacle == nil {
		return t.coverCommand(c.Runs[0], use)
	}
	return why
}

// findFor gives the first allow rule for one command whose pattern matches, and that holds where the command works.
func (t *trial) findFor(c *shell.Command, match func(commandPattern) bool) *rule {
	return t.find(func(r *rule) bool {
		if len(r.commands) != 1 || !match(r.commands[0]) {
			return false
		}
		if c.Moved == nil || c.MovedAt < len(r.commands[0].words) {
			return true
		}
		// A build tool runs the scripts of the folder that it is sent to.
		staysSafe := c.Program() == "git" || t.inProject(c.Moved)
		return staysSafe && t.allowsIn(r.scope, c.Moved...)
	}, c.Dirs...)
}

// wildcardObstacle says why no rule with a wildcard can cover these commands, or gives nil.
func (t *trial) wildcardObstacle(commands []*shell.Command) *core.Message {
	for _, c := range commands {
		if c.Obstacle != nil {
			return c.Obstacle
		}
		if !risk.IsInert(c) && slices.ContainsFunc(c.Words, mayBecomeOption) && t.othersMayMakeFiles(commands) {
			return core.NewMessage("ask.glob")
		}
	}
	return nil
}

// mayBecomeOption reports whether a word comes from a pattern that a new file with an option's name could match.
func mayBecomeOption(word shell.Word) bool {
	return word.From != nil && strings.ContainsAny(word.From.Text[:1], "*?[")
}

func (t *trial) othersMayMakeFiles(own []*shell.Command) bool {
	if t.writers == nil {
		t.writers = slices.DeleteFunc(t.line.All(), risk.OnlyReads)
	}
	return slices.ContainsFunc(t.writers, func(c *shell.Command) bool { return !slices.Contains(own, c) })
}

// findWildcard gives the rule that covers any of a command's forms, or else why there is none.
func (t *trial) findWildcard(forms []*shell.Command, part string) (*rule, *core.Message) {
	why := uncovered(part, false)
	if slices.ContainsFunc(forms[0].Words, func(word shell.Word) bool { return word.Glob }) {
		why = core.NewMessage("ask.glob")
	}
	for _, c := range forms {
		stays := func(word, prefix string) bool { return t.stays(word, prefix, c.Dirs) }
		written := c.AsWritten()
		powers := risk.Powers(c)
		isFilledIn := !slices.Equal(written, c.Words)
		r := t.findFor(c, func(p commandPattern) bool {
			if !p.covers(c.Words, stays) && (!isFilledIn || !p.covers(written, stays)) {
				return false
			}
			if unnamed := unnamedPower(p.words, c, powers); unnamed != nil {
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

// unnamedPower names an argument by which c runs a program or writes a file, and that the pattern does not spell out.
func unnamedPower(pattern []wordPattern, c *shell.Command, powers []risk.Power) *core.Message {
	if len(pattern) == 0 { // The rule is a lone *, which allows every program anyway.
		return nil
	}
	if risk.StopsListing(c, len(pattern)) {
		return core.NewMessage("ask.option", "Part", core.Headline(strings.Join(shell.Texts(c.Words[len(pattern):]), " ")))
	}
	for _, power := range powers {
		if !spellsOut(pattern, c, power) {
			return core.NewMessage("ask.option", "Part", core.Headline(c.Words[min(power.At, len(c.Words)-1)].Text))
		}
	}
	return nil
}

// coverRuns covers what c runs in turn, where the rule for c did not already name it.
func (t *trial) coverRuns(c *shell.Command, named []wordPattern, use func(*rule)) *core.Message {
	for _, inner := range c.Runs {
		var why *core.Message
		switch {
		case inner.At > 0 && inner.At < len(named) && named[inner.At].exact():
			why = unnamedPower(named[inner.At:], inner, risk.Powers(inner))
			if why == nil {
				why = t.coverRuns(inner, named[inner.At:], use)
			}
		case c.Launcher:
			why = t.coverRuns(inner, nil, use)
		default:
			why = t.coverCommand(inner, use)
		}
		if why != nil {
			return why
		}
	}
	return nil
}

// stays reports whether a word that a wildcard finished keeps to the folder that the pattern began with.
func (t *trial) stays(word, prefix string, dirs []string) bool {
	folder, _ := filepath.Split(prefix)
	if slices.Contains(strings.Split(filepath.ToSlash(word[len(folder):]), "/"), "..") {
		return false
	}
	return folder == "" || !slices.ContainsFunc(dirs, func(dir string) bool {
		return !files.Within(t.resolve(files.Under(dir, word)), t.resolve(files.Under(dir, folder)))
	})
}
