package manual_test

import (
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"skerry/core"
	"skerry/core/setup/config"
	"skerry/test/agenttest"
	"skerry/test/manual"
)

func TestTheManualHasEverySetting(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("the manual gives the default shortcuts of the other systems")
	}
	meanings := commentsBySubject(t, filepath.Join(agenttest.Root(), "core/setup/config/keys.go"))
	rows := [][]string{{"Setting", "Default", "Meaning"}}
	for _, name := range config.Names() {
		meaning, found := meanings[name]
		if !found {
			t.Errorf("%s needs a comment for users that begins with its name", name)
			continue
		}
		rows = append(rows, []string{"`" + name + "`", defaultOf(name), asCell(meaning) + rangeOf(t, name)})
	}
	manual.Check(t, "settings.md", manual.Table(rows))
}

// commentsBySubject returns the rest of each comment in a file, by the comment's first word.
func commentsBySubject(t *testing.T, path string) map[string]string {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
	agenttest.Must(t, err)
	comments := map[string]string{}
	for _, comment := range file.Comments {
		words := strings.Fields(comment.Text())
		if _, taken := comments[words[0]]; !taken {
			comments[words[0]] = strings.Join(words[1:], " ")
		}
	}
	return comments
}

// asCell turns what follows a setting's name in its comment into the text of a cell.
func asCell(meaning string) string {
	meaning = strings.TrimPrefix(meaning, "is ")
	return strings.ToUpper(meaning[:1]) + meaning[1:]
}

func defaultOf(name string) string {
	value, err := config.Get(core.DefaultSettings(), name)
	if err != nil { // the name stands for a setting of each agent or provider
		return ""
	}
	return fmt.Sprintf("`%#v`", value)
}

// rangeOf returns a sentence on the numbers or choices that a setting takes, from the error for a wrong value.
func rangeOf(t *testing.T, name string) string {
	path := filepath.Join(t.TempDir(), "config.toml")
	agenttest.Must(t, os.WriteFile(path, nil, 0o600))
	refusal := fmt.Sprint(config.Set(path, name, "-1"))
	if _, numbers, found := strings.Cut(refusal, "must be a number "); found {
		return " It can be " + numbers + "."
	}
	if _, choices, found := strings.Cut(refusal, "must be one of "); found && name == "language" {
		return " The choices are " + strings.Join(strings.Fields(choices), ", ") + "."
	}
	return ""
}
