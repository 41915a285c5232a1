package card

import (
	"image/color"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
)

const (
	optionInset = 44 // an option's number and margins
	boxRoom     = 24
	// A question gets this much more height than a command, having no risks or drawers.
	questionRoom = 120
)

// asking takes a card through its questions, one at a time, and sends all the answers at the end.
type asking struct {
	present.Answering

	card          *Card
	heading, list *fyne.Container
	scroll        *container.Scroll
	options       []option
	wrappedFor    float32
	corner        *fyne.Container // in the card's first row

	// These two are nil if the card has no field of its own.
	text    *field
	textRow fyne.CanvasObject
	written map[int]string // in that field, by the question's place
}

type option struct {
	tile *widgets.Tile
	text *fyne.Container
	box  *widgets.Icon
}

func newAsking(c *Card) *asking {
	a := &asking{Answering: present.Answering{Questions: c.content.Questions}, card: c, corner: widgets.Row(4)}
	a.written = map[int]string{}
	if given := c.host.Draft.Answers(); len(given) < len(a.Questions) {
		a.Answers = given
	}
	c.wish.Add(a.corner)
	a.show()
	return a
}

func (a *asking) show() {
	c := a.card
	a.options = nil
	a.wrappedFor = 0
	a.heading = widgets.Column(4)
	a.list = widgets.Column(4, a.heading)
	for i := range a.Question().Options {
		a.options = append(a.options, a.newOption(i))
		a.list.Add(a.options[i].tile)
	}
	a.scroll = container.NewVScroll(a.list)
	a.text = nil
	a.textRow = nil
	if c.host.Composer != nil {
		a.showCorner()
		return
	}
	if a.Question().FreeText {
		submit := func(typed string) { c.Reply(typed, func(error) {}) }
		a.text, a.textRow = c.newField(translations.T("card.answerHint"), translations.T("card.send"), submit)
	}
	a.showFooter()
}

// showCorner puts the buttons in the card's first row, which leaves the conversation a row more.
func (a *asking) showCorner() {
	c := a.card
	p := c.host.Palette
	button := func(key string, shape widgets.Shape, shown bool, action func()) fyne.CanvasObject {
		tile := widgets.NewIconTile(p, translations.T(key), shape, action)
		c.ownTile(tile)
		widgets.ShowIf(shown, tile)
		return tile
	}
	widgets.Fill(a.corner,
		widgets.NewText(a.Place(), widgets.Detail, p.Dim).Whole(),
		button("card.back", widgets.Left, len(a.Answers) > 0, a.back),
		button("card.terminal", widgets.Prompt, c.content.CanReturn, c.handBack),
	)
	c.footer.Hide()
}

func (a *asking) showFooter() {
	c := a.card
	p := c.host.Palette
	terminal := c.terminalButton("card.terminal")
	c.refusals = []widgets.Button{terminal}
	hint := a.Place()
	if key := c.host.Shortcuts.Allow; key != "" {
		hint = present.Join(hint, translations.T("card.byKeyboard", "Shortcut", key))
	}
	row := widgets.Row(buttonGap, terminal.Tile, widgets.Space(), widgets.NewText(hint, widgets.Detail, p.Dim))
	if len(a.Answers) > 0 {
		row.Add(c.own(widgets.NewButton(p, translations.T("card.back"), widgets.Ordinary, a.back)).Tile)
	}
	widgets.Fill(c.footer, widgets.Grow(row))
}

func (a *asking) newOption(i int) option {
	c := a.card
	p := c.host.Palette
	o := option{text: widgets.Stack(), box: widgets.NewIcon(widgets.Box, p.Dim)}
	widgets.ShowIf(a.Question().Several, o.box)
	number := widgets.NewText(strconv.Itoa(i+1), widgets.Detail, p.Dim).Whole()
	row := widgets.Row(8, widgets.AtLeast(10, 0, number), o.box, widgets.Grow(o.text))
	padding := float32(8)
	if c.host.Menus != nil {
		padding = 5
	}
	page := len(a.Answers)
	o.tile = widgets.NewTile(p, widgets.Pad(padding, 12, row), func() {
		if !c.settling.Pending() && page == len(a.Answers) {
			a.choose(i)
		}
	})
	o.tile.Name = a.Question().Options[i].Value
	o.tile.SetTones(p.Panel, p.Hover)
	o.tile.OnFocused = func() { a.reveal(i) }
	c.ownTile(o.tile)
	return o
}

// wrap fills in the texts. The tiles stay, since one of them may have the keyboard.
func (a *asking) wrap(width float32) {
	p := a.card.host.Palette
	q := a.Question()
	a.wrappedFor = width
	prose := func(text string, face widgets.Face, ink color.NRGBA) fyne.CanvasObject {
		return widgets.Prose(text, face, ink, width)
	}
	heading := []fyne.CanvasObject{prose(q.Text, widgets.Title, p.Text)}
	if q.Several {
		heading = append(heading, prose(translations.T("card.pickSeveral"), widgets.Detail, p.Dim))
		width -= boxRoom
	}
	widgets.Fill(a.heading, widgets.Pad(4, 0, widgets.Column(4, heading...)))
	width -= optionInset
	for i, offered := range q.Options {
		label := widgets.NewText(offered.Label, widgets.Body, p.Text).Whole()
		description := widgets.NewText(offered.Description, widgets.Detail, p.Dim).Whole()
		text := widgets.Row(12, label, description)
		if text.MinSize().Width > width {
			text = widgets.Column(2, prose(offered.Label, widgets.Body, p.Text))
			if offered.Description != "" {
				text.Add(prose(offered.Description, widgets.Detail, p.Dim))
			}
		}
		widgets.Fill(a.options[i].text, text)
	}
}

func (a *asking) fit() {
	c := a.card
	if width := c.host.Width - 8; width != a.wrappedFor {
		a.wrap(width)
	}
	var below []fyne.CanvasObject
	if a.textRow != nil {
		below = append(below, a.textRow)
	}
	most := float32(c.host.MaxRows)*textview.ListingRowHeight + questionRoom
	if c.fitted {
		most = c.bodyRoom()
	}
	height := a.list.MinSize().Height
	if height > most {
		count := translations.T("card.optionsScroll", "N", len(a.options))
		hint := widgets.NewText(count, widgets.Detail, c.host.Palette.Amber)
		below = slices.Insert(below, 0, fyne.CanvasObject(hint))
		height = most - hint.MinSize().Height - bodyGap
	}
	widgets.Fill(c.body, append([]fyne.CanvasObject{widgets.AtLeast(0, height, a.scroll)}, below...)...)
}

// reveal scrolls an option into view.
func (a *asking) reveal(i int) {
	tile := a.options[i].tile
	top := tile.Position().Y
	lowest := top + tile.Size().Height - a.scroll.Size().Height
	a.scroll.ScrollToOffset(fyne.NewPos(0, min(max(a.scroll.Offset.Y, lowest), top)))
}

func (a *asking) choose(i int) {
	c := a.card
	if !a.Question().Several {
		a.give(a.Question().Options[i].Value, func(error) {})
		c.Settle() // a second click must not answer the next question
		return
	}
	a.Toggle(i)
	a.mark(a.typed())
	c.extend()
	if c.host.Composer != nil && !a.options[i].tile.Focused() {
		c.host.Composer.BeginReply() // so that Enter sends what was clicked
	}
	c.tellComposer()
}

func (a *asking) typed() string {
	switch {
	case a.card.host.Composer != nil:
		return a.card.host.Composer.TypedReply()
	case a.text != nil:
		return a.text.Text
	}
	return ""
}

// mark shows which options would be sent.
func (a *asking) mark(typed string) {
	p := a.card.host.Palette
	picked, _, _ := a.Read(typed)
	for i, o := range a.options {
		if slices.Contains(picked, i) {
			o.box.Set(widgets.TickedBox, p.Text)
			o.tile.SetTones(p.Hover, p.Hover)
		} else {
			o.box.Set(widgets.Box, p.Dim)
			o.tile.SetTones(p.Panel, p.Hover)
		}
	}
	if typed != "" && len(picked) > 0 {
		a.reveal(picked[len(picked)-1])
	}
}

// key lets a number pick an option, the arrows move among the options, and Enter send several.
func (a *asking) key(tile *widgets.Tile, name fyne.KeyName) (taken bool) {
	at := slices.IndexFunc(a.options, func(o option) bool { return o.tile == tile })
	switch n, _ := strconv.Atoi(string(name)); {
	case n >= 1 && n <= len(a.options):
		a.options[n-1].tile.OnTapped()
	case at < 0:
		return false
	case name == fyne.KeyDown:
		widgets.Focus(a.options[min(at+1, len(a.options)-1)].tile)
	case name == fyne.KeyUp:
		widgets.Focus(a.options[max(at-1, 0)].tile)
	case name == fyne.KeyReturn && a.Question().Several && a.card.host.Composer != nil && a.typed() != "":
		a.card.host.Composer.BeginReply() // the field sends its own text
	case name == fyne.KeyReturn && a.Question().Several:
		a.card.Reply(a.typed(), func(error) {})
	default:
		return false
	}
	return true
}

func (a *asking) takeKeyboard() {
	switch c := a.card; {
	case c.host.Composer != nil:
		c.host.Composer.BeginReply()
	case len(a.options) > 0:
		c.takeKeyboard(a.options[0].tile)
	case a.text != nil:
		c.takeKeyboard(a.text)
	}
}

// submit gives what is picked and what is typed as one answer, and reports whether the question takes that.
func (a *asking) submit(typed string, done func(error)) bool {
	answer := a.Answer(typed)
	if answer != "" {
		a.give(answer, done)
	}
	return answer != ""
}

func (a *asking) give(answer string, done func(error)) {
	c := a.card
	from := len(a.Answers)
	if all := a.Give(answer); all != nil {
		c.send(c.host.Via, done, core.Answer{Request: c.ID(), Answers: all})
		return
	}
	a.turned(from)
	c.host.Do(func() { done(nil) })
}

func (a *asking) back() {
	from := len(a.Answers)
	a.Back()
	a.turned(from)
	a.card.Settle()
}

// turned shows another question. from is the place of the one that was shown.
func (a *asking) turned(from int) {
	c := a.card
	c.host.Draft.SetAnswers(a.Answers)
	if c.host.Composer == nil {
		a.written[from] = c.host.Draft.Get()
		c.host.Draft.Set(a.written[len(a.Answers)])
	}
	hadKeyboard := c.typing || c.host.Menus != nil && c.Holds(c.host.Menus.Focused())
	a.show()
	c.fit()
	c.relayout()
	c.extend()
	if c.host.Composer == nil { // the card's own Send is clicked too
		c.Settle()
	}
	if hadKeyboard {
		a.takeKeyboard()
	}
	c.tellComposer()
}
