package present

import (
	"fmt"
	"strings"

	"skerry/core"
	"skerry/platform/files"
)

// LineKind says how a line is drawn.
type LineKind uint8

// The kinds of line.
const (
	PlainLine LineKind = iota
	ProseLine          // like Plain, but never numbered
	AddedLine
	RemovedLine
	ContextLine
	HeadingLine
	AsideLine
)

// A Line is one line of text, safe to show.
type Line struct {
	Text   string
	Number int32 // 0 for none
	Kind   LineKind
	Marks  []core.Span // of Text, that are risky
}

// CallLines gives all of a call: its command, its changes, and the rest of its input.
// Files inside cwd are named from there.
func CallLines(call core.Call, cwd string, risks []core.Risk) []Line {
	lines := TextLines(call.Command, PlainLine)
	mark(lines, call.Command, risks)
	for _, change := range call.Changes {
		change.Path = files.NameIn(cwd, change.Path)
		change.MovedTo = files.NameIn(cwd, change.MovedTo)
		lines = append(lines, ChangeLines(change)...)
	}
	if len(lines) == 0 {
		return append(TextLines(call.Tool, HeadingLine), TextLines(call.Input, PlainLine)...)
	}
	return append(lines, TextLines(call.Input, AsideLine)...)
}

// mark carries the risks' places over from the command to its lines as they are shown.
func mark(lines []Line, command string, risks []core.Risk) {
	i, start := 0, 0
	for line := range strings.Lines(command) {
		for _, risk := range risks {
			if from, to := max(risk.Span.From-start, 0), min(risk.Span.To-start, len(line)); from < to {
				lines[i].Marks = append(lines[i].Marks, core.Span{From: len(shown(line[:from])), To: len(shown(line[:to]))})
			}
		}
		i++
		start = start + len(line)
	}
}

// TextLines gives the lines of a text. Several plain ones are numbered, which tells a new line from a wrapped one.
func TextLines(text string, kind LineKind) []Line {
	var lines []Line
	for line := range strings.Lines(text) {
		lines = append(lines, Line{Text: shown(line), Kind: kind})
	}
	for i := 0; kind == PlainLine && len(lines) > 1 && i < len(lines); i++ {
		lines[i].Number = int32(i + 1)
	}
	return lines
}

// ChangeLines gives a file's name and its diff.
func ChangeLines(change core.FileChange) []Line {
	return append([]Line{{Text: FileHeading(change), Kind: HeadingLine}}, DiffLines(change.Diff)...)
}

// DiffLines gives the lines of a diff, numbered as in the new file where its hunks say.
func DiffLines(diff string) []Line {
	var lines []Line
	var next int32
	for line := range strings.Lines(strings.ReplaceAll(diff, "\r\n", "\n")) {
		shownLine := Line{Text: shown(line[1:]), Kind: ContextLine, Number: next}
		switch line[0] {
		case '@':
			next = 0
			if _, after, numbered := strings.Cut(line, " +"); numbered && strings.HasPrefix(line, "@@ -") {
				_, _ = fmt.Sscanf(after, "%d", &next)
				line = "@@"
			}
			if where := shown(strings.TrimPrefix(line, "@@")); where != "" || len(lines) > 0 {
				lines = append(lines, Line{Text: "⋯" + where, Kind: AsideLine})
			}
			continue
		case '+':
			shownLine.Kind = AddedLine
		case '-':
			shownLine.Kind = RemovedLine
			shownLine.Number = 0
		case '\\':
			shownLine.Kind = AsideLine
			shownLine.Number = 0
		}
		if shownLine.Number > 0 {
			next++
		}
		lines = append(lines, shownLine)
	}
	return lines
}

func shown(line string) string {
	return strings.ReplaceAll(ExactText(strings.TrimSuffix(line, "\n")), "\t", "    ")
}
