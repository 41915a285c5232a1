package focus_test

import (
	"path"
	"strings"
	"testing"

	"skerry/platform/focus"
	"skerry/platform/process"
)

func TestTheMacAppThatShowsATerminalIsFoundAmongItsAncestors(t *testing.T) {
	const folder = `/work/" & (do shell script "x") & "`
	appOf := func(program string) focus.MacApp {
		return focus.MacAppOf([]process.Info{
			{Terminal: 16<<24 | 7, Args: []string{"/opt/Python.app/Contents/MacOS/Python"}},
			{Program: "login"},
			{Program: path.Base(program), Args: []string{program}},
		}, folder)
	}
	for program, id := range map[string]string{
		"/System/Applications/Utilities/Terminal.app/Contents/MacOS/Terminal": "com.apple.Terminal",
		"/Users/dev/Library/Application Support/iTerm2/iTermServer-3.5.14":    "com.googlecode.iterm2",
		"/Applications/Ghostty.app/Contents/MacOS/ghostty":                    "com.mitchellh.ghostty",
	} {
		app := appOf(program)
		if app.Editor || len(app.Script) != 5 {
			t.Fatalf("%s is %+v", program, app)
		}
		if !strings.Contains(app.Script[1], id) || app.Script[3] != "/dev/ttys007" || app.Script[4] != folder {
			t.Errorf("%s has the script %q", program, app.Script)
		}
	}
	const editor = "/Applications/Visual Studio Code.app"
	app := appOf(editor + "/Contents/Frameworks/Code Helper.app/Contents/MacOS/Code Helper")
	if app.Script != nil || !app.Editor || app.Bundle != editor {
		t.Errorf("the editor is %+v", app)
	}
}
