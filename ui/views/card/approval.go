package card

import (
	"slices"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/diffview"
	"skerry/ui/widgets/theme"
)

const markRoom = 26

// showApproval fills in a request that takes a yes or a no: a call, or a plan.
func (c *Card) showApproval() {
	p := c.host.Palette
	r := c.request
	lines := present.CallLines(r.Call, r.Cwd, r.Risks)
	if r.Outlined {
		lines = present.TextLines(translations.T("card.loading"), present.AsideLine)
	} else if r.Kind == core.PlanKind {
		lines = present.TextLines(r.Plan, present.ProseLine)
	}
	view := diffview.New(p, lines, c.host.Width, c.host.MaxRows)
	parts := []fyne.CanvasObject{view}
	for _, reason := range present.Risks(r.Risks) {
		parts = append(
			parts,
			widgets.Row(
				8,
				widgets.NewIcon(widgets.Triangle, p.Coral),
				widgets.Grow(widgets.Prose(reason, widgets.Body, p.Coral, c.host.Width-markRoom)),
			),
		)
	}
	details := widgets.Row(8, widgets.Space())
	if r.Cwd != "" && r.Kind == core.Approval {
		details = widgets.Row(
			8,
			widgets.Grow(
				widgets.NewText(
					translations.T("card.folder", "Path", present.SafeLine(present.PathTail(r.Cwd))),
					widgets.Detail,
					p.Dim,
				),
			),
		)
	}
	switch rows, scrolls := view.Rows(); {
	case scrolls:
		details.Add(widgets.NewText(translations.T("card.scrolls", "Count", rows), widgets.Detail, p.Amber).Whole())
	case len(lines) > 1 && r.Call.Command != "":
		details.Add(widgets.NewText(translations.T("card.lines", "Count", len(lines)), widgets.Detail, p.Dim).Whole())
	}
	if r.Call.ByHand {
		parts = append(parts, widgets.Prose(translations.T("card.overrides"), widgets.Detail, p.Dim, c.host.Width))
	}
	if r.AsksAgain {
		parts = append(parts, widgets.NewText(translations.T("card.asksAgain"), widgets.Detail, p.Dim))
	}
	widgets.Fill(c.body, append(parts, details)...)
	c.showButtons()
}

func (c *Card) showButtons() {
	p := c.host.Palette
	keys := c.host.Shortcuts
	no := translations.T("card.deny")
	yes := translations.T("card.allow")
	if c.request.Kind == core.PlanKind {
		no = translations.T("card.sendBack")
		yes = translations.T("card.approve")
	}
	if c.request.AsksAgain {
		yes = translations.T("card.letThrough")
	}
	terminal := c.terminalButton("card.terminal")
	deny := widgets.NewShortcutButton(p, no, keys.Deny, widgets.Ordinary, func() { c.answer(core.Deny{Request: c.ID()}) })
	denyMore := widgets.NewIconButton(
		p,
		translations.T("card.denyMore"),
		widgets.Down,
		widgets.Ordinary,
		func() { c.toggle(denyDrawer) },
	)
	allow := widgets.NewShortcutButton(
		p,
		yes,
		keys.Allow,
		widgets.Primary,
		func() { c.answer(core.Allow{Request: c.ID()}) },
	)
	c.refusals = []widgets.Button{terminal, deny, denyMore}
	c.approvals = []widgets.Button{allow}
	allowing := widgets.Row(2, allow.Tile)
	if c.request.Kind == core.Approval {
		more := widgets.NewIconButton(
			p,
			translations.T("card.allowMore"),
			widgets.Down,
			widgets.Primary,
			func() { c.toggle(allowDrawer) },
		)
		c.approvals = append(c.approvals, more)
		allowing.Add(more.Tile)
	}
	denying := widgets.Row(2, deny.Tile, denyMore.Tile)
	if theme.Touch { // as far apart as they can be
		widgets.Fill(
			c.footer,
			widgets.Grow(widgets.Column(4, terminal.Tile, widgets.Row(0, denying, widgets.Space(), allowing))),
		)
	} else {
		if terminal.MinSize().Width+denying.MinSize().Width+allowing.MinSize().Width > footerWidth { // as in German
			terminal = c.terminalButton("way.terminal")
			c.refusals[0] = terminal
		}
		widgets.Fill(c.footer, terminal.Tile, widgets.Space(), denying, allowing)
	}
}

// showAlike offers to answer identical requests together. The buttons are for those that are counted on them, and no later one.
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
	widgets.Fill(
		c.together,
		widgets.Grow(widgets.NewText(translations.T("card.alike", "Count", len(c.alike)), widgets.Detail, p.Dim)),
		all("card.denyAll", func(id string) core.Action { return core.Deny{Request: id} }),
		all("card.allowAll", func(id string) core.Action { return core.Allow{Request: id} }),
	)
	c.Refresh()
	c.settle()
}
