// Package login has the system start a program when the user logs in: either an app on their desktop,
// or a service in the background.
package login

import (
	"context"
	"encoding/xml"
	"fmt"
	"strings"

	"skerry/platform/process"
)

// An Item is a program that starts at login. A user has at most one app and one service.
type Item struct {
	Service bool
	// Args start with the program. The last argument tells this item from another installation's.
	Args []string
	// UserHome and ConfigHome are where the system looks for items. ConfigHome may be empty.
	UserHome, ConfigHome string
}

// identity returns the argument that tells this item from another installation's.
func (i Item) identity() string { return i.Args[len(i.Args)-1] }

// joined quotes each argument, and joins them with spaces.
func joined(args []string, quote func(string) string) string {
	words := make([]string, len(args))
	for n, arg := range args {
		words[n] = quote(arg)
	}
	return strings.Join(words, " ")
}

// desktopWord quotes an argument for a desktop entry. It escapes twice, because the format reads a
// value as a string before it reads the quotes.
func desktopWord(arg string) string {
	escapes := strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", "$", `\\$`, "%", "%%", "\n", `\n`)
	return `"` + escapes.Replace(arg) + `"`
}

// DesktopEntry returns the item as an XDG autostart file.
func (i Item) DesktopEntry() string {
	return "[Desktop Entry]\nType=Application\nName=Skerry\nIcon=skerry\nExec=" + joined(i.Args, desktopWord) + "\n"
}

// unitWord quotes an argument for a systemd unit.
func unitWord(arg string) string {
	escapes := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", "$$", "%", "%%", "\n", `\n`)
	return `"` + escapes.Replace(arg) + `"`
}

const unitFormat = `[Unit]
Description=Skerry

[Service]
ExecStart=%s %s
Restart=on-failure
RestartSec=2
KillMode=process

[Install]
WantedBy=default.target
`

// Unit returns the item as a systemd unit. Stopping the unit leaves the sessions that Skerry has launched running.
func (i Item) Unit() string {
	program := strings.ReplaceAll(unitWord(i.Args[0]), "$$", "$") // systemd expands variables only in the arguments
	return fmt.Sprintf(unitFormat, program, joined(i.Args[1:], unitWord))
}

func plistWord(arg string) string {
	var text strings.Builder
	_ = xml.EscapeText(&text, []byte(arg)) // writing to memory cannot fail
	return "<string>" + text.String() + "</string>"
}

// Label returns the name by which launchd knows the item.
func (i Item) Label() string {
	if i.Service {
		return "app.skerry.serve"
	}
	return "app.skerry.login"
}

const plistFormat = xml.Header + `<plist version="1.0"><dict>
<key>Label</key>%s
<key>ProgramArguments</key><array>%s</array>
%s<key>RunAtLoad</key><true/>
<key>AbandonProcessGroup</key><true/>
<key>ProcessType</key><string>Interactive</string>
</dict></plist>
`

// Plist returns the item as a launchd agent. The agent is interactive, because launchd would otherwise
// slow down the answers to hooks.
func (i Item) Plist() string {
	restart := ""
	if i.Service {
		restart = "<key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>\n"
	}
	return fmt.Sprintf(plistFormat, plistWord(i.Label()), joined(i.Args, plistWord), restart)
}

// run runs a program. Its error quotes the program's output.
func run(ctx context.Context, program string, args ...string) error {
	output, err := process.Command(ctx, program, args...).CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s: %s (%w)", program, strings.TrimSpace(string(output)), err)
	}
	return nil
}
