// Typecheck type-checks Skerry's programs, without cgo, for each system that it is given, such as windows/amd64.
// It only reads source, so it takes seconds, whereas compiling everything that Skerry depends on takes minutes.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A listedPackage is a package as "go list -json" describes it.
type listedPackage struct {
	Dir, ImportPath string
	GoFiles         []string
	ImportMap       map[string]string
	Module          struct{ Main bool }
}

// An importer resolves the imports of one package to the packages that have been checked before it.
type importer struct {
	checked map[string]*types.Package
	renamed map[string]string
}

func (i importer) Import(path string) (*types.Package, error) {
	if full, isRenamed := i.renamed[path]; isRenamed {
		path = full
	}
	if i.checked[path] == nil {
		return nil, errors.New("it was not listed")
	}
	return i.checked[path], nil
}

func main() {
	for _, target := range os.Args[1:] {
		if err := checkAll(target); err != nil {
			fmt.Fprintf(os.Stderr, "For %s:\n%v\n", target, err)
			os.Exit(1)
		}
	}
}

func checkAll(target string) error {
	system, processor, _ := strings.Cut(target, "/")
	packages := []string{".", "./agents/hook/skerry-hook", "./agents/hook/skerry-mcp", "./platform/..."}
	list := exec.Command("go", append([]string{"list", "-deps", "-json"}, packages...)...)
	list.Env = append(os.Environ(), "GOOS="+system, "GOARCH="+processor, "CGO_ENABLED=0")
	list.Stderr = os.Stderr
	output, err := list.Output()
	if err != nil {
		return err
	}
	checked := map[string]*types.Package{"unsafe": types.Unsafe}
	positions := token.NewFileSet()
	// Each package is listed after those that it imports.
	decoder := json.NewDecoder(bytes.NewReader(output))
	for decoder.More() {
		var p listedPackage
		if err := decoder.Decode(&p); err != nil {
			return err
		}
		if p.ImportPath == "unsafe" {
			continue
		}
		config := types.Config{
			Importer:         importer{checked: checked, renamed: p.ImportMap},
			Sizes:            types.SizesFor("gc", processor),
			IgnoreFuncBodies: !p.Module.Main,
		}
		sources, err := parse(p, positions)
		if err != nil {
			return err
		}
		checked[p.ImportPath], err = config.Check(p.ImportPath, positions, sources, nil)
		if err != nil {
			return err
		}
	}
	return nil
}

func parse(p listedPackage, positions *token.FileSet) (sources []*ast.File, err error) {
	for _, name := range p.GoFiles {
		source, err := parser.ParseFile(positions, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		sources = append(sources, source)
	}
	return sources, nil
}
