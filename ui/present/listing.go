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
	ProseLine          // like PlainLine, but never numbered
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
	Marks  []core.Span // the risky parts of Text
	File   string      // for a line of a diff, the path that tells its language
}

// CallLines gives all of a call: its command, its changes, and the rest of its input.
// A file inside cwd is named by its path from there.
func CallLines(call core.Call, cwd string, risks []core.Risk) []Line {
	lines := TextLines(call.Command, PlainLine)
	markRisks(lines, call.Command, risks)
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

// markRisks turns the risks' offsets in a command into offsets in its lines, where hidden characters are spelled out.
func markRisks(lines []Line, command string, risks []core.Risk) {
	i := 0
	start := 0
	for line := range strings.Lines(command) {
		for _, risk := range risks {
			from := max(risk.Span.From-start, 0)
			to := min(risk.Span.To-start, len(line))
			if from < to {
				mark := core.Span{From: len(visibleText(line[:from])), To: len(visibleText(line[:to]))}
				lines[i].Marks = append(lines[i].Marks, mark)
			}
		}
		i++
		start += len(line)
	}
}

// TextLines gives the lines of a text. Several plain lines are numbered, so that a new line can be told from the
// rest of a wrapped one.
func TextLines(text string, kind LineKind) []Line {
	var lines []Line
	for line := range strings.Lines(text) {
		lines = append(lines, Line{Text: visibleText(line), Kind: kind})
	}
	if kind == PlainLine && len(lines) > 1 {
		for i := range lines {
			lines[i].Number = int32(i + 1)
		}
	}
	return lines
}

// ChangeLines gives a file's name and its diff.
func ChangeLines(change core.FileChange) []Line {
	diff := DiffLines(change.Diff)
	for i := range diff {
		diff[i].File = change.Path
	}
	return append([]Line{{Text: FileHeading(change), Kind: HeadingLine}}, diff...)
}

// DiffLines gives the lines of a diff. They are numbered as in the new file, in each hunk whose header has numbers.
func DiffLines(diff string) []Line {
	var lines []Line
	var next int32 // the next line's number, or 0 in a hunk without numbers
	for raw := range strings.Lines(strings.ReplaceAll(diff, "\r\n", "\n")) {
		if raw[0] == '@' {
			var place string
			next, place = parseHunkHeader(raw)
			if place != "" || len(lines) > 0 {
				lines = append(lines, Line{Text: "⋯" + place, Kind: AsideLine})
			}
			continue
		}
		line := Line{Text: visibleText(raw[1:]), Kind: ContextLine, Number: next}
		switch raw[0] {
		case '+':
			line.Kind = AddedLine
		case '-':
			line.Kind = RemovedLine
			line.Number = 0
		case '\\':
			line.Kind = AsideLine
			line.Number = 0
		}
		if line.Number > 0 {
			next++
		}
		lines = append(lines, line)
	}
	return lines
}

// parseHunkHeader gives the hunk's first line number in the new file.
// For a header without numbers it gives the header's text instead, which says where the hunk is.
func parseHunkHeader(header string) (first int32, place string) {
	_, newRange, numbered := strings.Cut(header, " +")
	if !numbered || !strings.HasPrefix(header, "@@ -") {
		return 0, visibleText(strings.TrimPrefix(header, "@@"))
	}
	_, _ = fmt.Sscanf(newRange, "%d", &first) // a hunk with a broken header is not numbered
	return first, ""
}

// visibleText gives a line without its line break, with hidden characters spelled out and tabs as spaces.
func visibleText(line string) string {
	return strings.ReplaceAll(ExactText(strings.TrimSuffix(line, "\n")), "\t", "    ")
}
