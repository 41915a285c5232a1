package settingsfile_test

import (
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skerry/agents/internal/settingsfile"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "500")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

const (
	command = `'/my home/it'\''s/skerry-hook' --agent x 2>/dev/null || true`
	theirs  = `{"hooks": [{"type": "command", "command": "theirs"}]}`
)

var hooks = []settingsfile.Hook{
	{Event: "Stop", Type: "command", Command: command, Timeout: 5},
	{Event: "PreToolUse", Type: "command", Command: command, Timeout: 5},
}

type failer interface{ Fatalf(string, ...any) }

func edit(t failer, text string, change func(*settingsfile.Document) error) string {
	data, err := settingsfile.Edit("f.json", []byte(text), change)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return string(data)
}

func install(d *settingsfile.Document) error { return d.Install(hooks) }

func uninstall(how settingsfile.Removal) func(*settingsfile.Document) error {
	return func(d *settingsfile.Document) error { return d.Uninstall(how, nil) }
}

func parse(t failer, text string) *settingsfile.Document {
	d, err := settingsfile.Parse("f.json", []byte(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return d
}

func TestNewTextFollowsTheFilesLayout(t *testing.T) {
	one := func(d *settingsfile.Document) error {
		return d.Install([]settingsfile.Hook{{Event: "E", Type: "t", Command: "c", Timeout: 1}})
	}
	for before, want := range map[string]string{
		`{"a":1}`: `{"a":1,"hooks":{"E":[{"hooks":[{"type":"t","command":"c","timeout":1}]}]}}`,
		"\ufeff{\r\n\t\"a\": 1 // why\r\n}\r\n": "\ufeff" + strings.ReplaceAll(`{
	"a": 1, // why
	"hooks": {
		"E": [
			{
				"hooks": [
					{
						"type": "t",
						"command": "c",
						"timeout": 1
					}
				]
			}
		]
	}
}
`, "\n", "\r\n"),
	} {
		if got := edit(t, before, one); got != want {
			t.Errorf("%q became\n%s", before, got)
		}
	}
}

func TestFilesWithNoSettingsYetWork(t *testing.T) {
	for _, before := range []string{
		"", " \n", "\ufeff", "{}", "{\n}\n", "// only this\n", "{ /* mine */ }", `{"hooks": null}`,
	} {
		after := edit(t, before, install)
		_, installed := parse(t, after).Position("Stop", false)
		if !installed || strings.Count(after, "/*") != strings.Count(before, "/*") {
			t.Errorf("%q became\n%s", before, after)
		}
	}
}

func TestAFileThatCannotBeEditedIsNamedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": 1\n\"b\": 2}":              "f.json, line 3",
		"{\n\"a\": ":                          "f.json, line 2",
		"\n[]":                                "line 2: the top level is not an object",
		"{\n\"hooks\": []}":                   `line 2: "hooks"`,
		"{\"hooks\": {\n\n\"Stop\": \"x\" }}": `line 3: "Stop"`,
		"\xff\xfe{\x00}\x00":                  "UTF-16",
		strings.Repeat("[", 1<<20):            "nested",
	} {
		if _, err := settingsfile.Edit("f.json", []byte(text), install); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: %v", text, err)
		}
	}
}

func TestOnlyTheHookItselfCountsAsOurs(t *testing.T) {
	for command, ours := range map[string]bool{
		"skerry-hook --agent codex":                          true,
		"/old/bin/skerry-hook --agent codex":                 true,
		"my-filter | /old/bin/skerry-hook --agent codex":     false,
		"/old/bin/skerry-hook --agent codex; say done":       false,
		"'/mine' '/x/skerry-hook' --agent codex":             false,
		"/usr/bin/not-skerry-hook --agent codex":             false,
		"/home/me/skerry-hook-logger --agent codex --silent": false,
	} {
		quoted, _ := json.Marshal(command)
		d := parse(t, `{"hooks":{"Stop":[{"hooks":[{"command":`+string(quoted)+`}]}]}}`)
		if _, got := d.Position("Stop", false); got != ours {
			t.Errorf("%s: %v", command, got)
		}
	}
}

func TestKeepingPositions(t *testing.T) {
	ours := `{"type": "command", "command": "/old/skerry-hook --agent x"}`
	before := `{"hooks": {"Stop": [{"hooks": [` + ours + `]}, ` + theirs + `]}}`
	removed := edit(t, before, uninstall(settingsfile.KeepPositions))
	if removed != `{"hooks": {"Stop": [{"hooks": []}, `+theirs+`]}}` {
		t.Errorf("removing gave %s", removed)
	}
	for _, text := range []string{before, removed} {
		again := edit(t, text, install)
		at, _ := parse(t, again).Position("Stop", false)
		if at != (settingsfile.Position{}) || strings.Contains(again, "/old/") {
			t.Errorf("installing gave %s", again)
		}
	}
	shared := `{"hooks": {"Stop": [{"hooks": [` + ours + `, {"command": "theirs"}]}]}}`
	if _, err := settingsfile.Edit("f.json", []byte(shared), uninstall(settingsfile.KeepPositions)); err == nil {
		t.Error("a hook of the user's was moved")
	}
}

// settings generates a file in a random layout, with a unique comment in some of the gaps.
func settings(t *rapid.T) (text string, comments []string) {
	gap := func() string {
		comment := "c" + strings.Repeat("!", len(comments)) + "."
		space := rapid.SampledFrom([]string{"", "", " ", "\n", "\n  ", "\n\t", "//", "/*"}).Draw(t, "gap")
		switch space {
		case "//":
			comments = append(comments, comment)
			return " // " + comment + "\n"
		case "/*":
			comments = append(comments, comment)
			return "/* " + comment + " */"
		default:
			return space
		}
	}
	list := func(open, end string, least int, items ...func() string) string {
		var parts []string
		shuffled := rapid.Permutation(items).Draw(t, "order")
		count := rapid.IntRange(least, len(items)).Draw(t, "count")
		for _, item := range shuffled[:count] {
			parts = append(parts, gap()+item()+gap())
		}
		if len(parts) > 0 && rapid.Bool().Draw(t, "trailing comma") {
			parts = append(parts, "")
		}
		return open + strings.Join(parts, ",") + gap() + end
	}
	fixed := func(text string) func() string { return func() string { return text } }
	event := func(name string) func() string {
		return func() string { return `"` + name + `":` + list("[", "]", 1, fixed(theirs), fixed(theirs)) }
	}
	text = gap() + list("{", "}", 0, fixed(`"statusLine": {"command": "mine"}`), fixed(`"n": 1.50`), func() string {
		return `"hooks":` + gap() + list("{", "}", 1, event("Stop"), event("Other"))
	}) + gap()
	if rapid.Bool().Draw(t, "crlf") {
		text = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text, comments
}

func isSubsequence(short, long string) bool {
	for i := range len(long) {
		if short != "" && short[0] == long[i] {
			short = short[1:]
		}
	}
	return short == ""
}

func TestInstallingOnlyAddsAndUninstallingUndoesIt(t *testing.T) {
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), "") }
	rapid.Check(t, func(t *rapid.T) {
		before, comments := settings(t)
		after := edit(t, before, install)
		if !isSubsequence(squeezed(before), after) || strings.Count(after, "skerry-hook") != len(hooks) {
			t.Fatalf("installing made\n%s\ninto\n%s", before, after)
		}
		if edit(t, after, install) != after {
			t.Fatalf("installing twice changed\n%s", after)
		}
		undone := edit(t, after, uninstall(settingsfile.Removal(rapid.Bool().Draw(t, "keep positions"))))
		if !reflect.DeepEqual(parse(t, undone).Fields(), parse(t, before).Fields()) {
			t.Fatalf("uninstalling made\n%s\ninto\n%s", before, undone)
		}
		for _, comment := range comments {
			if !strings.Contains(undone, comment) {
				t.Fatalf("%s is gone from\n%s", comment, undone)
			}
		}
		if parse(t, before).FirstNonstandardLine() == 0 &&
			parse(t, after).FirstNonstandardLine()+parse(t, undone).FirstNonstandardLine() > 0 {
			t.Fatalf("plain JSON became\n%s\nand\n%s", after, undone)
		}
	})
}

func TestTheWorkOfAnEditGrowsOnlyAsTheFileDoes(t *testing.T) {
	patch := settingsfile.Hooks("f.json", []settingsfile.Hook{{Event: "Stop", Type: "command", Command: "skerry-hook"}})
	allocated := func(keys int) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if _, err := patch.Apply([]byte("{" + strings.Repeat(`"key": 1, `, keys) + "}")); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if small, large := allocated(200), allocated(2000); large > 30*small {
		t.Errorf("ten times the keys take %d times the memory", large/small)
	}
}
