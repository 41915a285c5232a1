package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/rules/risk"
	"skerry/core/rules/shell"
	"skerry/platform/files"
)

// maxFiles bounds how many of a line's words are looked up on the disk. The rest are judged by name.
const maxFiles = 1000

type touch struct {
	path            string
	writes, removes bool
}

func (t *trial) refusal() *core.Rule {
	denying := t.deny
	if forOthers := func(r *rule) bool { return !r.isFor(t.Agent) }; slices.ContainsFunc(denying, forOthers) {
		denying = slices.DeleteFunc(slices.Clone(denying), forOthers)
	}
	commands := t.line.All()
	refusing := t.firstCatching(denying, commands)
	if refusing == nil {
		refusing = t.searchRefusal(denying, commands)
	}
	if refusing == nil && t.line.Cut {
		refusing = t.refusalInLongLine(denying)
	}
	if refusing == nil {
		return nil
	}
	return &refusing.written
}

// isFor lets a deny rule name its agent as people do, such as Claude for claude-code.
func (r *rule) isFor(agent string) bool {
	if r.Agent == "" || r.Agent == agent {
		return true
	}
	shortName, _, _ := strings.Cut(agent, "-")
	return r.Effect == core.Denied && (strings.EqualFold(r.Agent, agent) || strings.EqualFold(r.Agent, shortName))
}

// firstCatching applies a project's rules to all that its sessions do, and to what other sessions do in that project.
func (t *trial) firstCatching(denying []*rule, commands []*shell.Command) *rule {
	spellings := spellingsOf(commands)
	var touches []touch
	for _, r := range denying {
		inSession := t.deniesIn(r.scope, t.root, t.Cwd)
		var caught bool
		switch r.Kind {
		case core.ToolRule:
			caught = inSession && r.catchesTool(t.Call)
		case core.CommandRule:
			caught = inSession && r.beginsLine(t.literal) || r.catchesAll(spellings, func(c *shell.Command) bool {
				return inSession || t.deniesIn(r.scope, slices.Concat(c.Dirs, c.Moved)...)
			})
		default:
			if touches == nil {
				touches = t.touches(commands)
			}
			caught = slices.ContainsFunc(touches, func(file touch) bool {
				if !r.governs(file.writes) {
					return false
				}
				reaches := r.path.catches(file.path) || file.removes && r.path.liesIn(file.path, t.root)
				return reaches && (inSession || t.deniesIn(r.scope, file.path))
			})
		}
		if caught {
			return r
		}
	}
	return nil
}

func (r *rule) beginsLine(literal string) bool {
	rest, begins := strings.CutPrefix(literal, r.Pattern)
	return begins && (rest == "" || rest[0] == ' ')
}

// catchesAll reports whether each command of the rule's is among those that count.
func (r *rule) catchesAll(spellings []spelling, counts func(*shell.Command) bool) bool {
	for _, p := range r.commands {
		caught := func(s spelling) bool { return (p.catches(s.words) || p.hasPhrase(s)) && counts(s.of) }
		if !slices.ContainsFunc(spellings, caught) {
			return false
		}
	}
	return len(r.commands) > 0
}

// refusalInLongLine goes through all of a line that is too long to parse, for the rules whose text occurs in it.
func (t *trial) refusalInLongLine(denying []*rule) *rule {
	text := strings.ToLower(strings.NewReplacer(`"`, "", `'`, "").Replace(t.Call.Command))
	possible := slices.DeleteFunc(slices.Clone(denying), func(r *rule) bool { return !r.mayOccurIn(text) })
	if len(possible) == 0 {
		return nil
	}
	for batch := range shell.AllRoughly(t.Call.Command, shell.Place{Cwd: t.Cwd}) {
		if refusing := t.firstCatching(possible, batch.All()); refusing != nil {
			return refusing
		}
	}
	return nil
}

// mayOccurIn is a quick test of a line in lower case, by a part of the pattern that has no other spelling.
func (r *rule) mayOccurIn(text string) bool {
	occurs := func(part string) bool { return strings.Contains(text, strings.ToLower(part)) }
	switch {
	case r.Kind == core.ToolRule:
		return false
	case r.Kind != core.CommandRule:
		return occurs(strings.Trim(filepath.Base(r.path.glob[0]), `./\`))
	case len(r.commands) == 0:
		return false
	}
	words := r.commands[0].words
	return len(words) == 0 || occurs(words[0].glob[0])
}

// touches lists the files that the call names: each as named, as reached, and as the same file of its repository.
func (t *trial) touches(commands []*shell.Command) []touch {
	touches := []touch{}
	add := func(dir, name string, writes, removes bool) {
		path := files.Under(dir, name)
		places := []string{filepath.Clean(path)}
		t.lookedUp++
		if t.lookedUp <= maxFiles {
			reached := t.resolve(path)
			places = append(places, reached, t.worktrees.claimedPlace(reached))
		}
		for _, place := range slices.Compact(places) {
			touches = append(touches, touch{place, writes, removes})
		}
	}
	for _, path := range t.Call.Paths() {
		add(t.Cwd, path, t.Call.Kind == core.CallEdit, false)
	}
	for _, c := range commands {
		for _, use := range risk.Files(c) {
			for _, dir := range use.Dirs(c) {
				for _, name := range namesOf(use, dir, t.lookedUp < maxFiles) {
					add(dir, name, use.Writes, use.Removes)
				}
			}
		}
	}
	return touches
}

// namesOf gives the files that a word stands for. A bare word, as in "kubectl get secrets", is a file only if
// there is one.
func namesOf(use risk.Use, dir string, mayLook bool) []string {
	names := []string{use.Text}
	if !mayLook {
		return names
	}
	path := files.Under(dir, use.Text)
	if !use.Writes && !strings.ContainsAny(use.Text, "./") && !use.Glob && !files.Exists(path) {
		return nil
	}
	if use.Glob && !strings.ContainsAny(filepath.Dir(path), "*?[") { // one folder is quick to list
		matches, _ := filepath.Glob(path)
		names = append(names, slices.DeleteFunc(matches, func(match string) bool {
			return filepath.Base(match)[0] == '.' && filepath.Base(path)[0] != '.' // as the shell does
		})...)
	}
	return names
}
