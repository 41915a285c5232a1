package card

import (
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
	if theme.Touch { // what the drawer has brought or moved takes no tap yet
		c.Settle()
	}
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
		c.drawer.Add(c.offerRule(allowDrawer, c.host.Width, func() string { return "" }, c.drawerChanged(arrow)))
	}
	if c.content.WhyNoRule != "" {
		c.drawer.Add(widgets.NewText(c.content.WhyNoRule, widgets.Detail, p.Dim))
	}
}

func (c *Card) fillDenyDrawer() *field {
	reason, row := c.newField(c.content.DenyHint, c.content.DenyLabel, func(text string) {
		c.answer(core.Deny{Request: c.ID(), Reason: text})
	})
	c.reason = reason
	reason.escaped = func() { c.toggle(denyDrawer, nil) }
	widgets.Fill(c.drawer, row)
	if len(c.request.Suggested.Deny) > 0 {
		c.drawer.Add(c.offerRule(denyDrawer, c.host.Width, func() string { return reason.Text }, c.drawerChanged(reason)))
	}
	return reason
}

// offerRule is [Card.always] for a drawer. Under a finger, which slips, the rule first takes a press to be shown.
func (c *Card) offerRule(kind drawerKind, width float32, reason func() string, changed func()) fyne.CanvasObject {
	if !theme.Touch {
		return c.always(kind, width, reason, changed)
	}
	label := translations.T("card.alwaysDeny")
	if kind == allowDrawer {
		label = translations.T("card.alwaysAllow")
	}
	slot := widgets.Stack()
	show := widgets.NewButton(c.host.Palette, label+"…", widgets.Ordinary, func() {
		widgets.Fill(slot, c.always(kind, width, reason, changed))
		c.Settle()
		changed()
	})
	slot.Add(widgets.Row(0, widgets.Space(), show.Tile))
	return slot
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
	var allProjects, anyArguments bool
	rules := func() []core.Rule {
		if anyArguments {
			return present.Widened(literal, allProjects, wider)
		}
		return present.Widened(literal, allProjects, "")
	}
	shown := widgets.Column(0)
	draw := func() { widgets.Fill(shown, rulesView(p, rules(), width)) }
	widen := func(key string, chosen *bool) fyne.CanvasObject {
		box := widgets.NewSwitch(p, translations.T(key), false, func(on bool) {
			*chosen = on
			draw()
			changed()
		})
		c.keepDrawerKeys(box)
		return box
	}
	row := widgets.Row(4, widen("card.allProjects", &allProjects))
	if wider != "" {
		row.Add(widen("card.anyArguments", &anyArguments))
	}
	row.Add(widgets.Space())
	save := widgets.NewButton(p, label, widgets.Ordinary, func() {
		c.answer(core.SaveRulesAndDecide{Request: c.ID(), Rules: rules(), Reason: reason()})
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
	f.Text = c.host.Draft.Get()
	f.OnChanged = func(text string) {
		c.extend()
		c.host.Draft.Set(text)
	}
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
