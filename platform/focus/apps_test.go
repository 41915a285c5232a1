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
	for program, want := range map[string]string{
		"/System/Applications/Utilities/Terminal.app/Contents/MacOS/Terminal":                                 "com.apple.Terminal",
		"/Users/dev/Library/Application Support/iTerm2/iTermServer-3.5.14":                                    "com.googlecode.iterm2",
		"/Applications/Ghostty.app/Contents/MacOS/ghostty":                                                    "com.mitchellh.ghostty",
		"/Applications/Visual Studio Code.app/Contents/Frameworks/Code Helper.app/Contents/MacOS/Code Helper": "",
	} {
		app := focus.MacAppOf([]process.Info{
			{
				Terminal: 16<<24 | 7,
				Args:     []string{"/opt/Python.app/Contents/MacOS/Python"},
			},
			{Program: "login"},
			{Program: path.Base(program), Args: []string{program}},
		}, folder)
		if want == "" && (app.Script != nil || !app.Editor || app.Bundle != "/Applications/Visual Studio Code.app") {
			t.Errorf("%s is %+v", program, app)
		} else if want != "" && (app.Editor || len(app.Script) != 5 || !strings.Contains(app.Script[1], want) || app.Script[3] != "/dev/ttys007" || app.Script[4] != folder) {
			t.Errorf("%s is %+v", program, app)
		}
	}
}
