package present

import (
	"time"

	"skerry/core"
)

// Since gives the time of a moment, with its date too unless it is today.
func Since(at, now time.Time) string {
	if day := When(at, now); day != Clock(at) {
		return day + " " + Clock(at)
	}
	return Clock(at)
}

// Link gives the state of a connection.
func Link(l core.Link, now time.Time) string {
	if l.State == core.LinkDown && !l.Since.IsZero() {
		return t("linkState.downSince", "Time", Since(l.Since, now))
	}
	return t("linkState." + string(l.State))
}

// LinkError gives a connection's latest error, or "".
func LinkError(l core.Link) string {
	switch {
	case l.Error == nil:
		return ""
	case l.State == core.LinkUp:
		return t("linkState.earlier", "Cause", Problem(l.Error))
	}
	return Problem(l.Error)
}

// Alerts says whether a workstation has this device's subscription, or gives "" if that is not known.
func Alerts(m core.Machine) string {
	switch m.Alerts {
	case core.AlertsOn:
		return t("web.alertsOn")
	case core.AlertsOff:
		return t("phone.noAlerts")
	}
	return ""
}

// RouteName names a kind of route to a workstation.
func RouteName(way core.RouteKind) string { return t("linkWay." + string(way)) }

// TerminalRight says when a device may use terminals.
func TerminalRight(right core.TerminalRight) string {
	return t("way.terminal") + ": " + t("right."+string(right))
}
