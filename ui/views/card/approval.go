package card

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

const (
	markRoom  = 26
	leastRows = 2
	bodyGap   = 8
	buttonGap = 12
)

// fitCall shows the call that is to be approved. It gets the rows that its risks leave, and scrolls in those.
func (c *Card) fitCall() {
	p := c.host.Palette
	folder := widgets.NewText(present.ShortFolder(c.request, c.host.Home), widgets.Detail, p.Dim)
	details := widgets.Row(8, widgets.Grow(folder))
	warnings := widgets.Column(bodyGap, c.warnings()...)
	widgets.ShowIf(len(warnings.Objects) > 0, warnings)
	below := []fyne.CanvasObject{warnings, details}
	rows := c.host.MaxRows
	if c.fitted {
		room := c.bodyRoom() - 2*textview.ListingMargin - bodyGap
		spare := room - widgets.Column(bodyGap, below...).MinSize().Height
		rows = min(max(int(spare/textview.ListingRowHeight), leastRows), rows)
		if lacking := leastRows*textview.ListingRowHeight - spare; lacking > 0 && warnings.Visible() {
			below[0] = widgets.AtLeast(0, warnings.MinSize().Height-lacking, container.NewVScroll(warnings))
			folder.Set(translations.T("card.risksScroll"), p.Coral)
		}
	}
	if size := fyne.NewSize(c.host.Width, float32(rows)); size != c.listedFor {
		c.listedFor = size // otherwise the listing stays, and keeps its place
		c.listing = textview.NewListing(p, c.content.Lines, c.host.Width, rows)
	}
	count, scrolls := c.listing.Rows()
	lines := len(c.content.Lines)
	switch {
	case scrolls:
		details.Add(widgets.NewText(translations.T("card.scrolls", "Count", count), widgets.Detail, p.Amber).Whole())
	case lines > 1 && c.request.Call.Command != "":
		details.Add(widgets.NewText(translations.T("card.lines", "Count", lines), widgets.Detail, p.Dim).Whole())
	}
	widgets.Fill(c.body, append([]fyne.CanvasObject{c.listing}, below...)...)
}

// warnings gives the risks and the notes, whole.
func (c *Card) warnings() (parts []fyne.CanvasObject) {
	p := c.host.Palette
	for _, risk := range c.content.Risks {
		text := widgets.Prose(risk, widgets.Body, p.Coral, c.host.Width-markRoom)
		parts = append(parts, widgets.Row(8, widgets.NewIcon(widgets.Triangle, p.Coral), widgets.Grow(text)))
	}
	for _, note := range c.content.Notes {
		parts = append(parts, widgets.Prose(note, widgets.Detail, p.Dim, c.host.Width))
	}
	return parts
}

// showButtons makes the buttons of a request that takes a yes or a no: a call, or a plan.
func (c *Card) showButtons() {
	p := c.host.Palette
	keys := c.host.Shortcuts
	deny := c.own(widgets.NewShortcutButton(p, c.content.No, keys.Deny, widgets.Ordinary, func() { c.deny(c.host.Via) }))
	denyMore := c.arrow("card.denyMore", widgets.Ordinary, denyDrawer)
	allow := c.own(widgets.NewShortcutButton(p, c.content.Yes, keys.Allow, widgets.Primary, func() {
		c.answer(core.Allow{Request: c.ID()})
	}))
	c.terminals = []widgets.Button{c.terminalButton("card.terminal"), c.terminalButton("way.terminal")}
	c.refusals = append([]widgets.Button{deny, denyMore}, c.terminals...)
	c.approvals = []widgets.Button{allow}
	c.denying = widgets.Row(2, deny.Tile, denyMore.Tile)
	c.allowing = widgets.Row(2, allow.Tile)
	if c.content.CanAllowMore || len(c.content.Modes) > 0 {
		allowMore := c.arrow("card.allowMore", widgets.Primary, allowDrawer)
		c.approvals = append(c.approvals, allowMore)
		c.allowing.Add(allowMore.Tile)
	}
}

// fitButtons gives the way to the terminal the longest label that has room. With none, it is only in Deny's menu.
func (c *Card) fitButtons() {
	if theme.Touch {
		answers := widgets.Row(0, c.denying, widgets.Space(), c.allowing) // as far apart as they can be
		widgets.Fill(c.footer, widgets.Grow(widgets.Column(4, c.terminals[0].Tile, answers)))
		return
	}
	spare := c.host.Width - c.denying.MinSize().Width - c.allowing.MinSize().Width - buttonGap
	if spare < 0 {
		widgets.Fill(c.footer, widgets.Space(), widgets.Column(4, c.denying, c.allowing))
		return
	}
	parts := []fyne.CanvasObject{widgets.Space(), widgets.Row(buttonGap, c.denying, c.allowing)}
	at := slices.IndexFunc(c.terminals, func(b widgets.Button) bool { return b.MinSize().Width+buttonGap <= spare })
	if at < 0 && c.host.Menus == nil {
		at = len(c.terminals) - 1
	}
	if at >= 0 {
		parts = slices.Insert(parts, 0, fyne.CanvasObject(c.terminals[at].Tile))
	}
	widgets.Fill(c.footer, parts...)
}

// showAlike offers to answer identical requests together. The buttons answer only the requests that their labels
// count, and none that comes later.
func (c *Card) showAlike() {
	p := c.host.Palette
	ids := append(slices.Clone(c.alike), c.ID())
	all := func(key string, action func(id string) core.Action) fyne.CanvasObject {
		return c.own(widgets.NewButton(p, translations.T(key, "N", len(ids)), widgets.Ordinary, func() {
			actions := make([]core.Action, len(ids))
			for i, id := range ids {
				actions[i] = action(id)
			}
			if !c.request.Outlined {
				c.send(c.host.Via, func(error) {}, actions...)
			}
		})).Tile
	}
	widgets.ShowIf(len(c.alike) > 0, c.together)
	widgets.Fill(c.together,
		widgets.Grow(widgets.NewText(translations.T("card.alike", "Count", len(c.alike)), widgets.Detail, p.Dim)),
		all("card.denyAll", func(id string) core.Action { return core.Deny{Request: id} }),
		all("card.allowAll", func(id string) core.Action { return core.Allow{Request: id} }),
	)
	c.fit()
	c.Refresh()
	c.Settle()
}
