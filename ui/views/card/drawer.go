package card

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

// A drawer holds a button's further choices. It opens below the buttons, so they stay where they are.
type drawerKind int

const (
	noDrawer drawerKind = iota
	denyDrawer
	allowDrawer
)

const ruleRows = 4

func (c *Card) toggle(kind drawerKind) {
	c.returnKeyboard()
	if c.opened == kind {
		kind = noDrawer
	}
	c.opened = kind
	var reason *field
	switch kind {
	case denyDrawer:
		reason = c.fillDenyDrawer()
	case allowDrawer:
		c.fillAllowDrawer()
	case noDrawer:
	}
	widgets.ShowIf(kind != noDrawer, c.drawer)
	c.relayout()
	c.extend()
	if reason != nil {
		c.takeKeyboard(reason)
	}
}

func (c *Card) fillAllowDrawer() {
	p := c.host.Palette
	scope := widgets.NewText(c.content.SessionScope, widgets.Detail, p.Dim)
	session := widgets.NewButton(p, translations.T("card.allowSession"), widgets.Ordinary, func() {
		c.answer(core.Allow{Request: c.ID(), ForSession: true})
	})
	widgets.Fill(c.drawer, widgets.Wrap(c.host.Width, 12, widgets.Space(), scope, session.Tile))
	if suggested := c.request.Suggested; len(suggested.Allow) > 0 {
		noReason := func() string { return "" }
		c.drawer.Add(c.always(translations.T("card.alwaysAllow"), suggested.Allow, suggested.Wider, noReason))
	}
	if c.content.WhyNoRule != "" {
		c.drawer.Add(widgets.NewText(c.content.WhyNoRule, widgets.Detail, p.Dim))
	}
}

func (c *Card) fillDenyDrawer() *field {
	reason, row := c.newField(c.content.DenyHint, c.content.DenyLabel, func(text string) {
		c.answer(core.Deny{Request: c.ID(), Reason: text})
	})
	reason.escaped = func() { c.toggle(denyDrawer) }
	widgets.Fill(c.drawer, row)
	if rules := c.request.Suggested.Deny; len(rules) > 0 {
		c.drawer.Add(c.always(translations.T("card.alwaysDeny"), rules, "", func() string { return reason.Text }))
	}
	return reason
}

// always shows the rules that its button would save. They start literal and for this project; the user can widen them.
func (c *Card) always(label string, literal []core.Rule, wider string, reason func() string) fyne.CanvasObject {
	p := c.host.Palette
	rules := slices.Clone(literal)
	shown := widgets.Column(0)
	draw := func() { widgets.Fill(shown, rulesView(p, rules, c.host.Width)) }
	widen := func(name string, change func(rule *core.Rule, literal core.Rule, on bool)) fyne.CanvasObject {
		return widgets.NewSwitch(p, name, false, func(on bool) {
			for i := range rules {
				change(&rules[i], literal[i], on)
			}
			draw()
			c.relayout()
		})
	}
	row := widgets.Row(4, widen(translations.T("card.allProjects"), func(rule *core.Rule, literal core.Rule, on bool) {
		rule.Project = literal.Project
		if on {
			rule.Project = ""
		}
	}))
	if wider != "" {
		row.Add(widen(translations.T("card.anyArguments"), func(rule *core.Rule, literal core.Rule, on bool) {
			rule.Pattern = literal.Pattern
			if on {
				rule.Pattern = wider
			}
		}))
	}
	row.Add(widgets.Space())
	row.Add(widgets.NewButton(p, label, widgets.Ordinary, func() {
		c.answer(core.SaveRulesAndDecide{Request: c.ID(), Rules: slices.Clone(rules), Reason: reason()})
	}).Tile)
	draw()
	return widgets.Column(8, shown, widgets.Wrap(c.host.Width, 4, row.Objects...))
}

// rulesView shows rules that share one scope, whole.
func rulesView(p *theme.Palette, rules []core.Rule, width float32) fyne.CanvasObject {
	lines := present.TextLines(present.RuleScope(rules[0]), present.AsideLine)
	for _, rule := range rules {
		lines = append(lines, present.TextLines(rule.Pattern, present.ProseLine)...)
	}
	view := textview.NewListing(p, lines, width, ruleRows)
	if rows, scrolls := view.Rows(); scrolls {
		hint := widgets.NewText(translations.T("card.scrolls", "Count", rows), widgets.Detail, p.Amber)
		return widgets.Column(4, view, hint)
	}
	return view
}

// A field is a line to type in. It asks for the keyboard when it is clicked.
type field struct {
	widget.Entry
	escaped, pressed func()
}

// newField gives a field, and a row with it and the button that submits it.
func (c *Card) newField(hint, label string, submit func(string)) (*field, fyne.CanvasObject) {
	p := c.host.Palette
	f := &field{escaped: c.returnKeyboard}
	f.ExtendBaseWidget(f)
	f.PlaceHolder = hint
	f.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	f.OnSubmitted = submit
	f.OnChanged = func(string) { c.extend() }
	f.pressed = func() { c.takeKeyboard(f) }
	button := widgets.NewButton(p, label, widgets.Ordinary, func() { submit(f.Text) })
	return f, widgets.Row(8, widgets.Grow(container.NewThemeOverride(f, theme.Theme{Palette: p})), button.Tile)
}

func (f *field) TypedShortcut(shortcut fyne.Shortcut) {
	if _, custom := shortcut.(*desktop.CustomShortcut); custom {
		widgets.PassShortcut(f, shortcut)
	}
	f.Entry.TypedShortcut(shortcut)
}

func (f *field) TypedKey(key *fyne.KeyEvent) {
	if key.Name == fyne.KeyEscape {
		f.escaped()
		return
	}
	f.Entry.TypedKey(key)
}

func (f *field) Tapped(event *fyne.PointEvent) {
	f.pressed()
	f.Entry.Tapped(event)
}
