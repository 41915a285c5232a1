package shell

import (
	"iter"
	"slices"
	"strings"

	"skerry/core"
	"skerry/platform/lazy"
)

// plainLine matches a line with only letters, digits, and the punctuation of paths and options.
var plainLine = lazy.Regexp(`^[\pL\pN _./:\\=+-]*$`)

var keywords = strings.Fields("if then else elif do while until !")

var foreignShells = []string{"pwsh", "powershell", "cmd"}

// scriptOption returns the index of the option after which PowerShell or cmd takes its script, or -1.
func scriptOption(args []Word) int {
	return slices.IndexFunc(args, func(arg Word) bool {
		return slices.Contains([]string{"-c", "-command", "/c", "/k"}, strings.ToLower(arg.Text))
	})
}

// ParseForeign is [Parse] for PowerShell and cmd. Rules can allow such a line
// only when it has no operator, quote or expansion.
func ParseForeign(text string, at Place) Line {
	line := splitRoughly(text, []string{at.Cwd})
	const maxLength = 4 << 10
	// A first word that sh would pass over is a command here: cmd reads "del=x" as "del x".
	isOneCommand := len(line.Commands) == 1 &&
		len(line.Commands[0].Words) == len(strings.Fields(text)) &&
		!strings.Contains(line.Commands[0].Words[0].Text, "=")
	line.Rough = len(text) > maxLength || !plainLine.MatchString(strings.TrimSpace(text)) || !isOneCommand
	if line.Rough {
		line.Obstacle = core.NewMessage("ask.otherShell")
	}
	return line
}

// splitRoughly returns the first commands of a line that cannot be parsed.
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

// AllRoughly splits a line of any length. It yields the commands in batches, so that they need little memory.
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

// repeatedWords is how many of its first words each piece of a very long command begins with.
const repeatedWords = 16

// roughCommands cuts a line at everything that may be an operator, and drops the quotes.
// A very long command comes in several pieces, which all begin with its first words.
func roughCommands(text string, dirs []string) iter.Seq[*Command] {
	text += "\n"
	return func(yield func(*Command) bool) {
		c := &Command{Dirs: dirs}
		start := 0
		for i := range len(text) {
			isOperator := strings.IndexByte(";&|(){}`\n\r", text[i]) >= 0
			endsWord := isOperator || strings.IndexByte(" \t<>", text[i]) >= 0
			if !endsWord {
				continue
			}
			c.addRoughWord(text, core.Span{From: start, To: i})
			start = i + 1
			endsCommand := isOperator || len(c.Words) >= maxWords
			if len(c.Words) == 0 || !endsCommand {
				continue
			}
			c.Span = spanOfWords(c.Words)
			roughlyUnwrap(c, 0)
			if !yield(c) {
				return
			}
			next := &Command{Dirs: dirs}
			if text[i] == '|' {
				next.FedBy = []*Command{c}
			} else if !isOperator {
				next.Words = slices.Clone(c.Words[:repeatedWords])
			}
			c = next
		}
	}
}

// addRoughWord adds a part of a line to the command as a word, unless it comes before the program's name.
func (c *Command) addRoughWord(line string, span core.Span) {
	text := unquote.Replace(line[span.From:span.To])
	if text == "" || len(c.Words) == 0 && precedesCommand(text) {
		return
	}
	c.Words = append(c.Words, Word{Text: text, Span: span})
}

// precedesCommand reports whether a word is a keyword or an assignment, which may come before a program's name.
func precedesCommand(word string) bool {
	return slices.Contains(keywords, word) || strings.Contains(word, "=") && assignment.MatchString(word)
}

var unquote = strings.NewReplacer(`"`, "", `'`, "")

// roughlyUnwrap finds what a roughly split command runs in turn.
// It never parses: with its quotes gone, a script is just the words that follow.
func roughlyUnwrap(c *Command, scripts int) {
	program := c.Program()
	layout, isWrapper := wrappers[program]
	foreign := slices.Contains(foreignShells, program)
	runsCommand := isWrapper || foreign || slices.Contains(shells, program) || program == "eval"
	if !runsCommand || scripts >= maxScripts {
		return
	}
	at := 1 + Operand(c.Words[1:], layout.valueOptions) + layout.operands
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
