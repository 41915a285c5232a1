package focus

import (
	"fmt"
	"path"
	"strings"

	"skerry/platform/process"
)

// The scripts take a terminal's device and its folder as arguments, so those stay text.
const (
	terminalScript = `on run {device, place}
tell application id "com.apple.Terminal"
	repeat with w in windows
		repeat with t in tabs of w
			if tty of t is device then
				set selected of t to true
				set miniaturized of w to false
				set index of w to 1
			end if
		end repeat
	end repeat
	activate
end tell
end run`
	iTermScript = `on run {device, place}
tell application id "com.googlecode.iterm2"
	activate
	repeat with w in windows
		repeat with t in tabs of w
			repeat with s in sessions of t
				if tty of s is device then
					select s
					select t
					select w
					return
				end if
			end repeat
		end repeat
	end repeat
end tell
end run`
	// Ghostty 1.3 knows a terminal's folder but not its device.
	ghosttyScript = `on run {device, place}
tell application id "com.mitchellh.ghostty"
	activate
	try
		focus (first terminal whose tty is device)
	on error
		focus (first terminal whose working directory is place)
	end try
end tell
end run`
)

// A MacApp is the one that shows a terminal.
type MacApp struct {
	PID    int
	Bundle string
	// Script selects the terminal. It is empty for an app that takes none.
	Script []string
	// Editor says that the app has a window for each folder.
	Editor bool
}

// MacAppOf finds it among a process and its ancestors.
func MacAppOf(lineage []process.Info, folder string) (app MacApp) {
	if len(lineage) == 0 {
		return app
	}
	scripted := func(script string) []string {
		return []string{"-e", script, "--", fmt.Sprintf("/dev/ttys%03d", lineage[0].Terminal&0xFFFFFF), folder}
	}
	for _, p := range lineage {
		if strings.HasPrefix(p.Program, "iTermServer") { // it outlives iTerm2, and is not in its bundle
			app.Script = scripted(iTermScript)
		}
		// The outermost counts: an agent may run from inside Python.app or Xcode.app.
		if bundle, _, inApp := strings.Cut(strings.Join(p.Args[:min(len(p.Args), 1)], ""), ".app/"); inApp {
			app.PID = p.PID
			app.Bundle = bundle + ".app"
		}
	}
	name := strings.TrimSuffix(path.Base(app.Bundle), ".app")
	if script := map[string]string{"Terminal": terminalScript, "iTerm": iTermScript, "Ghostty": ghosttyScript}[name]; script != "" {
		app.Script = scripted(script)
	}
	app.Editor = strings.HasPrefix(name, "Visual Studio Code") || name == "VSCodium" || name == "Cursor" ||
		name == "Windsurf"
	return app
}
