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

// A drawer holds a button's further choices where there is no room for a menu. It opens on the side towards which the
// card grows, so the buttons stay where they are.
type drawerKind int

const (
	noDrawer drawerKind = iota
	denyDrawer
	allowDrawer
)

const ruleRows = 4

// arrow makes the button that offers the further choices.
func (c *Card) arrow(key string, weight widgets.Weight, kind drawerKind) widgets.Button {
	var button widgets.Button
	button = widgets.NewIconButton(c.host.Palette, translations.T(key), widgets.Down, weight, func() {
		if c.host.Menus != nil {
			c.showMenu(kind, widgets.AreaOf(button.Tile))
		} else {
			c.toggle(kind, button.Tile)
		}
	})
	return c.own(button)
}

// toggle opens or closes a drawer. An open drawer has the keyboard, so that Esc can close it.
func (c *Card) toggle(kind drawerKind, arrow *widgets.Tile) {
	c.returnKeyboard()
	if c.opened == kind {
		kind = noDrawer
	}
	c.opened = kind
	var focus fyne.Focusable
	switch kind {
	case denyDrawer:
		focus = c.fillDenyDrawer()
	case allowDrawer:
		c.fillAllowDrawer(arrow)
		if !theme.Touch { // on a phone, any focus brings up the keyboard
			focus = arrow
		}
	case noDrawer:
	}
	widgets.ShowIf(kind != noDrawer, c.drawer)
	c.fit()
	c.relayout()
	c.extend()
	if focus != nil {
		c.takeKeyboard(focus)
	}
}

func (c *Card) fillAllowDrawer(arrow *widgets.Tile) {
	p := c.host.Palette
	if !c.content.CanAllowMore {
		modes := []fyne.CanvasObject{widgets.NewText(translations.T("card.modes"), widgets.Detail, p.Dim)}
		for _, mode := range c.modeCommands() {
			modes = append(modes, c.own(widgets.NewButton(p, mode.Label, widgets.Ordinary, mode.Run)).Tile)
		}
		widgets.Fill(c.drawer, widgets.Wrap(c.host.Width, 8, modes...))
		return
	}
	scope := widgets.NewText(c.content.SessionScope, widgets.Detail, p.Dim)
	session := c.own(widgets.NewButton(p, translations.T("card.allowSession"), widgets.Ordinary, c.allowForSession))
	widgets.Fill(c.drawer, widgets.Wrap(c.host.Width, 12, widgets.Space(), scope, session.Tile))
	if len(c.request.Suggested.Allow) > 0 {
		c.drawer.Add(c.always(allowDrawer, c.host.Width, func() string { return "" }, c.drawerChanged(arrow)))
	}
	if c.content.WhyNoRule != "" {
		c.drawer.Add(widgets.NewText(c.content.WhyNoRule, widgets.Detail, p.Dim))
	}
}

func (c *Card) fillDenyDrawer() *field {
	reason, row := c.newField(c.content.DenyHint, c.content.DenyLabel, func(text string) {
		c.answer(core.Deny{Request: c.ID(), Reason: text})
	})
	reason.escaped = func() { c.toggle(denyDrawer, nil) }
	widgets.Fill(c.drawer, row)
	if len(c.request.Suggested.Deny) > 0 {
		c.drawer.Add(c.always(denyDrawer, c.host.Width, func() string { return reason.Text }, c.drawerChanged(reason)))
	}
	return reason
}

// drawerChanged gives what to do after a click in a drawer, which takes the focus from where it was.
func (c *Card) drawerChanged(focus fyne.Focusable) func() {
	return func() {
		c.relayout()
		if c.typing && !theme.Touch {
			c.takeKeyboard(focus)
		}
	}
}

// always shows the rules that its button would save. They start literal and for this project; the user can widen them.
func (c *Card) always(kind drawerKind, width float32, reason func() string, changed func()) fyne.CanvasObject {
	p := c.host.Palette
	label := translations.T("card.alwaysDeny")
	literal := c.request.Suggested.Deny
	wider := ""
	if kind == allowDrawer {
		label = translations.T("card.alwaysAllow")
		literal = c.request.Suggested.Allow
		wider = c.request.Suggested.Wider
	}
	rules := slices.Clone(literal)
	shown := widgets.Column(0)
	draw := func() { widgets.Fill(shown, rulesView(p, rules, width)) }
	widen := func(name string, change func(rule *core.Rule, literal core.Rule, on bool)) fyne.CanvasObject {
		box := widgets.NewSwitch(p, name, false, func(on bool) {
			for i := range rules {
				change(&rules[i], literal[i], on)
			}
			draw()
			changed()
		})
		c.keepDrawerKeys(box)
		return box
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
	save := widgets.NewButton(p, label, widgets.Ordinary, func() {
		c.answer(core.SaveRulesAndDecide{Request: c.ID(), Rules: slices.Clone(rules), Reason: reason()})
	})
	c.keepDrawerKeys(save.Tile)
	row.Add(save.Tile)
	draw()
	return widgets.Column(8, shown, widgets.Wrap(width, 4, row.Objects...))
}

// keepDrawerKeys lets Esc close a drawer from one of its tiles. In a popup, Y and N must not answer the card below.
func (c *Card) keepDrawerKeys(tile *widgets.Tile) {
	tile.Once = true
	if c.host.Menus == nil {
		c.ownTile(tile)
	}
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
