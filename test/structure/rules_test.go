package structure

import (
	"fmt"
	"go/ast"
	"strings"
	"testing"

	"skerry/agents"
	"skerry/core"
)

func TestProgramsAreStartedInTheOneWayThatIsSafeOnWindows(t *testing.T) {
	eachSource(func(path string, file *ast.File) {
		if within(path, "platform/process", "assets/pack", "assets/typecheck") || strings.HasSuffix(path, "_unix.go") {
			return
		}
		ast.Inspect(file, func(node ast.Node) bool {
			call, _ := node.(*ast.SelectorExpr)
			if call != nil && fmt.Sprint(call.X) == "exec" && strings.HasPrefix(call.Sel.Name, "Command") {
				t.Errorf("%s does not use process.Command", path)
			}
			return true
		})
	})
}

func TestOnlyAdaptersNameAgents(t *testing.T) {
	eachSource(func(path string, file *ast.File) {
		eachString(file, func(text string) {
			for _, agent := range (agents.All{}).Connectors() {
				if text == agent.Identity().Name && !within(path, "agents") {
					t.Errorf("%s names %s", path, text)
				}
			}
		})
	})
}

// A call that is not declared cannot be decoded, so it would work in the window and fail on the command line.
func TestEveryActionAndQueryIsDeclaredOnce(t *testing.T) {
	declared := map[string]int{}
	for _, action := range core.Actions() {
		declared[fmt.Sprintf("%T", action)]++
	}
	for _, query := range core.Queries() {
		declared[fmt.Sprintf("%T", query)]++
	}
	found := 0
	eachSource(func(path string, file *ast.File) {
		for _, declaration := range file.Decls {
			method, _ := declaration.(*ast.FuncDecl)
			if method == nil || method.Name.Name != "ActionName" && method.Name.Name != "QueryName" {
				continue
			}
			found++
			name := fmt.Sprintf("core.%s", method.Recv.List[0].Type)
			if declared[name] != 1 {
				t.Errorf("%s of %s is passed to declare %d times", name, path, declared[name])
			}
		}
	})
	if found != len(declared) {
		t.Errorf("the source has %d calls, and %d are declared", found, len(declared))
	}
}
