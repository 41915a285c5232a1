package structure

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"testing"
)

// packedHabit says what is wrong with a node that does several things at once. No stock linter finds these.
func packedHabit(node ast.Node) string {
	var header ast.Stmt
	switch n := node.(type) {
	case *ast.IfStmt:
		header = n.Init
	case *ast.SwitchStmt:
		header = n.Init
	case *ast.TypeSwitchStmt:
		header = n.Init
	case *ast.AssignStmt:
		if len(n.Rhs) >= 3 {
			return "assign these values in separate statements"
		}
	case *ast.IndexExpr:
		if isMapOfBool(n.X) {
			return "use an if statement in place of this map"
		}
	}
	if header == nil {
		return ""
	}
	if assignment, ok := header.(*ast.AssignStmt); ok && assignment.Tok == token.DEFINE {
		return ""
	}
	return "move the statement out of this header, which may only declare variables"
}

func isMapOfBool(expression ast.Expr) bool {
	literal, ok := ast.Unparen(expression).(*ast.CompositeLit)
	if !ok {
		return false
	}
	mapType, ok := literal.Type.(*ast.MapType)
	return ok && fmt.Sprint(mapType.Key) == "bool"
}

func TestOneStatementDoesOneThing(t *testing.T) {
	for _, file := range sources {
		for node := range ast.Preorder(file) {
			if advice := packedHabit(node); advice != "" {
				t.Errorf("%s: %s", positions.Position(node.Pos()), advice)
			}
		}
	}
}

func TestPackedStatementsAreToldFromPlainOnes(t *testing.T) {
	for statement, packed := range map[string]bool{
		"if err := f(); err != nil {}":     false,
		"a, b = b, a":                      false,
		"a, b, c := f()":                   false,
		"_ = map[string]int{}[a]":          false,
		"if a = f(); a {}":                 true,
		"if a {} else if f(); b {}":        true,
		"switch a++; a {}":                 true,
		"switch f(); a.(type) {}":          true,
		"a, b, c = 1, 2, 3":                true,
		"_ = map[bool]int{true: 1}[a > b]": true,
	} {
		function, err := parser.ParseExpr("func() {" + statement + "}")
		if err != nil {
			t.Fatal(err)
		}
		found := false
		for node := range ast.Preorder(function) {
			found = found || packedHabit(node) != ""
		}
		if found != packed {
			t.Errorf("%s counts as packed: %v", statement, found)
		}
	}
}
