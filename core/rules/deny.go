package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/risk"
	"skerry/core/shell"
	"skerry/platform/files"
)

// maxFiles bounds how many of a command's words are looked up as files.
const maxFiles = 1000

type touch struct {
	path   string
	writes bool
}

func (t *trial) refusal() *core.Rule {
	commands := t.line.All()
	spellings := spellingsOf(commands)
	var touches []touch
	for _, r := range t.deny {
		if !r.isFor(t.Agent) || r.project != "" && !files.Within(t.root, r.project) && !files.Within(t.resolve(t.Cwd), r.project) {
			continue
		}
		var caught bool
		switch r.Kind {
		case core.ToolRule:
			caught = r.tool.matches(t.Call.Tool)
		case core.CommandRule:
			caught = r.Pattern == t.literal || len(r.commands) > 0 && !slices.ContainsFunc(r.commands, func(p commandPattern) bool {
				return !slices.ContainsFunc(spellings, p.catches)
			})
		default:
			if touches == nil {
				touches = t.touches(commands)
			}
			caught = slices.ContainsFunc(touches, func(file touch) bool { return r.governs(file.writes) && r.path.catches(file.path) })
		}
		if caught {
			return &r.Rule
		}
	}
	return nil
}

func (r *rule) isFor(agent string) bool { return r.Agent == "" || r.Agent == agent }

// spellingsOf gives each command by its program's bare name, also as written, and git's also without its global options.
func spellingsOf(commands []*shell.Command) [][]string {
	var spellings [][]string
	for _, c := range commands {
		if len(c.Words) == 0 {
			continue
		}
		program := []string{c.Program()}
		spellings = append(spellings, slices.Concat(program, shell.Texts(c.Words[1:])))
		if c.Words[0].Text != program[0] {
			spellings = append(spellings, shell.Texts(c.Words))
		}
		if family := c.Family(); family != program[0] {
			spellings = append(spellings, slices.Concat([]string{family}, shell.Texts(c.Words[1:])))
		}
		if rest, _ := shell.GitArguments(c.Words[1:]); program[0] == "git" && len(rest) < len(c.Words)-1 {
			spellings = append(spellings, slices.Concat(program, shell.Texts(rest)))
		}
	}
	return spellings
}

// touches lists the files that the call names, each as named and as reached.
func (t *trial) touches(commands []*shell.Command) []touch {
	touches := []touch{}
	add := func(dir, name string, writes bool) {
		path := files.Under(dir, name)
		if touches = append(touches, touch{filepath.Clean(path), writes}); t.resolve(path) != filepath.Clean(path) {
			touches = append(touches, touch{t.resolve(path), writes})
		}
	}
	for _, path := range t.Call.Paths() {
		add(t.Cwd, path, t.Call.Kind == core.CallEdit)
	}
	for _, c := range commands {
		for _, use := range risk.Files(c) {
			for _, dir := range c.Dirs {
				for _, name := range namesOf(use, dir, maxFiles-len(touches)) {
					add(dir, name, use.Writes)
				}
			}
		}
	}
	return touches
}

// namesOf gives at most limit files that a word stands for. A bare word, as in "kubectl get secrets", is a file only if there is one.
func namesOf(use risk.Use, dir string, limit int) []string {
	if limit <= 0 {
		return nil
	}
	path := files.Under(dir, use.Text)
	if !use.Writes && !strings.ContainsAny(use.Text, "./") && !use.Glob && !files.Exists(path) {
		return nil
	}
	names := []string{use.Text}
	if use.Glob && !strings.ContainsAny(filepath.Dir(path), "*?[") { // one folder is quick to list
		matches, _ := filepath.Glob(path)
		names = append(names, slices.DeleteFunc(matches, func(match string) bool {
			return filepath.Base(match)[0] == '.' && filepath.Base(path)[0] != '.' // as the shell does
		})...)
	}
	return names[:min(len(names), limit)]
}
