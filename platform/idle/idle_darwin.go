package idle

import (
	"time"

	"skerry/platform/cocoa"
)

var (
	sinceEvent = cocoa.Function[func(source int32, kind uint32) float64]("CGEventSourceSecondsSinceLastEventType")
	session    = cocoa.Function[func() cocoa.Object]("CGSessionCopyCurrentDictionary")
)

// For returns how long there has been no input, and whether the screen is locked or another user has it.
func For() (idle time.Duration, locked bool, err error) {
	const combinedSession, anyInput = 0, 0xFFFFFFFF
	if err := cocoa.Load(); err != nil {
		return 0, false, err
	}
	cocoa.Pool(func() {
		current := session()().Send("autorelease")
		screenLocked := current.Value("CGSSessionScreenIsLocked").Int() != 0
		onConsole := current.Value("kCGSSessionOnConsoleKey").Int() != 0
		locked = screenLocked || !onConsole
	})
	seconds := sinceEvent()(combinedSession, anyInput)
	return time.Duration(seconds * float64(time.Second)), locked, nil
}
