package aider

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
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

// The user's own lines are put aside behind one mark, and Skerry's end with another.
const (
	setAsidePrefix = "# Skerry has set this aside: "
	ownLineSuffix  = " # Skerry"
)

var (
	notificationSetting = lazy.Regexp(`(?m)^notifications([-_]command)?\s*:`)
	ownLine             = lazy.Regexp(`(?m)^notifications(-command)?:.*` + ownLineSuffix + `\r?\n`)
)

func withoutHook(data []byte) []byte {
	if !bytes.Contains(data, []byte(ownLineSuffix)) {
		return data
	}
	mark, text := files.CutMark(data)
	return slices.Concat(mark, bytes.ReplaceAll(ownLine.ReplaceAll(text, nil), []byte(setAsidePrefix), nil))
}

// commandFor runs the user's own command after the hook. The hook must not read the terminal, which is its input.
func commandFor(dialect shell.Dialect, hook, agent, theirs string, notifying bool) string {
	command := `echo "{\"process\": $PPID}" | ` + dialect.HookCommand(hook, agent)
	then := "; "
	bell := `printf '\a' >/dev/tty || true`
	if dialect == shell.Cmd { // which does not know its parent
		command = "echo {} | " + strings.TrimSuffix(dialect.HookCommand(hook, agent), " & exit 0")
		then = " & "
		bell = "rundll32 user32.dll,MessageBeep"
	}
	if notifying {
		command += then + cmp.Or(theirs, bell) // which takes the place of its own bell
	}
	return command
}

func withHook(in adapter.Installation, agent string, data []byte) ([]byte, error) {
	mark, text := files.CutMark(withoutHook(data))
	var before, after map[string]any
	if err := yaml.Unmarshal(text, &before); err != nil {
		return nil, core.NewMessage("aider.notYAML", "File", in.SettingsFile) // the cause could quote a key
	}
	theirs, _ := cmp.Or(before["notifications-command"], before["notifications_command"]).(string)
	command := commandFor(
		shell.Dialect(in.Shell),
		in.Hook,
		agent,
		theirs,
		slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(fmt.Sprint(before["notifications"]))),
	)
	eol := files.LineEnding(text)
	edited := "notifications: true" + ownLineSuffix + eol + "notifications-command: " + strconv.Quote(command) + ownLineSuffix + eol
	if bytes.Contains(data, []byte(edited)) && len(notificationSetting.FindAll(data[len(mark):], -1)) == 2 {
		return data, nil
	}
	rest := string(notificationSetting.ReplaceAll(text, []byte(setAsidePrefix+"$0")))
	if rest == "" || strings.HasSuffix(rest, "\n") {
		edited = rest + edited
	} else {
		edited += rest // whose last line stays without its end
	}
	err := yaml.Unmarshal([]byte(edited), &after)
	for name, value := range before {
		if !notificationSetting.MatchString(name+":") && !reflect.DeepEqual(value, after[name]) {
			err = os.ErrInvalid
		}
	}
	if err != nil || after["notifications-command"] != command {
		return nil, core.NewMessage("config.byHand", "Key", "notifications-command", "File", in.SettingsFile)
	}
	return slices.Concat(mark, []byte(edited)), nil
}
