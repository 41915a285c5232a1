package card

import (
	"slices"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

const markRoom = 26

// showApproval fills in a request that takes a yes or a no: a call, or a plan.
func (c *Card) showApproval() {
	p := c.host.Palette
	view := textview.NewListing(p, c.content.Lines, c.host.Width, c.host.MaxRows)
	parts := []fyne.CanvasObject{view}
	for _, risk := range c.content.Risks {
		text := widgets.Prose(risk, widgets.Body, p.Coral, c.host.Width-markRoom)
		parts = append(parts, widgets.Row(8, widgets.NewIcon(widgets.Triangle, p.Coral), widgets.Grow(text)))
	}
	for _, note := range c.content.Notes {
		parts = append(parts, widgets.Prose(note, widgets.Detail, p.Dim, c.host.Width))
	}

	details := widgets.Row(8, widgets.Space())
	if folder := c.content.ShortFolder; folder != "" {
		details = widgets.Row(8, widgets.Grow(widgets.NewText(folder, widgets.Detail, p.Dim)))
	}
	rows, scrolls := view.Rows()
	lines := len(c.content.Lines)
	switch {
	case scrolls:
		details.Add(widgets.NewText(translations.T("card.scrolls", "Count", rows), widgets.Detail, p.Amber).Whole())
	case lines > 1 && c.request.Call.Command != "":
		details.Add(widgets.NewText(translations.T("card.lines", "Count", lines), widgets.Detail, p.Dim).Whole())
	}
	widgets.Fill(c.body, append(parts, details)...)
	c.showButtons()
}

func (c *Card) showButtons() {
	p := c.host.Palette
	keys := c.host.Shortcuts
	terminal := c.terminalButton("card.terminal")
	deny := widgets.NewShortcutButton(p, c.content.No, keys.Deny, widgets.Ordinary, func() {
		c.answer(core.Deny{Request: c.ID()})
	})
	denyMore := c.drawerButton("card.denyMore", widgets.Ordinary, denyDrawer)
	allow := widgets.NewShortcutButton(p, c.content.Yes, keys.Allow, widgets.Primary, func() {
		c.answer(core.Allow{Request: c.ID()})
	})
	c.refusals = []widgets.Button{terminal, deny, denyMore}
	c.approvals = []widgets.Button{allow}
	allowing := widgets.Row(2, allow.Tile)
	if c.content.CanAllowMore {
		allowMore := c.drawerButton("card.allowMore", widgets.Primary, allowDrawer)
		c.approvals = append(c.approvals, allowMore)
		allowing.Add(allowMore.Tile)
	}
	denying := widgets.Row(2, deny.Tile, denyMore.Tile)
	if theme.Touch {
		answers := widgets.Row(0, denying, widgets.Space(), allowing) // as far apart as they can be
		widgets.Fill(c.footer, widgets.Grow(widgets.Column(4, terminal.Tile, answers)))
		return
	}
	if terminal.MinSize().Width+denying.MinSize().Width+allowing.MinSize().Width > footerWidth { // as in German
		terminal = c.terminalButton("way.terminal")
		c.refusals[0] = terminal
	}
	widgets.Fill(c.footer, terminal.Tile, widgets.Space(), denying, allowing)
}

func (c *Card) drawerButton(key string, weight widgets.Weight, kind drawerKind) widgets.Button {
	return widgets.NewIconButton(c.host.Palette, translations.T(key), widgets.Down, weight, func() { c.toggle(kind) })
}

// showAlike offers to answer identical requests together. The buttons answer only the requests that their labels
// count, and none that comes later.
func (c *Card) showAlike() {
	p := c.host.Palette
	ids := append(slices.Clone(c.alike), c.ID())
	all := func(key string, action func(id string) core.Action) fyne.CanvasObject {
		return widgets.NewButton(p, translations.T(key, "N", len(ids)), widgets.Ordinary, func() {
			for _, id := range ids {
				if !c.request.Outlined {
					c.answer(action(id))
				}
			}
		}).Tile
	}
	widgets.ShowIf(len(c.alike) > 0, c.together)
	widgets.Fill(c.together,
		widgets.Grow(widgets.NewText(translations.T("card.alike", "Count", len(c.alike)), widgets.Detail, p.Dim)),
		all("card.denyAll", func(id string) core.Action { return core.Deny{Request: id} }),
		all("card.allowAll", func(id string) core.Action { return core.Allow{Request: id} }),
	)
	c.Refresh()
	c.settle()
}
