package textview

import (
	"image/color"
	"strings"

	"github.com/alecthomas/chroma/v2"

	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview/lexers"
	"skerry/ui/widgets/theme"
)

// A lexer can take very long over much text, so longer lines and later lines stay plain.
const (
	maxColoured = 500 // bytes in a line
	maxLines    = 400
)

// A Language colours source. The zero Language leaves it plain.
type Language struct{ lexer chroma.Lexer }

// LanguageNamed gives the language that a Markdown fence names.
func LanguageNamed(name string) Language {
	if name == "" {
		return Language{}
	}
	return Language{lexers.Named(name)}
}

// LanguageOf gives the language of a file. Finding and preparing its lexer takes a while, so any goroutine may call it.
func LanguageOf(path string) Language {
	lexer := lexers.ForFile(path)
	if lexer != nil {
		_, _ = chroma.Tokenise(lexer, nil, "\n") // a lexer compiles its rules at its first use
	}
	return Language{lexer}
}

// Lines gives text in monospace, with nothing in it hidden.
func (l Language) Lines(p *theme.Palette, text string, ink color.NRGBA) []Line {
	var source []string
	for line := range strings.Lines(strings.ReplaceAll(text, "\r\n", "\n")) {
		source = append(source, present.ExactText(strings.TrimSuffix(line, "\n")))
	}
	lines := make([]Line, len(source))
	for i, spans := range l.colour(p, source, ink) {
		lines[i].Spans = spans
	}
	return lines
}

// colour gives the spans of lines that follow one another in a source.
func (l Language) colour(p *theme.Palette, lines []string, ink color.NRGBA) [][]Span {
	spans := make([][]Span, len(lines))
	for i, line := range lines {
		spans[i] = []Span{{Text: line, Face: widgets.Code, Ink: ink}}
	}
	if l.lexer == nil {
		return spans
	}
	tokens, _ := chroma.Tokenise(l.lexer, nil, sourceToLex(lines)) // after an error, all stays plain
	for i, lineTokens := range chroma.SplitTokensIntoLines(tokens) {
		coloured := Line{Spans: spansOf(p, lineTokens, ink)}
		// A line whose text the lexer has changed stays plain.
		if i < len(lines) && lines[i] != "" && coloured.text() == lines[i] {
			spans[i] = coloured.Spans
		}
	}
	return spans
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

// spansOf turns one line's tokens into spans. A token of the same colour, or a blank one, joins the span before it.
func spansOf(p *theme.Palette, tokens []chroma.Token, plain color.NRGBA) []Span {
	var spans []Span
	for _, token := range tokens {
		text := strings.TrimSuffix(token.Value, "\n")
		ink := inkOf(p, token.Type, plain)
		last := len(spans) - 1
		if last >= 0 && (spans[last].Ink == ink || strings.TrimSpace(text) == "") {
			spans[last].Text += text
		} else {
			spans = append(spans, Span{Text: text, Face: widgets.Code, Ink: ink})
		}
	}
	return spans
}

func inkOf(p *theme.Palette, token chroma.TokenType, ink color.NRGBA) color.NRGBA {
	switch {
	case token.InCategory(chroma.Comment):
		return p.Dim
	case token.InCategory(chroma.Keyword),
		token == chroma.NameTag,
		token == chroma.GenericHeading,
		token == chroma.GenericSubheading:
		return p.Keyword
	case token.InCategory(chroma.Literal):
		return p.Literal
	case token == chroma.NameFunction,
		token == chroma.NameClass,
		token == chroma.NameBuiltin,
		token == chroma.NameAttribute:
		return p.Name
	}
	return ink
}
