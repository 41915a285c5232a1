package sendfiles

import (
	"cmp"
	"errors"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/core"
	"skerry/platform/capture"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	rowHeight = 34
	mostRows  = 8
)

// Chooser lists the live sessions, the preferred one first. One that cannot take files says why.
func Chooser(
	env widgets.Env,
	p *theme.Palette,
	snapshot *core.Snapshot,
	preferred string,
	choose func(session string),
) (content fyne.CanvasObject, first fyne.Focusable) {
	sessions := slices.DeleteFunc(present.ByUrgency(snapshot.Sessions), func(s *core.Session) bool { return !s.Live() })
	if at := slices.IndexFunc(sessions, func(s *core.Session) bool { return s.ID == preferred }); at > 0 {
		sessions = slices.Concat(sessions[at:at+1], sessions[:at], sessions[at+1:])
	}
	if len(sessions) == 0 {
		return widgets.NewText(translations.T("gift.noSessions"), widgets.Body, p.Dim), nil
	}
	list := widgets.Column(0)
	for _, s := range sessions {
		project := widgets.NewText(present.Project(s), widgets.Body, p.Text).AtMost(130)
		title := widgets.NewText(present.Title(s), widgets.Body, p.Dim)
		row := widgets.Row(8, widgets.Chip(p, present.SafeLine(s.Badge)), project, widgets.Grow(title))
		tile := widgets.NewTile(p, widgets.AtLeast(0, rowHeight, widgets.Pad(0, 8, row)), func() { choose(s.ID) })
		tile.Name = translations.T("gift.giveTo", "Title", present.Title(s))
		widgets.Ask(env, core.Abilities{Session: s.ID}, func(not core.DisabledReasons, _ error) {
			if not.Send != nil {
				tile.OnTapped = nil
				project.Set(present.Project(s), p.Faint)
				title.Set(present.Problem(not.Send), p.Faint)
			}
		})
		list.Add(tile)
		if first == nil {
			first = tile
		}
	}
	return widgets.AtLeast(0, float32(min(len(sessions), mostRows))*rowHeight, container.NewVScroll(list)), first
}

// WindowPicker lists other programs' windows, and captures the one that is picked. It calls done on the loop.
func WindowPicker(env widgets.Env, p *theme.Palette, done func(Attachment, error)) fyne.CanvasObject {
	windows := capture.Windows()
	if len(windows) == 0 {
		return widgets.NewText(translations.T("gift.noWindows"), widgets.Body, p.Dim)
	}
	list := widgets.Column(0)
	for _, window := range windows {
		name := present.SafeLine(cmp.Or(window.Title, translations.T("gift.untitled")))
		row := widgets.Row(0, widgets.NewText(name, widgets.Body, p.Text))
		tile := widgets.NewTile(p, widgets.AtLeast(0, rowHeight, widgets.Pad(0, 8, row)), func() {
			go func() {
				picture, err := window.Picture()
				if errors.Is(err, capture.ErrNoPicture) {
					err = core.NewMessage("gift.noPicture")
				}
				env.Do(func() { done(Attachment{Picture: picture, Window: window.Title}, err) })
			}()
		})
		tile.Name = name
		list.Add(tile)
	}
	return widgets.AtLeast(0, float32(min(len(windows), mostRows))*rowHeight, container.NewVScroll(list))
}
