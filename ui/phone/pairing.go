package phone

import (
	"bytes"
	"image"
	_ "image/jpeg" // photos
	_ "image/png"  // screenshots
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"skerry/assets"
	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/present/qr"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	maxPixels = 64 << 20 // of a picture that is searched for a QR code
	maxPasted = 2000
)

// pairing is the page that pairs the phone with a workstation. It takes a link, a picture of the link's QR code, or an
// address and a code.
type pairing struct {
	content          fyne.CanvasObject
	failure          *fyne.Container
	link, code, name *widgets.Field
	pair, cancel     widgets.Button
	env              widgets.Env
	done             func()
	busy             bool
}

func newPairing(env widgets.Env, p *theme.Palette, done func()) *pairing {
	g := &pairing{
		env:     env,
		done:    done,
		failure: widgets.Column(0),
		link:    widgets.NewField(translations.T("phone.link")),
		code:    widgets.NewField(translations.T("phone.code")),
		name:    widgets.NewField(translations.T("phone.nameHint")),
	}
	g.pair = widgets.NewButton(p, translations.T("phone.pair"), widgets.Primary, g.send)
	g.cancel = widgets.NewButton(p, translations.T("agents.cancel"), widgets.Quiet, done)
	g.link.OnChanged = func(text string) {
		widgets.ShowIf(!strings.Contains(text, "#"), g.code) // a link has its code after the #
		g.showError(nil)
	}
	photo := widgets.NewButton(p, translations.T("phone.photo"), widgets.Ordinary, func() { env.Pick(g.readPicture) })
	paste := widgets.NewButton(p, translations.T("phone.paste"), widgets.Ordinary, g.paste)
	form := widgets.Column(12,
		container.NewCenter(widgets.NewPuffin(assets.Watching, 72).Image),
		container.NewCenter(widgets.NewText(translations.T("phone.pairTitle"), widgets.Heading, p.Text).Whole()),
		widgets.Paragraph(translations.T("phone.pairHelp"), widget.LowImportance),
		container.NewGridWithRows(1, photo.Tile, paste.Tile),
		g.link,
		g.code,
		g.name,
		g.failure,
	)
	buttons := widgets.Pad(margin, margin, widgets.Column(4, g.cancel.Tile, g.pair.Tile))
	g.content = widgets.Column(0, widgets.Grow(container.NewVScroll(widgets.Pad(24, margin, form))), buttons)
	g.showError(nil)
	return g
}

func (g *pairing) paste() {
	text := core.Clip(fyne.CurrentApp().Clipboard().Content(), maxPasted)
	g.link.SetText(strings.TrimSpace(text))
}

// showError shows an error, or takes it away for nil. It also enables the Pair button if that can be pressed.
func (g *pairing) showError(err error) {
	widgets.ShowIf(err != nil, g.failure)
	if err != nil {
		widgets.Fill(g.failure, widgets.Paragraph(present.Problem(err), widget.DangerImportance))
	}
	g.pair.Enable(!g.busy && g.link.Text != "")
	g.content.Refresh()
}

func (g *pairing) readPicture(_ string, data []byte, err error) {
	if err != nil {
		g.showError(err)
		return
	}
	go func() {
		text := readCode(data)
		g.env.Do(func() {
			g.link.SetText(text)
			if text == "" {
				g.showError(core.NewMessage("phone.noCode"))
			}
		})
	}()
}

// readCode gives the text of the QR code in a picture's file, or "".
func readCode(data []byte) string {
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil || size.Width*size.Height > maxPixels {
		return ""
	}
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return ""
	}
	text, _ := qr.Read(picture)
	return text
}

func (g *pairing) send() {
	link := g.link.Text
	if g.code.Visible() {
		link += " " + g.code.Text
	}
	g.busy = true
	g.showError(nil)
	g.env.Send(core.Join{Link: link, As: strings.TrimSpace(g.name.Text)}, func(err error) {
		g.busy = false
		g.showError(err)
		if err == nil {
			g.link.SetText("")
			g.code.SetText("")
			g.done()
		}
	})
}
