// Package shell works out what a command line would run. It parses sh and bash, follows changes of folder, fills in
// file-name patterns, and looks inside wrappers such as sudo and sh -c. A line that cannot be parsed is split
// roughly, which is good enough to deny it but never to allow it.
package shell

import (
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
	maxScripts  = 8 // scripts inside one another, as with sh -c
	maxWords    = 4000
	maxDirs     = 8
)

// Wildcard stands for an unquoted * in the words of a pattern.
const Wildcard = "\x00"

// A Word is one argument, with its quotes removed.
type Word struct {
	Text string
	Span core.Span
	// Unknown says that the word has an expansion whose value is not known. Text has the expansion as it was written.
	Unknown bool
	// Glob says that the shell may still turn the word into other words.
	Glob bool
	// From is the word with braces or a file-name pattern that this word was made from, or nil.
	From *Word
}

// A Command is one run of a program. A command without words only redirects.
type Command struct {
	Words []Word
	Span  core.Span
	// Dirs has each folder that the command could start in.
	Dirs []string
	// Moved has the folders that options such as make's -C send the program to.
	Moved []string
	// MovedAt is the index in Words of the last such option.
	MovedAt int

	// Reads and Writes are the files that its redirections name.
	Reads, Writes []Word
	// Input is the text of its here-documents.
	Input string
	// FedBy has the commands whose output reaches this command, by a pipe or a substitution.
	FedBy []*Command

	// Runs has the commands that this command starts in turn, as sudo and sh -c do.
	Runs []*Command
	// At is the index of this command's first word among the words of the command that runs it. In a script it is 0.
	At int
	// Launcher marks a program whose whole purpose is to run other programs, so a rule for it covers them too.
	Launcher bool
	// Transparent marks a wrapper that needs no rule of its own, such as timeout.
	Transparent bool
	// Obstacle says why only a rule without wildcards can cover the command.
	Obstacle *core.Message
}

var windowsExtensions = []string{".exe", ".cmd", ".bat", ".ps1", ".com"}

// Program returns the program's name in lower case, without its folder or an extension such as .exe.
func (c *Command) Program() string {
	if len(c.Words) == 0 {
		return ""
	}
	slashed := strings.ReplaceAll(c.Words[0].Text, `\`, "/")
	name := strings.ToLower(path.Base(slashed))
	if extension := path.Ext(name); slices.Contains(windowsExtensions, extension) {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// Family returns the program's name without a version, such as pip for pip3 and rimraf for rimraf@5.
func (c *Command) Family() string {
	program := c.Program()
	name, _, _ := strings.Cut(program, "@")
	if family := strings.TrimRight(name, "0123456789."); family != "" {
		return family
	}
	return program
}

// A Line is a parsed command line.
type Line struct {
	// Commands has the commands that the shell itself starts, including those in substitutions.
	Commands []*Command
	// Obstacle says why no rule can allow the line.
	Obstacle *core.Message
	// Rough says that the line could not be parsed. Commands is then a guess, which is good only for denying.
	Rough bool
	// Cut says that Commands has only the line's first commands. [AllRoughly] reaches the rest.
	Cut bool
	// SetsVariables says that the line sets variables, even if they are harmless.
	SetsVariables bool
}

// All returns every command of the line, including the commands that others run.
func (l Line) All() []*Command { return flatten(l.Commands) }

func flatten(commands []*Command) []*Command {
	var all []*Command
	for _, c := range commands {
		all = append(all, c)
		all = append(all, flatten(c.Runs)...)
	}
	return all
}

// A Place is where a line runs.
type Place struct{ Cwd, Home string }

// Parse parses a line of sh or bash.
func Parse(text string, at Place) Line {
	w := &walker{home: at.Home, budget: &budget{}}
	return w.walkLine(text, []string{at.Cwd})
}

// ParsePattern is [Parse] for a rule: an unquoted * becomes [Wildcard], and \* is a * for the shell to expand.
func ParsePattern(text, home string) Line {
	w := &walker{home: home, budget: &budget{}, pattern: true}
	return w.walkLine(text, []string{""})
}

// walkLine finds the commands of a line that starts in one of dirs. If the line cannot be parsed, or is past the
// limits, walkLine splits it roughly.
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

// parse returns a line's syntax tree, or the reason why there is none that can be trusted.
func parse(text string) (*syntax.File, *core.Message) {
	if len(text) > MaxLine || bracketDepth(text) > maxBrackets {
		return nil, core.NewMessage("ask.tooComplex")
	}
	// Shells and the parser disagree about control characters, and so about where a command ends.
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

// checkTree returns an obstacle for a tree that is too deep to walk quickly, and for a comment that ends in a
// backslash. The parser continues such a comment on the next line, and a shell does not.
func checkTree(file *syntax.File, text string) (obstacle *core.Message) {
	const nodesPerLevel = 10
	depth := 0
	syntax.Walk(file, func(node syntax.Node) bool {
		if node == nil { // Walk has finished a node's children.
			depth--
			return true
		}
		if comment, ok := node.(*syntax.Comment); ok {
			line, _, _ := strings.Cut(text[comment.Hash.Offset():], "\n")
			if strings.HasSuffix(line, `\`) {
				obstacle = core.NewMessage("ask.controlCharacter")
			}
		}
		if obstacle == nil && depth > maxDepth*nodesPerLevel {
			obstacle = core.NewMessage("ask.tooComplex")
		}
		if obstacle != nil {
			return false
		}
		depth++
		return true
	})
	return obstacle
}

// bracketDepth returns how deeply brackets of any kind are nested in text.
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

// Literal returns the pattern that matches this line and no other, by escaping each unquoted *.
func Literal(text string) string {
	text = strings.Trim(text, " \t\n")
	file, obstacle := parse(text)
	if obstacle != nil || !strings.Contains(text, "*") {
		return text
	}
	bare := unquotedBytes(file, len(text))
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

// unquotedBytes marks the bytes of a line that are unquoted text of a word, outside here-documents.
func unquotedBytes(file *syntax.File, length int) []bool {
	bare := make([]bool, length)
	syntax.Walk(file, func(node syntax.Node) bool {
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
	})
	return bare
}
