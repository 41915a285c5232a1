package settings

import (
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/present/qr"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const moduleSize = 5

// pairPanel chooses a route, and shows an invitation until it is used or has expired.
type pairPanel struct {
	content      *fyne.Container
	env          widgets.Env
	palette      *theme.Palette
	dialogs      *widgets.Dialogs
	relay, token *widgets.Field
	shownRelay   string
	invitedAt    time.Time
	close        func(error) // the invitation's dialog
	expiry       widgets.Alarm
}

func newPairPanel(env widgets.Env, p *theme.Palette, dialogs *widgets.Dialogs) *pairPanel {
	g := &pairPanel{
		env:     env,
		palette: p,
		dialogs: dialogs,
		relay:   widgets.NewField(translations.T("devices.relayHint")),
		token:   widgets.NewField(translations.T("devices.tokenHint")),
	}
	g.token.Password = true
	relayed := widgets.NewButton(p, translations.T("devices.pairRelayed"), widgets.Primary, func() {
		if strings.TrimSpace(g.relay.Text) == "" {
			dialogs.Fail(translations.T("link.notAnAddress"))
		} else {
			g.invite(core.Invite{Relay: g.relay.Text, Token: g.token.Text})
		}
	})
	direct := widgets.NewButton(p, translations.T("devices.pairDirect"), widgets.Ordinary, func() {
		g.invite(core.Invite{Direct: true})
	})
	g.content = widgets.Column(12,
		widgets.Paragraph(translations.T("devices.pairHelp"), widget.LowImportance),
		g.relay,
		g.token,
		widgets.Row(8, relayed.Tile, direct.Tile),
	)
	return g
}

func (g *pairPanel) draw(s *core.Snapshot) {
	if s.Settings.Relay != g.shownRelay {
		g.shownRelay = s.Settings.Relay
		g.relay.SetText(s.Settings.Relay)
	}
	if g.close != nil &&
		slices.ContainsFunc(s.Devices, func(d core.Device) bool { return d.PairedAt.After(g.invitedAt) }) {
		g.finish()
	}
}

func (g *pairPanel) finish() {
	g.expiry.Stop()
	g.close(nil)
	g.close = nil
}

func (g *pairPanel) invite(q core.Invite) {
	p := g.palette
	body := widgets.Column(12, widgets.NewText(translations.T("linkState.connecting"), widgets.Body, g.palette.Dim))
	g.dialogs.Tell(translations.T("devices.pairTitle"), body)
	finish := g.dialogs.Finish(present.Problem)
	g.invitedAt = time.Now()
	g.close = finish
	widgets.Ask(g.env, q, func(made core.Invitation, err error) {
		if err != nil {
			widgets.Fill(body)
			finish(err)
			return
		}
		g.token.SetText("")
		code := canvas.NewImageFromImage(qr.Image(made.Link))
		code.ScaleMode = canvas.ImageScalePixels
		code.SetMinSize(fyne.NewSquareSize(float32(moduleSize * code.Image.Bounds().Dx())))
		copyLink := widgets.NewButton(p, translations.T("devices.copyLink"), widgets.Ordinary, func() {
			fyne.CurrentApp().Clipboard().SetContent(made.Link)
		})
		widgets.Fill(body,
			container.NewCenter(code),
			container.NewCenter(widgets.NewText(made.Code, widgets.Heading, p.Text).Whole()),
			container.NewCenter(widgets.NewText(made.Address, widgets.Code, p.Dim).AtMost(widgets.DialogWidth).Whole()),
			container.NewCenter(copyLink.Tile),
			widgets.Paragraph(translations.T("devices.codeHelp", "Time", present.Clock(made.Expires)), widget.LowImportance),
		)
		for _, note := range made.Notes {
			body.Add(widgets.Prose(present.Problem(note), widgets.Detail, p.Dim, widgets.DialogWidth))
		}
		g.dialogs.Rearrange()
		g.expiry.Set(g.env, made.Expires.Sub(g.env.Now()), func() {
			widgets.Fill(body, widgets.NewText(translations.T("link.expired"), widgets.Body, p.Text))
			g.dialogs.Rearrange()
		})
	})
}
