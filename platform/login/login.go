// Package login has the system start a program when the user logs in: an app on their desktop, or a service behind it.
package login

import (
	"context"
	"encoding/xml"
	"fmt"
	"strings"

	"skerry/platform/process"
)

// An Item is such a program. A user has one of each kind.
type Item struct {
	Service bool
	// Args start with the program, and end with what tells this item from another installation's.
	Args []string
	// UserHome and ConfigHome are where the system looks for items. The second may be empty.
	UserHome, ConfigHome string
}

func (i Item) identity() string { return i.Args[len(i.Args)-1] }

func joined(args []string, quote func(string) string) string {
	words := make([]string, len(args))
	for n, arg := range args {
		words[n] = quote(arg)
	}
	return strings.Join(words, " ")
}

// desktopWord escapes twice, since the format reads a value as a string before it reads its quotes.
func desktopWord(arg string) string {
	return `"` + strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", "$", `\\$`, "%", "%%", "\n", `\n`).
		Replace(arg) +
		`"`
}

// DesktopEntry gives an XDG autostart file.
func (i Item) DesktopEntry() string {
	return "[Desktop Entry]\nType=Application\nName=Skerry\nIcon=skerry\nExec=" + joined(i.Args, desktopWord) + "\n"
}

func unitWord(arg string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", "$$", "%", "%%", "\n", `\n`).Replace(arg) + `"`
}

// Unit gives a systemd unit. Stopping it leaves the sessions that it has launched running.
func (i Item) Unit() string {
	program := strings.ReplaceAll(unitWord(i.Args[0]), "$$", "$") // which alone is not expanded
	return "[Unit]\nDescription=Skerry\n\n[Service]\nExecStart=" + program + " " + joined(i.Args[1:], unitWord) +
		"\nRestart=on-failure\nRestartSec=2\nKillMode=process\n\n[Install]\nWantedBy=default.target\n"
}

func plistWord(arg string) string {
	var text strings.Builder
	_ = xml.EscapeText(&text, []byte(arg)) // to memory
	return "<string>" + text.String() + "</string>"
}

// Label is its name to launchd.
func (i Item) Label() string {
	return map[bool]string{false: "app.skerry.login", true: "app.skerry.serve"}[i.Service]
}

// Plist gives a launchd agent. It is interactive, or launchd would slow down the answers to hooks.
func (i Item) Plist() string {
	restart := map[bool]string{true: "<key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>\n"}[i.Service]
	return xml.Header + "<plist version=\"1.0\"><dict>\n<key>Label</key>" + plistWord(
		i.Label(),
	) + "\n<key>ProgramArguments</key><array>" + joined(
		i.Args,
		plistWord,
	) + "</array>\n" + restart +
		"<key>RunAtLoad</key><true/>\n<key>AbandonProcessGroup</key><true/>\n<key>ProcessType</key><string>Interactive</string>\n</dict></plist>\n"
}

func run(ctx context.Context, program string, args ...string) error {
	said, err := process.Command(ctx, program, args...).CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s: %s (%w)", program, strings.TrimSpace(string(said)), err)
	}
	return nil
}
