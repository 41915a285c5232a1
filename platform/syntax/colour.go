package syntax

import (
	"strings"

	"github.com/alecthomas/chroma/v2"
)

// A lexer can take very long over much text, so longer lines and later lines stay plain.
const (
	maxColoured = 500 // bytes in a line
	maxLines    = 400
)

// A Kind says which colour a piece of source has.
type Kind string

// The kinds.
const (
	Plain   Kind = ""
	Comment Kind = "comment"
	Keyword Kind = "keyword"
	Literal Kind = "literal"
	Name    Kind = "name"
)

// A Piece is a stretch of a line that has one colour.
type Piece struct {
	Text string
	Kind Kind
}

// Colour cuts lines that follow one another in a source into pieces. With a nil lexer, each line is one plain piece.
func Colour(lexer chroma.Lexer, lines []string) [][]Piece {
	pieces := make([][]Piece, len(lines))
	for i, line := range lines {
		pieces[i] = []Piece{{Text: line}}
	}
	if lexer == nil {
		return pieces
	}
	tokens, _ := chroma.Tokenise(lexer, nil, sourceToLex(lines)) // after an error, all stays plain
	for i, lineTokens := range chroma.SplitTokensIntoLines(tokens) {
		coloured, text := piecesOf(lineTokens)
		// A line whose text the lexer has changed stays plain.
		if i < len(lines) && lines[i] != "" && text == lines[i] {
			pieces[i] = coloured
		}
	}
	return pieces
}

// sourceToLex joins the first lines, with each line that is too long left empty.
func sourceToLex(lines []string) string {
	var source strings.Builder
	for _, line := range lines[:min(len(lines), maxLines)] {
		if len(line) <= maxColoured {
			source.WriteString(line)
		}
		source.WriteByte('\n')
	}
	return source.String()
}

// piecesOf turns one line's tokens into pieces, and also gives their whole text. A token of the same kind, or a blank
// one, joins the piece before it.
func piecesOf(tokens []chroma.Token) (pieces []Piece, whole string) {
	for _, token := range tokens {
		text := strings.TrimSuffix(token.Value, "\n")
		whole += text
		kind := kindOf(token.Type)
		last := len(pieces) - 1
		if last >= 0 && (pieces[last].Kind == kind || strings.TrimSpace(text) == "") {
			pieces[last].Text += text
		} else {
			pieces = append(pieces, Piece{Text: text, Kind: kind})
		}
	}
	return pieces, whole
}

func kindOf(token chroma.TokenType) Kind {
	switch {
	case token.InCategory(chroma.Comment):
		return Comment
	case token.InCategory(chroma.Keyword),
		token == chroma.NameTag,
		token == chroma.GenericHeading,
		token == chroma.GenericSubheading:
		return Keyword
	case token.InCategory(chroma.Literal):
		return Literal
	case token == chroma.NameFunction,
		token == chroma.NameClass,
		token == chroma.NameBuiltin,
		token == chroma.NameAttribute:
		return Name
	}
	return Plain
}
