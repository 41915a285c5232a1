package settingsfile_test

import (
	"bytes"
	"reflect"
	"testing"

	"skerry/agents/internal/settingsfile"
	"skerry/platform/files"
)

func FuzzAgentSettings(f *testing.F) {
	for _, seed := range []string{
		"",
		"{}",
		"\ufeff{\r\n\t// mine\r\n\t\"model\": \"a\", /* b */\r\n}\r\n",
		`{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "theirs"}]}], "x": []}, "env": {}}`,
	} {
		f.Add([]byte(seed))
	}
	const command = "'/a/skerry-hook' --agent claude-code 2>/dev/null || true"
	patch := settingsfile.Hooks("f.json", []settingsfile.Hook{{Event: "Stop", Type: "command", Command: command}})
	withoutHooks := func(t *testing.T, data []byte) map[string]any {
		d, err := settingsfile.Parse("f.json", data)
		if err != nil {
			t.Fatalf("%q: %v", data, err)
		}
		settings := d.Fields()
		delete(settings, "hooks")
		return settings
	}
	f.Fuzz(func(t *testing.T, before []byte) {
		connected, err := patch.Apply(before)
		if err != nil || bytes.Contains(before, []byte("skerry-hook")) {
			return
		}
		twice, err := patch.Apply(connected)
		if err != nil || !bytes.Equal(twice, connected) {
			t.Fatalf("%q became %q: %v", connected, twice, err)
		}
		after, err := patch.Revert(connected)
		mark, _ := files.CutBOM(before)
		keepsTheirs := bytes.Count(after, []byte("theirs")) == bytes.Count(before, []byte("theirs"))
		if err != nil || bytes.Contains(after, []byte("skerry-hook")) || !bytes.HasPrefix(after, mark) || !keepsTheirs {
			t.Fatalf("it leaves %q: %v", after, err)
		}
		want := withoutHooks(t, before)
		if len(want) == 0 {
			return
		}
		if !reflect.DeepEqual(withoutHooks(t, connected), want) || !reflect.DeepEqual(withoutHooks(t, after), want) {
			t.Fatalf("it became %q and %q", connected, after)
		}
	})
}
