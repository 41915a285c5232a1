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

const maxPixels = 64 << 20

// pairing takes a link, a picture of its QR code, or an address and a code.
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
		link: widgets.NewField(
			translations.T("phone.link"),
		),
		code: widgets.NewField(translations.T("phone.code")),
		name: widgets.NewField(translations.T("phone.nameHint")),
	}
	g.pair = widgets.NewButton(p, translations.T("phone.pair"), widgets.Primary, g.send)
	g.cancel = widgets.NewButton(p, translations.T("agents.cancel"), widgets.Quiet, done)
	g.link.OnChanged = func(text string) {
		widgets.ShowIf(!strings.Contains(text, "#"), g.code)
		g.showError(nil)
	}
	ways := container.NewGridWithRows(
		1,
		widgets.NewButton(p, translations.T("phone.photo"), widgets.Ordinary, func() { env.Pick(g.readPicture) }).Tile,
		widgets.NewButton(
			p,
			translations.T("phone.paste"),
			widgets.Ordinary,
			func() { g.link.SetText(strings.TrimSpace(core.Clip(fyne.CurrentApp().Clipboard().Content(), 2000))) },
		).Tile,
	)
	g.content = widgets.Column(0, widgets.Grow(container.NewVScroll(widgets.Pad(24, margin, widgets.Column(
		12,
		container.NewCenter(
			widgets.NewPuffin(assets.Watching, 72).Image,
		),
		container.NewCenter(widgets.NewText(translations.T("phone.pairTitle"), widgets.Heading, p.Text).Whole()),
		widgets.Paragraph(
			translations.T("phone.pairHelp"),
			widget.LowImportance,
		),
		ways,
		g.link,
		g.code,
		g.name,
		g.failure,
	)))),
		widgets.Pad(margin, margin, widgets.Column(4, g.cancel.Tile, g.pair.Tile)))
	g.showError(nil)
	return g
}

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
		text := ""
		if size, _, err := image.DecodeConfig(bytes.NewReader(data)); err == nil && size.Width*size.Height <= maxPixels {
			if picture, _, err := image.Decode(bytes.NewReader(data)); err == nil {
				text, _ = qr.Read(picture)
			}
		}
		g.env.Do(func() {
			g.link.SetText(text)
			if text == "" {
				g.showError(core.NewMessage("phone.noCode"))
			}
		})
	}()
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
