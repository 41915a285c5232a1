package launcher

import (
	"os"
	"slices"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/views/sendfiles"
	"skerry/ui/widgets"
)

func (b *Bar) paste(text string) (taken bool) {
	switch {
	case text == "" || !utf8.ValidString(text):
		sendfiles.Paste(b.host.Env, b.attachOrSay)
	case len(text) > core.MaxTask:
		b.say("launch.keys", core.NewMessage("launch.tooLong", "Size", len(text), "Limit", core.MaxTask))
	default:
		return false
	}
	return true
}

func (b *Bar) attachOrSay(attachment sendfiles.Attachment, err error) {
	b.say("launch.keys", err)
	if err == nil {
		b.Attach(attachment)
	}
}

func (b *Bar) browse() {
	if b.host.Pick != nil {
		sendfiles.Pick(b.host.Env, b.attachOrSay)
		return
	}
	home, _ := os.UserHomeDir() // without one, the user types a path
	browser := sendfiles.NewBrowser(b.host.Env, b.host.Palette, home, b.Attach)
	attach := widgets.NewButton(b.host.Palette, translations.T("launch.attach"), widgets.Primary, browser.Pick)
	b.dialogs.Open(translations.T("launch.image"), browser.Content, browser.Path, attach.Tile)
}

// Attach adds images to the task.
func (b *Bar) Attach(attachment sendfiles.Attachment) {
	b.dialogs.Close()
	b.showImages(append(b.attached, attachment))
}

func (b *Bar) showImages(attached []sendfiles.Attachment) {
	p := b.host.Palette
	b.attached = attached
	var tiles []fyne.CanvasObject
	for i, attachment := range attached {
		room := b.host.Width/float32(len(attached)) - 80
		name := widgets.NewText(attachment.Name(), widgets.Detail, p.Text).Whole().AtMost(room)
		row := widgets.Row(6, widgets.NewIcon(widgets.Page, p.Dim), name, widgets.NewIcon(widgets.Cross, p.Dim))
		tile := widgets.NewTile(p, widgets.Pad(4, 8, row), func() { b.showImages(slices.Delete(attached, i, i+1)) })
		tile.Name = attachment.Name()
		tile.SetTones(p.Raised, p.Hover)
		tiles = append(tiles, tile)
	}
	widgets.ShowIf(len(tiles) > 0, b.images)
	widgets.Fill(b.images, tiles...)
	b.host.Resized()
	b.focus()
}
