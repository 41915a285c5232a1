package focus

import (
	"fmt"
	"path"
	"strings"

	"skerry/platform/process"
)

// The scripts take a terminal's device and folder as arguments, so that neither can be read as AppleScript.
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

// A MacApp is the macOS app that shows a terminal.
type MacApp struct {
	PID    int
	Bundle string
	// Script is the arguments for osascript that select the terminal. It is empty for an app that cannot be scripted.
	Script []string
	// Editor says that the app has a window for each folder.
	Editor bool
}

// MacAppOf finds the app that shows a process's terminal, among that process and its ancestors.
func MacAppOf(lineage []process.Info, folder string) MacApp {
	var app MacApp
	if len(lineage) == 0 {
		return app
	}
	script := ""
	for _, p := range lineage {
		if strings.HasPrefix(p.Program, "iTermServer") { // this server outlives iTerm2, and is not in its bundle
			script = iTermScript
		}
		if len(p.Args) == 0 {
			continue
		}
		// The outermost app counts, because an agent may run from inside Python.app or Xcode.app.
		if bundle, _, inApp := strings.Cut(p.Args[0], ".app/"); inApp {
			app.PID = p.PID
			app.Bundle = bundle + ".app"
		}
	}
	name := strings.TrimSuffix(path.Base(app.Bundle), ".app")
	switch name {
	case "Terminal":
		script = terminalScript
	case "iTerm":
		script = iTermScript
	case "Ghostty":
		script = ghosttyScript
	case "VSCodium", "Cursor", "Windsurf":
		app.Editor = true
	default:
		app.Editor = strings.HasPrefix(name, "Visual Studio Code")
	}
	if script != "" {
		device := fmt.Sprintf("/dev/ttys%03d", lineage[0].Terminal&0xFFFFFF)
		app.Script = []string{"-e", script, "--", device, folder}
	}
	return app
}
