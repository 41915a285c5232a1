package shell

import (
	"iter"
	"slices"
	"strings"

	"skerry/core"
	"skerry/platform/lazy"
)

// Only letters, and the punctuation of paths and options.
var plainLine = lazy.Regexp(`^[\pL\pN _./:\\=+-]*$`)

var keywords = strings.Fields("if then else elif do while until !")

var foreignShells = []string{"pwsh", "powershell", "cmd"}

// scriptOption gives the place of the option after which one of those takes its script, or -1.
func scriptOption(args []Word) int {
	return slices.IndexFunc(args, func(arg Word) bool {
		return slices.Contains([]string{"-c", "-command", "/c", "/k"}, strings.ToLower(arg.Text))
	})
}

// ParseForeign is [Parse] for PowerShell and cmd. Rules can allow such a line
// only when it has no operator, quote or expansion.
func ParseForeign(text string, at Place) Line {
	line := splitRoughly(text, []string{at.Cwd})
	// A first word that sh would pass over is a command here: cmd reads "del=x" as "del x".
	whole := len(line.Commands) == 1 && len(line.Commands[0].Words) == len(strings.Fields(text)) &&
		!strings.Contains(line.Commands[0].Words[0].Text, "=")
	line.Rough = len(text) > 4<<10 || !plainLine.MatchString(strings.TrimSpace(text)) || !whole
	if line.Rough {
		line.Obstacle = core.NewMessage("ask.otherShell")
	}
	return line
}

// splitRoughly gives the first commands of a line that cannot be parsed.
func splitRoughly(text string, dirs []string) Line {
	line := Line{Rough: true}
	words := 0
	for c := range roughCommands(text, dirs) {
		line.Commands = append(line.Commands, c)
		words += len(c.Words)
		if words >= maxWords {
			line.Cut = true
			break
		}
	}
	return line
}

// AllRoughly splits a line of any length, and gives its commands in batches so that they need little memory.
func AllRoughly(text string, at Place) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		batch := Line{Rough: true}
		words := 0
		for c := range roughCommands(text, []string{at.Cwd}) {
			batch.Commands = append(batch.Commands, c)
			words += len(c.Words)
			if words < maxWords {
				continue
			}
			if !yield(batch) {
				return
			}
			batch = Line{Rough: true}
			words = 0
		}
		yield(batch)
	}
}

// roughCommands cuts a line at everything that may be an operator, and drops the quotes.
// A very long command comes in several pieces, which all begin with its first words.
func roughCommands(text string, dirs []string) iter.Seq[*Command] {
	const repeated = 16
	text += "\n"
	return func(yield func(*Command) bool) {
		c := &Command{Dirs: dirs}
		start := 0
		for i := range len(text) {
			operator := strings.IndexByte(";&|(){}`\n\r", text[i]) >= 0
			if !operator && strings.IndexByte(" \t<>", text[i]) < 0 {
				continue
			}
			word := Word{Text: unquote.Replace(text[start:i]), Span: core.Span{From: start, To: i}}
			start = i + 1
			if word.Text != "" && (len(c.Words) > 0 || !precedesCommand(word.Text)) {
				c.Words = append(c.Words, word)
			}
			if len(c.Words) == 0 || !operator && len(c.Words) < maxWords {
				continue
			}
			c.Span = core.Span{From: c.Words[0].Span.From, To: c.Words[len(c.Words)-1].Span.To}
			roughlyUnwrap(c, 0)
			if !yield(c) {
				return
			}
			next := &Command{Dirs: dirs}
			if text[i] == '|' {
				next.FedBy = []*Command{c}
			} else if !operator {
				next.Words = slices.Clone(c.Words[:repeated])
			}
			c = next
		}
	}
}

func precedesCommand(word string) bool {
	return slices.Contains(keywords, word) || strings.Contains(word, "=") && assignment.MatchString(word)
}

var unquote = strings.NewReplacer(`"`, "", `'`, "")

// roughlyUnwrap never parses: with its quotes gone, a script is just the words that follow.
func roughlyUnwrap(c *Command, scripts int) {
	wrapped, isWrapper := wrappers[c.Program()]
	foreign := slices.Contains(foreignShells, c.Program())
	if !isWrapper && !foreign && !slices.Contains(shells, c.Program()) && c.Program() != "eval" || scripts >= maxScripts {
		return
	}
	at := 1 + Operand(c.Words[1:], wrapped.valueOptions) + wrapped.operands
	if foreign {
		at = 2 + scriptOption(c.Words[1:])
		c.Obstacle = core.NewMessage("ask.otherShell")
	}
	for at < len(c.Words) && assignment.MatchString(c.Words[at].Text) {
		at++
	}
	if at < len(c.Words) {
		inner := &Command{Words: c.Words[at:], At: at, Dirs: c.Dirs, FedBy: c.FedBy, Span: c.Span}
		c.Runs = append(c.Runs, inner)
		roughlyUnwrap(inner, scripts+1)
	}
}
