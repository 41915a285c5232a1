package card

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/kit"
	"skerry/ui/theme"
)

// A drawer holds a button's further choices. It opens below the buttons, so they stay where they are.
type drawerKind int

const (
	noDrawer drawerKind = iota
	reasonDrawer
	sessionDrawer
)

func (c *Card) toggle(kind drawerKind) {
	if c.opened == reasonDrawer {
		c.host.Keyboard.Return()
	}
	if c.opened == kind {
		kind = noDrawer
	}
	c.opened = kind
	var field *reasonField
	switch kind {
	case reasonDrawer:
		field = c.fillReasonDrawer()
	case sessionDrawer:
		c.fillSessionDrawer()
	case noDrawer:
	}
	kit.ShowIf(kind != noDrawer, c.drawer)
	c.Refresh()
	c.host.Resized()
	if field != nil {
		c.host.Keyboard.Take(field)
	}
}

func (c *Card) fillSessionDrawer() {
	p := c.host.Palette
	scope := translations.T("card.scopeCall")
	if c.request.Call.OnlyEdits() {
		scope = translations.T("card.scopeFiles", "Count", len(c.request.Call.Changes))
	}
	allow := kit.NewButton(p, translations.T("card.allowSession"), kit.Ordinary, func() {
		c.answer(core.Allow{Request: c.request.ID, ForSession: true})
	})
	kit.Fill(c.drawer, kit.Row(12, kit.Space(), kit.NewText(scope, kit.Detail, p.Dim), allow.Tile))
}

func (c *Card) fillReasonDrawer() *reasonField {
	p := c.host.Palette
	field := &reasonField{escaped: func() { c.toggle(reasonDrawer) }}
	field.ExtendBaseWidget(field)
	field.PlaceHolder = translations.T("card.reasonHint")
	field.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	submit := func() { c.answer(core.Deny{Request: c.request.ID, Reason: field.Text}) }
	field.OnSubmitted = func(string) { submit() }
	field.OnChanged = func(string) { c.host.Send(core.Extend{Request: c.request.ID}, nil) }
	field.OnChanged("")
	field.pressed = func() { c.host.Keyboard.Take(field) }
	deny := kit.NewButton(p, translations.T("card.denyReason"), kit.Ordinary, submit)
	kit.Fill(c.drawer, kit.Row(8, kit.Grow(container.NewThemeOverride(field, theme.Theme{Palette: p})), deny.Tile))
	return field
}

type reasonField struct {
	widget.Entry
	escaped, pressed func()
}

func (f *reasonField) TypedKey(key *fyne.KeyEvent) {
	if key.Name == fyne.KeyEscape {
		f.escaped()
		return
	}
	f.Entry.TypedKey(key)
}

// Tapped asks for the keyboard again, since the user may have been to another window meanwhile.
func (f *reasonField) Tapped(event *fyne.PointEvent) {
	f.pressed()
	f.Entry.Tapped(event)
}
