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

// Lexers can take very long over a long line, so those stay plain.
const (
	maxColoured = 500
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

// LanguageOf gives the language of a file. Finding and preparing it takes a while, and any goroutine may do so.
func LanguageOf(path string) Language {
	lexer := lexers.ForFile(path)
	if lexer != nil {
		_, _ = chroma.Tokenise(lexer, nil, "\n")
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

// colour gives the spans of lines that follow one another.
func (l Language) colour(p *theme.Palette, lines []string, ink color.NRGBA) [][]Span {
	spans := make([][]Span, len(lines))
	var source strings.Builder
	for i, line := range lines {
		spans[i] = []Span{{Text: line, Face: widgets.Code, Ink: ink}}
		if i < maxLines {
			if len(line) <= maxColoured {
				source.WriteString(line)
			}
			source.WriteByte('\n')
		}
	}
	if l.lexer == nil {
		return spans
	}
	tokens, _ := chroma.Tokenise(l.lexer, nil, source.String()) // with none, all stays plain
	for i, line := range chroma.SplitTokensIntoLines(tokens) {
		var coloured []Span
		whole := ""
		for _, token := range line {
			text := strings.TrimSuffix(token.Value, "\n")
			tone := inkOf(p, token.Type, ink)
			if last := len(coloured) - 1; last >= 0 && (coloured[last].Ink == tone || strings.TrimSpace(text) == "") {
				coloured[last].Text += text
			} else {
				coloured = append(coloured, Span{Text: text, Face: widgets.Code, Ink: tone})
			}
			whole += text
		}
		if i < len(lines) && whole == lines[i] && whole != "" { // whatever a lexer does, the text stays
			spans[i] = coloured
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
