package view

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"skerry/core"
	"skerry/ui/present"
	"skerry/ui/present/changes"
)

// A Line is a line of a command, a diff or a text.
type Line struct {
	Text string
	// Kind is added, removed, heading or aside, or empty for a plain line.
	Kind   string `json:",omitempty"`
	Number int    `json:",omitempty"`
	// Pieces, if there are any, make up Text.
	Pieces []Piece `json:",omitempty"`
	// Opens is set for a gap in a diff, and has the lines that pressing it shows.
	Opens []core.Span `json:",omitempty"`
}

// A Piece is a stretch of a line. Its classes name its syntax colour, and whether it is risky, changed or found.
type Piece struct {
	Text    string
	Classes string `json:",omitempty"`
}

// A Listing is some lines in one language, which File or else Language names.
type Listing struct {
	Lines          []Line
	File, Language string `json:",omitempty"`
}

var lineKinds = map[present.LineKind]string{
	present.AddedLine:   "added",
	present.RemovedLine: "removed",
	present.HeadingLine: "heading",
	present.AsideLine:   "aside",
}

func linesOf(all []present.Line) []Line {
	lines := make([]Line, len(all))
	for i, line := range all {
		lines[i] = Line{Text: line.Text, Kind: lineKinds[line.Kind], Number: int(line.Number)}
		if len(line.Marks) > 0 {
			lines[i].Pieces = piecesOf(line.Text, nil, line.Marks, "risky")
		}
	}
	return lines
}

func textLines(text string) []Line {
	return linesOf(present.TextLines(strings.ReplaceAll(text, "\r\n", "\n"), present.ProseLine))
}

// piecesOf cuts a text wherever its colour changes, or a mark begins or ends. The colours come from another machine, so
// they only ever choose where to cut.
func piecesOf(text string, colours []core.ColouredText, marks []core.Span, markClass string) (pieces []Piece) {
	from := 0
	colourEnd := 0
	var colour, classes string
	for at := range len(text) {
		for at >= colourEnd && len(colours) > 0 {
			colour = colourClass(colours[0].Kind)
			colourEnd += colours[0].Bytes
			colours = colours[1:]
		}
		next := colour
		if slices.ContainsFunc(marks, func(mark core.Span) bool { return mark.From <= at && at < mark.To }) {
			next = strings.TrimSpace(colour + " " + markClass)
		}
		if next == classes || !utf8.RuneStart(text[at]) {
			continue
		}
		if at > from {
			pieces = append(pieces, Piece{Text: text[from:at], Classes: classes})
		}
		from = at
		classes = next
	}
	return append(pieces, Piece{Text: text[from:], Classes: classes})
}

func colourClass(kind string) string {
	if slices.Contains([]string{"comment", "keyword", "literal", "name"}, kind) {
		return kind
	}
	return ""
}

// Colouring asks for the colours of some lines, which belong to a session.
type Colouring struct {
	Session string
	Listing
}

// longestColoured is the longest line that is sent to be coloured. The workstation leaves longer ones plain.
const longestColoured = 500

// colour gives lines their syntax colours, and marks the words that a diff changes. Risky lines stay as they are.
func (v *Views) colour(ctx context.Context, q Colouring) ([]Line, error) {
	query := core.Colours{Session: q.Session, File: q.File, Language: q.Language, Lines: make([]string, len(q.Lines))}
	listed := make([]present.Line, len(q.Lines))
	for i, line := range q.Lines {
		listed[i] = present.Line{Text: line.Text, Kind: present.ContextLine}
		switch line.Kind {
		case "added":
			listed[i].Kind = present.AddedLine
		case "removed":
			listed[i].Kind = present.RemovedLine
		}
		if line.Kind != "heading" && line.Kind != "aside" && len(line.Text) <= longestColoured {
			query.Lines[i] = line.Text
		}
	}
	colours, err := core.Ask(ctx, v.client, query)
	diff := changes.OfListing(listed)
	for i := range min(len(q.Lines), len(colours)) {
		if line := &q.Lines[i]; line.Pieces == nil && query.Lines[i] != "" {
			line.Pieces = piecesOf(line.Text, colours[i], diff.ChangedIn(i), "changed")
		}
	}
	return q.Lines, err
}
