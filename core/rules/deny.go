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

type fileAccess struct {
	path            string
	writes, removes bool
}

func (e *evaluation) refusal() *core.Rule {
	denying := e.deny
	if forOthers := func(r *rule) bool { return !r.isFor(e.Agent) }; slices.ContainsFunc(denying, forOthers) {
		denying = slices.DeleteFunc(slices.Clone(denying), forOthers)
	}
	commands := e.line.All()
	refusing := e.firstCatching(denying, commands)
	if refusing == nil {
		refusing = e.searchRefusal(denying, commands)
	}
	if refusing == nil && e.line.Cut {
		refusing = e.refusalInLongLine(denying)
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
func (e *evaluation) firstCatching(denying []*rule, commands []*shell.Command) *rule {
	spellings := spellingsOf(commands)
	var accesses []fileAccess
	for _, r := range denying {
		inSession := e.deniesIn(r.scope, e.root, e.Cwd)
		var caught bool
		switch r.Kind {
		case core.ToolRule:
			caught = inSession && r.catchesTool(e.Call)
		case core.CommandRule:
			caught = inSession && r.beginsLine(e.literal) || r.catchesAll(spellings, func(c *shell.Command) bool {
				return inSession || e.deniesIn(r.scope, slices.Concat(c.Dirs, c.Moved)...)
			})
		default:
			if accesses == nil {
				accesses = e.fileAccesses(commands)
			}
			caught = slices.ContainsFunc(accesses, func(file fileAccess) bool {
				if !r.governs(file.writes) {
					return false
				}
				reaches := r.path.catches(file.path) || file.removes && r.path.liesIn(file.path, e.root)
				return reaches && (inSession || e.deniesIn(r.scope, file.path))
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
		caught := func(s spelling) bool { return (p.catches(s.words) || p.hasPhrase(s)) && counts(s.command) }
		if !slices.ContainsFunc(spellings, caught) {
			return false
		}
	}
	return len(r.commands) > 0
}

// refusalInLongLine goes through all of a line that is too long to parse, for the rules whose text occurs in it.
func (e *evaluation) refusalInLongLine(denying []*rule) *rule {
	text := strings.ToLower(strings.NewReplacer(`"`, "", `'`, "").Replace(e.Call.Command))
	possible := slices.DeleteFunc(slices.Clone(denying), func(r *rule) bool { return !r.mayOccurIn(text) })
	if len(possible) == 0 {
		return nil
	}
	for batch := range shell.AllRoughly(e.Call.Command, shell.Place{Cwd: e.Cwd}) {
		if refusing := e.firstCatching(possible, batch.All()); refusing != nil {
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

// fileAccesses lists the files that the call names: each as named, as reached, and as the same file of its repository.
func (e *evaluation) fileAccesses(commands []*shell.Command) []fileAccess {
	accesses := []fileAccess{}
	add := func(dir, name string, writes, removes bool) {
		path := files.Under(dir, name)
		places := []string{filepath.Clean(path)}
		e.lookedUp++
		if e.lookedUp <= maxFiles {
			reached := e.resolve(path)
			places = append(places, reached, e.worktrees.inClaimedRepository(reached))
		}
		for _, place := range slices.Compact(places) {
			accesses = append(accesses, fileAccess{place, writes, removes})
		}
	}
	for _, path := range e.Call.Paths() {
		add(e.Cwd, path, e.Call.Kind == core.CallEdit, false)
	}
	for _, c := range commands {
		for _, use := range risk.Files(c) {
			for _, dir := range use.Dirs(c) {
				for _, name := range namesOf(use, dir, e.lookedUp < maxFiles) {
					add(dir, name, use.Writes, use.Removes)
				}
			}
		}
	}
	return accesses
}

// namesOf gives the files that a word stands for. A bare word, as in "kubectl get secrets", is a file only if
// there is one.
func namesOf(use risk.FileUse, dir string, mayLook bool) []string {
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
