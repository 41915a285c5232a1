package rules

import (
	"path/filepath"
	"slices"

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
				if len(touches) < maxFiles {
					add(dir, use.Text, use.Writes)
				}
			}
		}
	}
	return touches
}
