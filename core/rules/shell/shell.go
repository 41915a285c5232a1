// Package shell works out what a command line would run.
package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"skerry/core"
)

// Past these limits a line is only split roughly, and never allowed by a rule.
const (
	MaxLine     = 256 << 10
	maxBrackets = 64
	maxDepth    = 400
	maxScripts  = 8 // inside one another, as in sh -c
	maxWords    = 4000
	maxDirs     = 8
)

// Wildcard stands for an unquoted * in the words of a pattern.
const Wildcard = "\x00"

// A Word is one argument, with its quotes removed.
type Word struct {
	Text    string
	Span    core.Span
	Unknown bool // it has an expansion, which stands in Text as it was written
	Glob    bool // the shell may make other words of it
	// From is the word with braces or a file-name pattern that the shell makes this one of, if it does.
	From *Word
}

// A Command is one run of a program. One without words only redirects.
type Command struct {
	Words []Word
	Span  core.Span
	Dirs  []string // each folder that it could run in
	// Moved are the folders that its options, such as make's -C, send it to. MovedAt is the place of the last of those.
	Moved   []string
	MovedAt int

	Reads, Writes []Word     // by redirection
	Input         string     // from a here-document
	FedBy         []*Command // whose output reaches it, by pipe or substitution

	// Runs is what it starts in turn, as sudo and sh -c do.
	Runs []*Command
	// At is the place of its first word among those of the command that runs it, or 0 if it is in a script.
	At int
	// Launcher marks one whose whole purpose is to run any program, so a rule for it means those too.
	Launcher bool
	// Transparent marks a wrapper that needs no rule of its own, such as timeout.
	Transparent bool
	// Obstacle says why only a rule that names it exactly can cover it.
	Obstacle *core.Message
}

// Program gives the name of the program, without its folder.
func (c *Command) Program() string {
	if len(c.Words) == 0 {
		return ""
	}
	name := strings.ToLower(path.Base(strings.ReplaceAll(c.Words[0].Text, `\`, "/")))
	if ending := path.Ext(name); slices.Contains([]string{".exe", ".cmd", ".bat", ".ps1", ".com"}, ending) {
		return strings.TrimSuffix(name, ending)
	}
	return name
}

// Family gives the program's name without a version, as pip for pip3 and rimraf for rimraf@5.
func (c *Command) Family() string {
	name, _, _ := strings.Cut(c.Program(), "@")
	return cmp.Or(strings.TrimRight(name, "0123456789."), c.Program())
}

// A Line is a command line, taken apart.
type Line struct {
	// Commands are those that the shell itself starts, in substitutions too.
	Commands []*Command
	// Obstacle says why no rule can allow the line.
	Obstacle *core.Message
	// Rough says that it could not be parsed, so Commands are a guess that is good only for refusing.
	Rough bool
	// Cut says that Commands are only its first ones. [AllRoughly] has the rest.
	Cut bool
	// SetsVariables says that it sets variables, be they harmless.
	SetsVariables bool
}

// All gives every command, with those that they run in turn.
func (l Line) All() []*Command { return flatten(l.Commands) }

func flatten(commands []*Command) []*Command {
	var all []*Command
	for _, c := range commands {
		all = append(append(all, c), flatten(c.Runs)...)
	}
	return all
}

// A Place is where a line runs.
type Place struct{ Cwd, Home string }

// Parse takes a line of sh or bash apart.
func Parse(text string, at Place) Line {
	return (&walker{home: at.Home, budget: &budget{}}).walkLine(text, []string{at.Cwd})
}

// ParsePattern is [Parse] for a rule: an unquoted * becomes [Wildcard], and \* is a * for the shell to expand.
func ParsePattern(text, home string) Line {
	return (&walker{home: home, budget: &budget{}, pattern: true}).walkLine(text, []string{""})
}

func (w *walker) walkLine(text string, dirs []string) Line {
	file, obstacle := parse(text)
	if obstacle == nil {
		w.source = text
		w.statements(file.Stmts, dirs, nil)
		if !w.spent() {
			return Line{Commands: w.commands, Obstacle: w.obstacle, SetsVariables: w.sets, Cut: w.cut}
		}
		obstacle = core.NewMessage("ask.tooComplex")
	}
	line := splitRoughly(text, dirs)
	line.Obstacle = obstacle
	return line
}

func parse(text string) (*syntax.File, *core.Message) {
	if len(text) > MaxLine || bracketDepth(text) > maxBrackets {
		return nil, core.NewMessage("ask.tooComplex")
	}
	// Shells and the parser disagree about these, and so about where a command ends.
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' }) {
		return nil, core.NewMessage("ask.controlCharacter")
	}
	file, err := parseSyntax(text)
	if err != nil {
		return nil, core.NewMessage("ask.syntax", "Cause", err)
	}
	if obstacle := checkTree(file, text); obstacle != nil {
		return nil, obstacle
	}
	return file, nil
}

// checkTree looks for a comment that ends in a backslash: to a shell it does not go on, and to the parser it does.
// It gives up on a tree too deep to walk quickly.
func checkTree(file *syntax.File, text string) (obstacle *core.Message) {
	const nodesPerLevel = 10
	depth := 0
	syntax.Walk(file, func(node syntax.Node) bool {
		if node == nil {
			depth--
			return true
		}
		if comment, ok := node.(*syntax.Comment); ok {
			if line, _, _ := strings.Cut(text[comment.Hash.Offset():], "\n"); strings.HasSuffix(line, `\`) {
				obstacle = core.NewMessage("ask.controlCharacter")
			}
		}
		if obstacle == nil && depth > maxDepth*nodesPerLevel {
			obstacle = core.NewMessage("ask.tooComplex")
		}
		if obstacle == nil {
			depth++
		}
		return obstacle == nil
	})
	return obstacle
}

func bracketDepth(text string) (deepest int) {
	depth := 0
	for _, b := range []byte(text) {
		switch b {
		case '(', '{', '[':
			depth++
			deepest = max(deepest, depth)
		case ')', '}', ']':
			depth = max(depth-1, 0)
		}
	}
	return deepest
}

// Literal gives the pattern that stands for this line and no other.
func Literal(text string) string {
	text = strings.Trim(text, " \t\n")
	file, obstacle := parse(text)
	if obstacle != nil || !strings.Contains(text, "*") {
		return text
	}
	bare := make([]bool, len(text))

	mark := func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Redirect:
			if node.Hdoc != nil {
				return false
			}
		case *syntax.Word:
			for _, part := range node.Parts {
				if lit, ok := part.(*syntax.Lit); ok {
					for i := lit.Pos().Offset(); i < lit.End().Offset(); i++ {
						bare[i] = true
					}
				}
			}
		}
		return true
	}
	syntax.Walk(file, mark)
	var pattern strings.Builder
	for i := 0; i < len(text); i++ {
		switch {
		case bare[i] && strings.HasPrefix(text[i:], `\*`):
			pattern.WriteString(`'*'`)
			i++
		case bare[i] && text[i] == '\\' && i+1 < len(text):
			pattern.WriteString(text[i : i+2])
			i++
		case bare[i] && text[i] == '*':
			pattern.WriteString(`\*`)
		default:
			pattern.WriteByte(text[i])
		}
	}
	return pattern.String()
}
