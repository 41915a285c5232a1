package desk

import (
	"cmp"
	"errors"
	"iter"
	"os"
	"slices"

	"skerry/platform/cocoa"
)

var (
	listWindows   = cocoa.Function[func(options, relativeTo uint32) cocoa.Object]("CGWindowListCopyWindowInfo")
	readBounds    = cocoa.Function[func(cocoa.Object, *cocoa.Rect) bool]("CGRectMakeWithDictionaryRepresentation")
	listDisplays  = cocoa.Function[func(most uint32, into, count *uint32) int32]("CGGetActiveDisplayList")
	displayBounds = cocoa.Function[func(display uint32) cocoa.Rect]("CGDisplayBounds")
	session       = cocoa.Function[func() cocoa.Object]("CGSessionCopyCurrentDictionary")
)

// Check returns an error if there is no desktop, as over SSH.
func Check() error {
	if err := cocoa.Load(); err != nil {
		return err
	}
	current := session()()
	if current == 0 {
		return errors.New("this session has no desktop")
	}
	current.Send("release")
	return nil
}

// eachInfo calls visit with the dictionary that describes each window that the options select.
func eachInfo(options uint32, window uintptr, visit func(cocoa.Object)) {
	if cocoa.Load() != nil {
		return
	}
	cocoa.Pool(func() {
		for _, info := range listWindows()(options, uint32(window)).Send("autorelease").Items() {
			visit(info)
		}
	})
}

// Windows returns the windows on the current spaces, frontmost first.
func Windows() iter.Seq[Window] {
	const onScreen, withoutDesktop = 1, 16
	var all []Window
	eachInfo(onScreen|withoutDesktop, 0, func(info cocoa.Object) {
		var bounds cocoa.Rect
		if info.Value("kCGWindowLayer").Int() != 0 || !readBounds()(info.Value("kCGWindowBounds"), &bounds) {
			return
		}
		// Beside a notch, a full-screen window is no larger than any other. Only the active app reports that
		// it is full-screen, so that is asked for the frontmost window.
		frontmost := len(all) == 0
		all = append(all, Window{
			ID:         uintptr(info.Value("kCGWindowNumber").Int()),
			PID:        info.Value("kCGWindowOwnerPID").Int(),
			Bounds:     bounds.Rectangle(),
			Shown:      true,
			FullScreen: fillsDisplay(bounds) || frontmost && hidesMenuBar(),
		})
	})
	return slices.Values(all)
}

func fillsDisplay(bounds cocoa.Rect) bool {
	var displays [16]uint32
	var count uint32
	listDisplays()(uint32(len(displays)), &displays[0], &count)
	return slices.ContainsFunc(displays[:count], func(display uint32) bool { return displayBounds()(display) == bounds })
}

func hidesMenuBar() bool {
	const hideMenuBar, fullScreen = 1 << 3, 1 << 10
	return cocoa.Get[uint](cocoa.App(), "currentSystemPresentationOptions")&(hideMenuBar|fullScreen) != 0
}

// Title returns a window's title or, without the Screen Recording permission, its app's name.
func Title(w Window) (title string) {
	const onlyThis = 8
	eachInfo(onlyThis, w.ID, func(info cocoa.Object) {
		title = cmp.Or(info.Value("kCGWindowName").Text(), info.Value("kCGWindowOwnerName").Text())
	})
	return title
}

// ActivePID returns the process that owns the window in front, or 0.
func ActivePID() (pid int) {
	cocoa.Pool(func() {
		app := cocoa.Class("NSWorkspace").Send("sharedWorkspace").Send("frontmostApplication")
		pid = int(cocoa.Get[int32](app, "processIdentifier"))
	})
	return pid
}

// Activate brings a window's app to the front.
func Activate(w Window) {
	const ignoringOthers = uint(2)
	cocoa.OnMain(func() {
		if w.PID == os.Getpid() {
			cocoa.App().Send("activateIgnoringOtherApps:", true)
			return
		}
		app := cocoa.Class("NSRunningApplication").Send("runningApplicationWithProcessIdentifier:", int32(w.PID))
		app.Send("activateWithOptions:", ignoringOthers)
	})
}
