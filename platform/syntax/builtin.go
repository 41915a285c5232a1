package syntax

import (
	"go/token"
	"slices"
	"strings"

	"github.com/alecthomas/chroma/v2"
)

// Chroma has no lexer files for Go and Markdown. These two lexers tell apart only what Skerry gives a colour.

var goLexer = chroma.MustNewLexer(
	&chroma.Config{Name: "Go", Aliases: []string{"golang"}, Filenames: []string{"*.go"}},
	func() chroma.Rules {
		return chroma.Rules{"root": {
			{Pattern: `\s+`, Type: chroma.Text},
			{Pattern: `//.*|/\*[\s\S]*?\*/`, Type: chroma.Comment},
			{Pattern: `"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'|` + "`[^`]*`", Type: chroma.LiteralString},
			{Pattern: `\d(?:[\w.]|(?<=[eEpP])[-+])*`, Type: chroma.LiteralNumber},
			{Pattern: `\w+(?=(\()?)`, Type: chroma.EmitterFunc(goWord)},
			{Pattern: `.`, Type: chroma.Punctuation},
		}}
	})

var goTypesAndValues = strings.Fields(`any bool byte comparable complex64 complex128 error float32 float64 int int8
	int16 int32 int64 rune string uint uint8 uint16 uint32 uint64 uintptr true false iota nil`)

// goWord gives a word its type. The groups are the word, and the parenthesis that follows it if there is one.
func goWord(groups []string, _ *chroma.LexerState) chroma.Iterator {
	word := chroma.Token{Type: chroma.Name, Value: groups[0]}
	switch {
	case token.IsKeyword(word.Value):
		word.Type = chroma.Keyword
	case groups[1] != "":
		word.Type = chroma.NameFunction
	case slices.Contains(goTypesAndValues, word.Value):
		word.Type = chroma.KeywordType
	}
	return chroma.Literator(word)
}

var markdownLexer = chroma.MustNewLexer(
	&chroma.Config{Name: "Markdown", Aliases: []string{"md"}, Filenames: []string{"*.md", "*.mkd", "*.markdown"}},
	func() chroma.Rules {
		fence := chroma.UsingByGroup(2, 4, chroma.String, chroma.String, chroma.String, chroma.Text, chroma.String)
		return chroma.Rules{"root": {
			{Pattern: "^(```)(\\w*)(.*\\n)([\\s\\S]*?)(^```)", Type: fence},
			{Pattern: `^#{1,6} .*`, Type: chroma.GenericHeading},
			{Pattern: `^[ \t]*(?:[-*+>]|\d+\.) (?:\[[ xX]\])?`, Type: chroma.Keyword},
			{Pattern: `<!--[\s\S]*?-->`, Type: chroma.Comment},
			{Pattern: "`[^`\\n]+`", Type: chroma.LiteralString},
			{
				Pattern: `(\[)([^\]\n]+)(\]\()([^)\n]+)`,
				Type:    chroma.ByGroups(chroma.Text, chroma.NameTag, chroma.Text, chroma.NameAttribute),
			},
			{Pattern: `\\.|\w+|[\s\S]`, Type: chroma.Text},
		}}
	})
