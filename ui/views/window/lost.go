package window

import (
	"slices"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// A lostBanner offers to bring back the sessions that went down with their machine.
type lostBanner struct {
	*frame
	content *fyne.Container
	shown   []core.LostSession
}

func newLostBanner(f *frame) *lostBanner { return &lostBanner{frame: f, content: widgets.Column(0)} }

// draw reports whether the banner has changed.
func (b *lostBanner) draw() bool {
	lost := b.snapshot.Lost
	if slices.Equal(lost, b.shown) {
		return false
	}
	b.shown = lost
	if len(lost) == 0 {
		widgets.Fill(b.content)
		return true
	}
	p := b.palette
	var back widgets.Button
	back = widgets.NewButton(p, translations.T("lost.resume"), widgets.Primary, func() {
		back.Enable(false)
		for _, session := range lost {
			b.resume(session.Session, func() { back.Enable(true) })
		}
	})
	forget := widgets.NewButton(p, translations.T("lost.forget"), widgets.Quiet, func() {
		b.env.Send(core.ForgetLost{}, b.report)
	})
	text := widgets.NewText(present.Lost(lost), widgets.Body, p.Text)
	banner := widgets.Row(8, widgets.NewIcon(widgets.Diamond, p.Amber), widgets.Grow(text))
	if theme.Touch {
		banner = widgets.Column(8, banner, widgets.Row(8, widgets.Space(), forget.Tile, back.Tile))
	} else {
		banner.Objects = append(banner.Objects, forget.Tile, back.Tile)
	}
	widgets.Fill(b.content, widgets.Panel(theme.Mix(p.Background, p.Amber, 0.14), 0, widgets.Pad(6, 16, banner)))
	return true
}
