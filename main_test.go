package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"skerry/agents"
	"skerry/platform/lazy"
)

// eachSource visits the source that ships, for every system, without tests and what only tests use.
func eachSource(t *testing.T, visit func(path string, file *ast.File)) {
	t.Helper()
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		path = filepath.ToSlash(path)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (within(path, "test/agenttest", "test/story") || len(path) > 1 && path[0] == '.'):
			return filepath.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err == nil {
			visit(path, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func within(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") })
}

func TestImportsPointOneWay(t *testing.T) {
	rules := []struct {
		why          string
		from, except []string
		banned       []string
	}{
		{"the core runs without windows, and knows no agent", []string{"core"}, nil, []string{"skerry/ui", "skerry/agents", "fyne.io"}},
		{"an adapter only translates", []string{"agents"}, nil, []string{"skerry/ui", "fyne.io", "skerry/core/hub", "skerry/core/store"}},
		{"the platform knows nothing of Skerry's ideas", []string{"platform"}, nil, []string{"skerry/core", "skerry/agents", "skerry/ui"}},
		{"screens ask for abilities, not for adapters", []string{"ui"}, nil, []string{"skerry/agents"}},
		{"a view must also work over a connection", []string{"ui"}, []string{"ui/cli", "ui/cli/skerry-deploy"}, []string{"skerry/core/"}},
		{"the command line is in the build without windows", []string{"ui/cli", "ui/present", "ui/present"}, nil, []string{"fyne.io"}},
		{
			"the hook must start quickly",
			[]string{"agents/hook", "agents/hook/skerry-hook", "core/adapter/hookwire", "platform/handover", "platform/ipc", "platform/paths"},
			[]string{"platform/ipc/listener"},
			[]string{"net", "fmt", "encoding/json", "skerry/translations", "github.com"},
		},
	}
	eachSource(t, func(path string, file *ast.File) {
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			for _, rule := range rules {
				banned := slices.ContainsFunc(rule.banned, func(prefix string) bool { return strings.HasPrefix(imported, prefix) })
				if banned && within(path, rule.from...) && !within(path, rule.except...) {
					t.Errorf("%s imports %s, but %s", path, imported, rule.why)
				}
			}
		}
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

func TestProgramsAreStartedInTheOneWayThatIsSafeOnWindows(t *testing.T) {
	eachSource(t, func(path string, file *ast.File) {
		ast.Inspect(file, func(node ast.Node) bool {
			call, _ := node.(*ast.SelectorExpr)
			if call != nil && fmt.Sprint(call.X) == "exec" && strings.HasPrefix(call.Sel.Name, "Command") && !within(path, "platform/process", "assets/pack", "assets/typecheck") && !strings.HasSuffix(path, "_unix.go") {
				t.Errorf("%s does not use process.Command", path)
			}
			return true
		})
	})
}

// Each of these once made every command start later, or the program half as large again.
func TestTheMainProgramLinksNothingThatIsHeavyAndRarelyUsed(t *testing.T) {
	linked, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil || !strings.Contains(string(linked), "skerry/ui/cli") {
		t.Fatal(err)
	}
	for _, heavy := range []string{"github.com/aws/", "github.com/alecthomas/chroma/v2/lexers", "google.golang.org/grpc"} {
		if strings.Contains(string(linked), heavy) {
			t.Errorf("it links %s", heavy)
		}
	}
}

func TestOnlyAdaptersNameAgents(t *testing.T) {
	eachSource(t, func(path string, file *ast.File) {
		eachString(file, func(text string) {
			for _, agent := range (agents.All{}).Connectors() {
				if text == agent.Identity().Name && !within(path, "agents") {
					t.Errorf("%s names %s", path, text)
				}
			}
		})
	})
}

func TestEveryPatternCompiles(t *testing.T) {
	if count, err := lazy.Check(); count == 0 || err != nil {
		t.Errorf("of %d patterns: %v", count, err)
	}
}
