// Package syntax colours source code. It stands in for chroma's package lexers, which reads hundreds of files at every
// start of a program that imports it.
package syntax

import (
	"embed"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
)

//go:embed built
var built embed.FS

// likeHTML holds the languages that are HTML with code in it. Chroma has no lexer file for them.
var likeHTML = map[string]bool{"svelte": true, "erb": true, "rhtml": true, "phtml": true}

var registry = sync.OnceValue(func() *chroma.LexerRegistry {
	all := chroma.NewLexerRegistry()
	files, _ := fs.Glob(built, "built/*.xml") // the pattern is valid
	for _, file := range files {
		all.Register(chroma.MustNewXMLLexer(built, file)) // a test loads each
	}
	all.Register(goLexer)
	all.Register(markdownLexer)
	return all
})

// Named gives the lexer for a language's name or its files' extension, or nil.
func Named(name string) chroma.Lexer {
	if likeHTML[name] {
		name = "html"
	}
	return registry().Get(name)
}

// ForFile gives the lexer for a file, or nil.
func ForFile(path string) chroma.Lexer {
	if likeHTML[strings.TrimPrefix(filepath.Ext(path), ".")] {
		return Named("html")
	}
	return registry().Match(path)
}
