package services

import (
	"context"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"

	"skerry/platform/bus"
	"skerry/platform/process"
	"skerry/platform/sound"
	"skerry/platform/x11"
)

const askTime = 3 * time.Second

// systemFonts has fontconfig's name for each language that needs a font from the system.
var systemFonts = map[string]string{"ja": "ja", "zh": "zh-cn"}

// Missing returns the services that this system lacks. Without a desktop it checks only the keyring. Font
// is missing if the language needs a font from the system and none is installed.
func Missing(ctx context.Context, language string) (missing []Service) {
	ctx, cancel := context.WithTimeout(ctx, askTime)
	defer cancel()
	names := busNames(ctx)
	note := func(service Service, present bool) {
		if !present {
			missing = append(missing, service)
		}
	}
	note(Keyring, slices.Contains(names, "org.freedesktop.secrets"))
	display, err := x11.Shared()
	if err != nil {
		return missing
	}
	note(Tray, slices.Contains(names, "org.kde.StatusNotifierWatcher"))
	note(Notifications, slices.Contains(names, "org.freedesktop.Notifications"))
	compositor, _ := xproto.GetSelectionOwner(display.Conn, display.Atom("_NET_WM_CM_S0")).Reply()
	note(Compositor, compositor != nil && compositor.Owner != 0)
	note(Sound, sound.Player() != "")
	if script, fromSystem := systemFonts[language]; fromSystem {
		fonts, _ := process.Command(ctx, "fc-list", ":lang="+script).Output()
		note(Font, len(fonts) > 0)
	}
	return missing
}

// busNames returns the names of the bus's services that are running, or that would start when they are called.
func busNames(ctx context.Context) (all []string) {
	conn, err := bus.Session()
	if err != nil {
		return nil
	}
	for _, method := range []string{"ListNames", "ListActivatableNames"} {
		var names []string
		_ = conn.BusObject().CallWithContext(ctx, "org.freedesktop.DBus."+method, 0).Store(&names)
		all = append(all, names...)
	}
	return all
}
