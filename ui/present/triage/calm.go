package triage

import (
	"time"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
)

// A Calm is what a phone's inbox says while it lists nothing.
type Calm struct {
	Title, Hint string
	// Known says that every workstation is connected, so that nothing really needs the user.
	Known bool
	// Removed says that a workstation has revoked this phone, which has to pair again.
	Removed bool
}

// CalmOf decides what an empty inbox says. It claims that nothing needs the user only if it can know that.
func CalmOf(machines []core.Machine, now time.Time) Calm {
	for _, m := range machines {
		name := present.SafeLine(m.Name)
		unknown := Calm{Title: translations.T("phone.unknownTitle")}
		switch {
		case m.State == core.LinkUp:
			continue
		case m.State == core.LinkRefused:
			return Calm{
				Title:   translations.T("phone.removedTitle", "Name", name),
				Hint:    present.LinkError(m.Link),
				Removed: true,
			}
		case m.Since.IsZero():
			unknown.Hint = present.Join(name, present.Link(m.Link, now))
		default:
			unknown.Hint = translations.T("phone.unknownHint", "Name", name, "Time", present.Since(m.Since, now))
		}
		return unknown
	}
	return Calm{Title: translations.T("phone.calmTitle"), Hint: translations.T("phone.calmHint"), Known: true}
}
