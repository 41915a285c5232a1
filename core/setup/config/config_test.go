package config_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"skerry/core"
	"skerry/core/setup/config"
)

func saved(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "config.toml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAFileAsPeopleSaveItLoads(t *testing.T) {
	want := core.DefaultSettings()
	want.WaitSeconds = 5
	want.IslandPosition = 1
	for _, content := range []string{
		"wait_seconds=5\nisland_position=1",
		"\ufeff# mine\r\nwait_seconds = 5 # short\r\n\r\nisland_position = 1.0\r\n",
	} {
		if got, err := config.Load(saved(t, content)); err != nil || !reflect.DeepEqual(got.Settings, want) {
			t.Errorf("%q: %+v, %v", content, got, err)
		}
	}
	for _, path := range []string{saved(t, ""), filepath.Join(t.TempDir(), "missing")} {
		if got, err := config.Load(path); err != nil || !reflect.DeepEqual(got.Settings, core.DefaultSettings()) {
			t.Errorf("%s: %+v, %v", path, got, err)
		}
	}
}

func TestABrokenFileIsReportedByLineAndNeverOverwritten(t *testing.T) {
	for content, want := range map[string]string{
		"theme = \"dark\"\nisland = ":          "line 2",
		"\n\nwait_secs = 5":                    "line 3: there is no setting called wait_secs",
		"\ufeff# a\nwait_seconds = 0":          "line 2: wait_seconds must be a number from 1 to 3600",
		"wait_seconds = 1.5":                   "line 1: wait_seconds must be",
		"\n[programs]\ncodex = 3":              "line 3: programs.codex must be text",
		"theme = \"dark\"\ntheme = \"light\"":  "line 2",
		"\xff\xfet\x00h\x00e\x00m\x00e\x00":    "UTF-16",
		"notifications = \"yes\"\n# the end\n": "line 1: notifications must be true or false",
	} {
		path := saved(t, content)
		if _, err := config.Load(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", content, err)
		}
		err := config.Set(path, "theme", "light")
		if after, _ := os.ReadFile(path); err == nil || string(after) != content {
			t.Errorf("%q became %q", content, after)
		}
	}
}

func TestSettingChangesOneLine(t *testing.T) {
	for _, c := range []struct{ before, key, value, after string }{
		{"", "theme", "dark", "theme = \"dark\"\n"},
		{"# mine\n  theme='light'  # why\n", "theme", "dark", "# mine\n  theme = \"dark\"  # why\n"},
		{
			"\ufeffisland = 'hidden' # a\r\n\r\n[programs]\r\n", "wait_seconds", "9",
			"\ufeffisland = 'hidden' # a\r\nwait_seconds = 9\r\n\r\n[programs]\r\n",
		},
		{"[programs]\ncodex = 'a'", "notifications", "false", "notifications = false\n[programs]\ncodex = 'a'"},
		{"[programs]\ncodex = 'a'", "programs.codex", "b\"\n", "[programs]\ncodex = \"b\\\"\\n\""},
		{"[programs] # mine\n", "programs.codex", "b", "[programs] # mine\ncodex = \"b\"\n"},
		{"theme = 'dark'", "programs.codex", "b", "theme = 'dark'\nprograms.codex = \"b\"\n"},
	} {
		path := saved(t, c.before)
		err := config.Set(path, c.key, c.value)
		if after, _ := os.ReadFile(path); err != nil || string(after) != c.after {
			t.Errorf("%q became %q, %v", c.before, after, err)
		}
	}
}

func TestABadValueIsRefused(t *testing.T) {
	for _, pair := range [][2]string{
		{"theme", "pink"},
		{"wait_seconds", "soon"},
		{"wait_seconds", "5\ntheme='dark'"},
		{"island_position", "nan"},
		{"notifications", ""},
		{"nothing", "1"},
		{"programs.a b", "x"},
	} {
		path := saved(t, "")
		err := config.Set(path, pair[0], pair[1])
		if after, _ := os.ReadFile(path); err == nil || len(after) > 0 {
			t.Errorf("%q was written: %q", pair, after)
		}
	}
}
