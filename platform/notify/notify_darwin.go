package notify

import (
	"context"

	"skerry/platform/cocoa"
	"skerry/platform/process"
)

// Show shows a notification. Its title and body are plain text. Calling withdraw takes it away.
func Show(title, body string) (withdraw func(), err error) {
	var centre, note cocoa.Object
	cocoa.Pool(func() {
		centre = cocoa.Class("NSUserNotificationCenter").Send("defaultUserNotificationCenter")
		if centre != 0 {
			note = cocoa.Class("NSUserNotification").Send("new")
			note.Send("setTitle:", cocoa.String(title))
			note.Send("setInformativeText:", cocoa.String(body))
			centre.Send("deliverNotification:", note)
		}
	})
	if centre != 0 {
		return func() {
			cocoa.Pool(func() { centre.Send("removeDeliveredNotification:", note.Send("autorelease")) })
		}, nil
	}
	// Outside an app bundle only a script can show a notification, which then cannot be withdrawn.
	script := process.Command(context.Background(), "/usr/bin/osascript",
		"-e", "on run argv",
		"-e", "display notification (item 2 of argv) with title (item 1 of argv)",
		"-e", "end run",
		"--", title, body)
	return func() {}, script.Run()
}

// TrayPossible reports whether a tray icon can be offered: the menu bar is always there.
func TrayPossible() bool { return true }

// WatchTray reports whether a tray is there to show the icon. The menu bar never goes away.
func WatchTray(func(present bool)) bool { return true }
