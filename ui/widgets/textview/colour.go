package textview

import (
	"image/color"
	"strings"

	"github.com/alecthomas/chroma/v2"

	"skerry/platform/syntax"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// A Language colours source. The zero Language leaves it plain.
type Language struct{ lexer chroma.Lexer }

// LanguageNamed gives the language that a Markdown fence names.
func LanguageNamed(name string) Language {
	if name == "" {
		return Language{}
	}
	return Language{syntax.Named(name)}
}

// LanguageOf gives the language of a file. Finding and preparing its lexer takes a while, so any goroutine may call it.
func LanguageOf(path string) Language {
	lexer := syntax.ForFile(path)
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
	for i, pieces := range syntax.Colour(l.lexer, lines) {
		for _, piece := range pieces {
			spans[i] = append(spans[i], Span{Text: piece.Text, Face: widgets.Code, Ink: inkOf(p, piece.Kind, ink)})
		}
	}
	return spans
}

func inkOf(p *theme.Palette, kind syntax.Kind, plain color.NRGBA) color.NRGBA {
	switch kind {
	case syntax.Comment:
		return p.Dim
	case syntax.Keyword:
		return p.Keyword
	case syntax.Literal:
		return p.Literal
	case syntax.Name:
		return p.Name
	default:
		return plain
	}
}
