package window

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	briefWidth = 700
	// The rest of the dialog takes about this much of the window's height.
	briefMargin = 340
	briefRow    = 19
	agentsInRow = 5
	touchRows   = 9
)

// handOffDialog lets the user choose an agent, and read and edit what it will be told.
type handOffDialog struct {
	*frame
	action       core.HandOff
	agents, foot *fyne.Container
	editor       *widgets.Field
	size         *widgets.Text
	start        widgets.Button
	limit        int
	busy         bool
}

func (f *frame) handOff(session core.Session, review bool) {
	p := f.palette
	kind := "handoff."
	if review {
		kind = "review."
	}
	rows := min(max(int(f.canvas.Size().Height-briefMargin)/briefRow, 6), 24)
	d := &handOffDialog{
		frame:  f,
		action: core.HandOff{Session: session.ID, Review: review},
		agents: widgets.AtLeast(0, widgets.ButtonHeight, widgets.Stack()),
		size:   widgets.NewText("", widgets.Detail, p.Dim).Whole(),
		editor: widgets.NewArea(translations.T("handoff.writing"), rows),
	}
	d.editor.TextStyle = widgets.Code.Style
	d.editor.OnChanged = func(string) { d.check() }
	d.editor.Disable()
	d.start = widgets.NewButton(p, translations.T(kind+"start"), widgets.Primary, d.send)
	d.foot = widgets.Row(8, widgets.Space(), d.size)
	if !review && session.Busy() {
		label := translations.T("handoff.stop", "Agent", present.Join(session.Label))
		stop := widgets.NewSwitch(p, label, false, func(on bool) { d.action.Stop = on })
		d.foot.Objects = slices.Insert(d.foot.Objects, 0, fyne.CanvasObject(stop))
	}
	width := float32(briefWidth)
	if theme.Touch {
		width = 0
		d.editor.SetMinRowsVisible(touchRows)
	}
	help := widgets.Paragraph(translations.T(kind+"help"), widget.LowImportance)
	content := widgets.AtLeast(width, 0, widgets.Column(8, d.agents, help, d.editor, d.foot))
	f.dialogs.Open(translations.T(kind+"title", "Title", present.Title(&session)), content, nil, d.start.Tile)
	d.check()
	fail := f.dialogs.Finish(present.Problem)
	widgets.Ask(f.env, core.LaunchOptions{Machine: session.Machine}, func(menu core.LaunchMenu, err error) {
		offers := slices.DeleteFunc(menu.Agents, func(o core.LaunchOption) bool {
			return review && !o.Reviews || !review && o.Name == session.Agent
		})
		if len(offers) == 0 {
			fail(cmp.Or(err, error(core.NewMessage(kind+"nobody"))))
			return
		}
		other := slices.IndexFunc(offers, func(o core.LaunchOption) bool { return o.Name != session.Agent })
		d.offer(offers, offers[max(other, 0)].Name)
	})
	widgets.Ask(f.env, core.Brief{Session: session.ID, Review: review}, func(briefing core.Briefing, err error) {
		d.editor.SetPlaceHolder("")
		if err != nil {
			fail(err)
			return
		}
		d.limit = briefing.Limit
		d.editor.Enable()
		d.editor.SetText(present.WithoutMarks(briefing.Text))
	})
}

func (d *handOffDialog) offer(offers []core.LaunchOption, first string) {
	tiles := map[string]*widgets.Tile{}
	choose := func(name string) {
		for other, tile := range tiles {
			tile.Select(other == name)
		}
		d.action.Agent = name
		d.check()
	}
	columns := agentsInRow
	if theme.Touch {
		columns = 2
	}
	grid := container.NewGridWithColumns(columns)
	for _, offer := range offers {
		row := widgets.Row(8,
			widgets.Chip(d.palette, present.Join(offer.Badge)),
			widgets.Grow(widgets.NewText(present.Join(offer.Label), widgets.Body, d.palette.Text)),
		)
		tile := widgets.NewTile(d.palette, widgets.Pad(6, 8, row), func() { choose(offer.Name) })
		tile.Name = offer.Label
		tiles[offer.Name] = tile
		grid.Add(tile)
	}
	widgets.Fill(d.agents, grid)
	choose(first)
	d.dialogs.Rearrange()
}

func (d *handOffDialog) check() {
	size := len(d.editor.Text)
	ink := d.palette.Dim
	if size > d.limit {
		ink = d.palette.Coral
	}
	if d.limit > 0 {
		used := translations.T("handoff.size", "Size", present.Size(int64(size)), "Limit", present.Size(int64(d.limit)))
		d.size.Set(used, ink)
		widgets.Arrange(d.foot)
	}
	d.start.Enable(!d.busy && d.action.Agent != "" && size <= d.limit && strings.TrimSpace(d.editor.Text) != "")
}

func (d *handOffDialog) send() {
	d.action.Ticket = core.NewID()
	d.action.Text = d.editor.Text
	d.busy = true
	d.check()
	finish := d.dialogs.Finish(present.Problem)
	d.env.Send(d.action, func(err error) {
		d.busy = false
		d.check()
		finish(err)
		if err == nil {
			widgets.Ask(d.env, core.Launched{Ticket: d.action.Ticket}, func(session core.Session, _ error) {
				d.open(Place{Tab: Sessions, Session: session.ID})
			})
		}
	})
}
