package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skerry/core"
)

func TestAProjectsSettingsAreEditedInPlace(t *testing.T) {
	home := t.TempDir()
	path := filepath.Join(home, "config.toml")
	const written = "\ufefftheme = \"dark\"\r\n\r\n[[projects]] # mine\r\nfolder = \"~/api\"\r\n" +
		"run = \"old\" # the server\r\nbase = \"dev\"\r\n\r\n[[rules]]\r\neffect = \"deny\"\r\ncommand = \"rm\"\r\n"
	const command = "printf '%s\\n' \"a\"\n[[rules]] # b"
	if err := os.WriteFile(path, []byte(written), 0o600); err != nil {
		t.Fatal(err)
	}
	for folder, changes := range map[string]core.ProjectSettings{
		"api": {core.RunProject: "new", core.BaseBranch: "", core.CheckCommand: command},
		"web": {core.SetupCommand: "npm ci"},
	} {
		if err := SetProject(path, home, filepath.Join(home, folder), changes); err != nil {
			t.Fatal(err)
		}
	}
	if err := Set(path, "sounds", "all"); err != nil {
		t.Fatal(err)
	}
	loaded, err := Load(path)
	api := loaded.Projects["~/api"]
	if err != nil || len(api) != 2 || api[core.CheckCommand] != command || len(loaded.Projects) != 2 ||
		len(loaded.Rules) != 1 {
		t.Errorf("the file gives %+v, %v", loaded, err)
	}
	text, _ := os.ReadFile(path)
	hasComments := strings.Contains(string(text), "# mine") && strings.Contains(string(text), "run = \"new\" # the server")
	if !hasComments || strings.Count(string(text), "\n") != strings.Count(string(text), "\r\n") {
		t.Errorf("the file is %q", text)
	}
}

func TestAMistakeInAProjectIsNamedWithItsLine(t *testing.T) {
	for text, says := range map[string]string{
		"\n[[projects]]\nfolder = '/a'\nsetpu = 'x'":               `line 2: "setpu" is not a setting`,
		"[[projects]]\nsetup = 'x'":                                "full path",
		"[[projects]]\nfolder = '/a'\n[[projects]]\nfolder = '/a'": "line 3: The project /a is listed twice",
	} {
		if _, err := parse("config.toml", []byte(text)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q gives %v", text, err)
		}
	}
}
