package view

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"skerry/core"
)

var update = flag.Bool("update", false, "write the scripts' types")

const typesFile = "../app/link/types.ts"

// A typeWriter turns Go's types into TypeScript's, as package json encodes them.
type typeWriter struct{ declared map[string]string }

func (w typeWriter) typeOf(t reflect.Type) string {
	switch {
	case t == reflect.TypeFor[time.Time](), t == reflect.TypeFor[[]byte](), t.Kind() == reflect.String:
		return "string"
	case t.Kind() == reflect.Bool:
		return "boolean"
	case t.Kind() == reflect.Pointer:
		return w.typeOf(t.Elem())
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array:
		return w.typeOf(t.Elem()) + "[]"
	case t.Kind() == reflect.Map:
		return "Record<string, " + w.typeOf(t.Elem()) + ">"
	case t.Kind() == reflect.Struct:
		return w.declare(t)
	}
	return "number"
}

// declare gives a struct's name. Those of other packages begin with the package's, as in CoreScope.
func (w typeWriter) declare(t reflect.Type) string {
	name := t.Name()
	if from := path.Base(t.PkgPath()); from != "view" {
		name = strings.ToUpper(from[:1]) + from[1:] + name
	}
	if _, known := w.declared[name]; !known {
		w.declared[name] = "" // a type may hold itself
		w.declared[name] = w.fieldsOf(t)
	}
	return name
}

func (w typeWriter) fieldsOf(t reflect.Type) (fields string) {
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous && name == "" {
			fields += w.fieldsOf(field.Type)
			continue
		}
		if !field.IsExported() || name == "-" {
			continue
		}
		if name == "" {
			name = field.Name
		}
		if strings.HasPrefix(options, "omit") {
			name += "?"
		}
		fields += fmt.Sprintf("  %s: %s;\n", name, w.typeOf(field.Type))
	}
	return fields
}

// pageActions gives the actions that the page may send: those for devices, and those that its own client serves.
func pageActions() map[string]core.Action {
	actions := map[string]core.Action{"join": core.Join{}, "leave": core.Leave{}, "reconnect": core.Reconnect{}}
	for _, action := range core.Actions() {
		if core.DeviceAccessOf(action) != core.NoDevice {
			actions[action.ActionName()] = action
		}
	}
	return actions
}

func scriptTypes() string {
	w := typeWriter{declared: map[string]string{}}
	w.declare(reflect.TypeFor[Home]())
	w.declare(reflect.TypeFor[core.Alert]())
	table := New(nil).Table()
	for _, name := range slices.Sorted(maps.Keys(table)) {
		view := reflect.TypeOf(table[name])
		line := fmt.Sprintf("  %q: { takes: %s; gives: %s };\n", name, w.typeOf(view.In(1)), w.typeOf(view.Out(0)))
		w.declared["Views"] += line
	}
	actions := pageActions()
	for _, name := range slices.Sorted(maps.Keys(actions)) {
		line := fmt.Sprintf("  %q: %s;\n", name, w.typeOf(reflect.TypeOf(actions[name])))
		w.declared["Actions"] += line
	}
	text := "// \"make manual\" writes this file from the types of the Go packages view and core.\n"
	for _, name := range slices.Sorted(maps.Keys(w.declared)) {
		text += fmt.Sprintf("\nexport interface %s {\n%s}\n", name, w.declared[name])
	}
	return text
}

func TestTheScriptsHaveTheTypesOfTheViews(t *testing.T) {
	want := scriptTypes()
	if *update {
		if err := os.WriteFile(typesFile, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(typesFile); string(got) != want {
		t.Errorf("%s is out of date, so run \"make manual\" (%v)", typesFile, err)
	}
}
