package structure

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var (
	placeholder = regexp.MustCompile(`\{\{\.(\w+)\}\}`)
	anyKey      = regexp.MustCompile("[\"`](\\w+\\.[\\w.-]*)[\"$]") // any string in a script that looks like a key
	askedKey    = regexp.MustCompile(`\bt\("([^"]+)"`)              // a key that a script passes to t
	prose       = regexp.MustCompile(`\pL{2}`)
)

func english(t *testing.T) (catalogue map[string]any) {
	t.Helper()
	data, err := os.ReadFile("translations/en.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, &catalogue); err != nil {
		t.Fatal(err)
	}
	return catalogue
}

// literal returns the value of a string literal, or "" for any other expression.
func literal(expression ast.Expr) string {
	if basic, ok := expression.(*ast.BasicLit); ok {
		text, _ := strconv.Unquote(basic.Value)
		return text
	}
	return ""
}

// eachCall visits the calls to functions and methods with these names.
func eachCall(names []string, visit func(path string, args []ast.Expr)) {
	eachSource(func(path string, file *ast.File) {
		ast.Inspect(file, func(node ast.Node) bool {
			if call, ok := node.(*ast.CallExpr); ok {
				name := fmt.Sprint(call.Fun)
				if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
					name = selector.Sel.Name
				}
				if slices.Contains(names, name) {
					visit(path, call.Args)
				}
			}
			return true
		})
	})
}

// scripts returns all the source of the web app's scripts.
func scripts(t *testing.T) string {
	var source strings.Builder
	paths, _ := filepath.Glob("ui/web/app/*/*.ts*")
	for _, path := range append(paths, "ui/web/app/main.tsx") {
		script, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		source.Write(script)
	}
	return source.String()
}

// scriptKeys returns the keys that a pattern's first group finds in the web app's scripts.
func scriptKeys(t *testing.T, pattern *regexp.Regexp) (keys []string) {
	for _, match := range pattern.FindAllStringSubmatch(scripts(t), -1) {
		keys = append(keys, match[1])
	}
	return keys
}

func TestEveryTextThatTheWebAppAsksForIsInTheCatalogue(t *testing.T) {
	catalogue := english(t)
	keys := scriptKeys(t, askedKey)
	if len(keys) == 0 {
		t.Fatal("the web app asks for no text")
	}
	for _, key := range keys {
		if catalogue[key] == nil {
			t.Errorf("the web app asks for %s", key)
		}
	}
}

func TestEveryTextAskedForIsInTheCatalogueWithItsPlaceholders(t *testing.T) {
	catalogue := english(t)
	eachCall([]string{"T", "t", "NewMessage", "say"}, func(path string, args []ast.Expr) {
		key := literal(args[0])
		text, known := catalogue[key]
		if key != "" && !known {
			t.Errorf("%s asks for %s", path, key)
		}
		for _, match := range placeholder.FindAllStringSubmatch(fmt.Sprint(text), -1) {
			if !slices.ContainsFunc(args[1:], func(arg ast.Expr) bool { return literal(arg) == match[1] }) {
				t.Errorf("%s gives %s no %s", path, key, match[1])
			}
		}
	})
}

func TestNothingInTheCatalogueIsUnused(t *testing.T) {
	used := map[string]bool{}
	eachSource(func(_ string, file *ast.File) { eachString(file, func(text string) { used[text] = true }) })
	for _, key := range scriptKeys(t, anyKey) {
		used[key] = true
	}
	for key := range english(t) {
		family, _, _ := strings.Cut(key, ".")
		usedAsFamily := used[family+"."] // the code appends the rest of the key
		usedWithSuffix := used[strings.TrimSuffix(key, ".text")]
		if !used[key] && !usedAsFamily && !usedWithSuffix {
			t.Errorf("nothing asks for %s", key)
		}
	}
}

func TestViewsHaveNoWordsOfTheirOwn(t *testing.T) {
	showText := []string{"NewText", "NewButton", "NewIconButton", "Paragraph", "Tag", "NewMenuItem", "Fprintln"}
	eachCall(showText, func(path string, args []ast.Expr) {
		for _, arg := range args {
			if text := literal(arg); prose.MatchString(text) && text != "skerry:" {
				t.Errorf("%s shows %q without translating it", path, text)
			}
		}
	})
}
