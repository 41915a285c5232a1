// Package structure tests the shape of the source tree: which way imports run, how statements are written,
// and that every text is in the catalogue.
package structure

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var (
	positions = token.NewFileSet()
	// sources has every Go file of the project, for every system, by its path from the project's root.
	sources = map[string]*ast.File{}
)

func TestMain(m *testing.M) {
	if err := os.Chdir("../.."); err != nil {
		log.Fatal(err)
	}
	if err := filepath.WalkDir(".", parseSource); err != nil {
		log.Fatal(err)
	}
	if sources["main.go"] == nil {
		log.Fatal("the project's source was not found")
	}
	m.Run()
}

func parseSource(path string, entry fs.DirEntry, err error) error {
	if err != nil {
		return err
	}
	if entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), ".") {
		return filepath.SkipDir
	}
	if filepath.Ext(path) == ".go" {
		sources[filepath.ToSlash(path)], err = parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
	}
	return err
}

// eachSource visits the source that ships, without the tests and what only they use.
func eachSource(visit func(path string, file *ast.File)) {
	for path, file := range sources {
		if !within(path, "test") && !strings.HasSuffix(path, "_test.go") {
			visit(path, file)
		}
	}
}

// within reports whether path is one of the folders, or is inside one.
func within(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		return path == folder || strings.HasPrefix(path, folder+"/")
	})
}

func eachString(node ast.Node, visit func(string)) {
	ast.Inspect(node, func(node ast.Node) bool {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			text, _ := strconv.Unquote(literal.Value)
			visit(text)
		}
		return true
	})
}
