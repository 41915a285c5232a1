package aider

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/files"
	"skerry/platform/lazy"
	"skerry/platform/shell"
)

// Skerry comments out the user's notification settings with setAsidePrefix, and ends its own lines with ownLineSuffix.
const (
	setAsidePrefix = "# Skerry has set this aside: "
	ownLineSuffix  = " # Skerry"
)

var (
	notificationSetting = lazy.Regexp(`(?m)^notifications([-_]command)?\s*:`)
	ownLine             = lazy.Regexp(`(?m)^notifications(-command)?:.*` + ownLineSuffix + `\r?\n`)
)

// withoutHook removes Skerry's lines from the settings, and restores the user's.
func withoutHook(data []byte) []byte {
	if !bytes.Contains(data, []byte(ownLineSuffix)) {
		return data
	}
	mark, text := files.CutBOM(data)
	text = ownLine.ReplaceAll(text, nil)
	text = bytes.ReplaceAll(text, []byte(setAsidePrefix), nil)
	return slices.Concat(mark, text)
}

// notificationCommand returns a command that runs the hook and then, if the user had notifications on, the user's own
// command. The hook gets its input from echo, because it would otherwise read the terminal.
func notificationCommand(in adapter.Installation, agent string, settings map[string]any) string {
	dialect := shell.Dialect(in.Shell)
	hook := dialect.HookCommand(in.Hook, agent)
	command := `echo "{\"process\": $PPID}" | ` + hook
	separator := "; "
	bell := `printf '\a' >/dev/tty || true`
	if dialect == shell.Cmd { // cmd has no variable for its parent's process id
		command = "echo {} | " + strings.TrimSuffix(hook, " & exit 0")
		separator = " & "
		bell = "rundll32 user32.dll,MessageBeep"
	}
	notifications := strings.ToLower(fmt.Sprint(settings["notifications"]))
	if !slices.Contains([]string{"true", "yes", "on", "1"}, notifications) {
		return command
	}
	// Aider rings its bell only when it has no command, so the command has to ring instead.
	usersCommand, _ := cmp.Or(settings["notifications-command"], settings["notifications_command"]).(string)
	return command + separator + cmp.Or(usersCommand, bell)
}

// withHook makes the hook Aider's notification command. It edits the YAML as text, and then checks the result.
func withHook(in adapter.Installation, agent string, data []byte) ([]byte, error) {
	mark, text := files.CutBOM(withoutHook(data))
	var before map[string]any
	if err := yaml.Unmarshal(text, &before); err != nil {
		// The parser's error is left out, because it could quote an API key.
		return nil, core.NewMessage("aider.notYAML", "File", in.SettingsFile)
	}
	command := notificationCommand(in, agent, before)
	lineEnd := ownLineSuffix + files.LineEnding(text)
	ownLines := "notifications: true" + lineEnd + "notifications-command: " + strconv.Quote(command) + lineEnd
	settingCount := len(notificationSetting.FindAll(data[len(mark):], -1))
	if bytes.Contains(data, []byte(ownLines)) && settingCount == 2 {
		return data, nil
	}
	usersLines := string(notificationSetting.ReplaceAll(text, []byte(setAsidePrefix+"$0")))
	edited := usersLines + ownLines
	if usersLines != "" && !strings.HasSuffix(usersLines, "\n") {
		edited = ownLines + usersLines // so that the user's last line can stay without a line ending
	}
	if !setsOnlyCommand(edited, command, before) {
		return nil, core.NewMessage("config.byHand", "Key", "notifications-command", "File", in.SettingsFile)
	}
	return slices.Concat(mark, []byte(edited)), nil
}

// setsOnlyCommand reports whether the edited settings have this command, and all other settings as they were before.
func setsOnlyCommand(edited, command string, before map[string]any) bool {
	var after map[string]any
	if err := yaml.Unmarshal([]byte(edited), &after); err != nil {
		return false
	}
	for name, value := range before {
		if !notificationSetting.MatchString(name+":") && !reflect.DeepEqual(value, after[name]) {
			return false
		}
	}
	return after["notifications-command"] == command
}
