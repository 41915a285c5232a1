package card

import (
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
)

const (
	optionInset = 64 // an option's number and margins
	// A question gets this much more height than a command, having no risks or drawers.
	questionRoom = 120
)

// asking takes a card through its questions, one at a time, and sends all the answers at the end.
type asking struct {
	card    *Card
	answers []string
	picked  []bool
	options []*widgets.Tile
	text    *field
}

func (a *asking) question() present.Question { return a.card.content.Questions[len(a.answers)] }

func (a *asking) show() {
	c := a.card
	p := a.card.host.Palette
	q := a.question()
	a.picked = make([]bool, len(q.Options))
	a.options = nil
	a.text = nil
	text := widgets.Prose(q.Text, widgets.Title, p.Text, c.host.Width-8)
	list := widgets.Column(4, widgets.Pad(4, 0, text))
	for i, option := range q.Options {
		list.Add(a.optionTile(i, option))
	}
	most := float32(c.host.MaxRows)*textview.ListingRowHeight + questionRoom
	parts := []fyne.CanvasObject{widgets.AtLeast(0, min(list.MinSize().Height, most), container.NewVScroll(list))}
	if q.FreeText {
		var row fyne.CanvasObject
		a.text, row = c.newField(translations.T("card.answerHint"), translations.T("card.send"), a.submit)
		parts = append(parts, row)
	}
	widgets.Fill(c.body, parts...)

	terminal := c.terminalButton("card.terminal")
	c.refusals = []widgets.Button{terminal}
	c.approvals = nil
	footer := []fyne.CanvasObject{terminal.Tile, widgets.Space(), widgets.NewText(a.hint(), widgets.Detail, p.Dim)}
	if len(a.answers) > 0 {
		back := widgets.NewButton(p, translations.T("card.back"), widgets.Ordinary, func() {
			a.turnTo(a.answers[:len(a.answers)-1])
		})
		footer = append(footer, back.Tile)
	}
	widgets.Fill(c.footer, footer...)
	c.settle()
}

func (a *asking) hint() string {
	var hints []string
	if total := len(a.card.request.Questions); total > 1 {
		hints = append(hints, translations.T("card.questionPlace", "N", len(a.answers)+1, "Total", total))
	}
	if a.question().Several {
		hints = append(hints, translations.T("card.pickSeveral"))
	} else if key := a.card.host.Shortcuts.Allow; key != "" {
		hints = append(hints, translations.T("card.byKeyboard", "Shortcut", key))
	}
	return strings.Join(hints, " · ")
}

func (a *asking) optionTile(i int, option present.Option) *widgets.Tile {
	c := a.card
	p := a.card.host.Palette
	width := c.host.Width - optionInset
	text := widgets.Column(2, widgets.Prose(option.Label, widgets.Body, p.Text, width))
	if option.Description != "" {
		text.Add(widgets.Prose(option.Description, widgets.Detail, p.Dim, width))
	}
	tick := widgets.NewIcon(widgets.Ring, p.Faint)
	widgets.ShowIf(a.question().Several, tick)
	number := widgets.NewText(strconv.Itoa(i+1), widgets.Detail, p.Dim).Whole()
	row := widgets.Row(8, widgets.AtLeast(10, 0, number), widgets.Grow(text), tick)
	tile := widgets.NewTile(p, widgets.Pad(8, 12, row), nil)
	tile.Name = option.Value
	tile.SetTones(p.Panel, p.Hover)
	page := len(a.answers)
	tile.OnTapped = func() {
		switch {
		case c.settling.Pending() || page != len(a.answers):
		case !a.question().Several:
			a.give(option.Value)
		default:
			a.picked[i] = !a.picked[i]
			if a.picked[i] {
				tick.Set(widgets.Tick, p.Text)
			} else {
				tick.Set(widgets.Ring, p.Faint)
			}
			c.extend()
		}
	}
	tile.OnKey = a.key
	a.options = append(a.options, tile)
	return tile
}

// key lets a number pick an option, Enter send several, and Esc give the keyboard back.
func (a *asking) key(name fyne.KeyName) (taken bool) {
	switch n, _ := strconv.Atoi(string(name)); {
	case n >= 1 && n <= len(a.options):
		a.options[n-1].OnTapped()
	case name == fyne.KeyEscape:
		a.card.returnKeyboard()
	case name == fyne.KeyReturn && a.question().Several && a.text != nil:
		a.submit(a.text.Text)
	default:
		return false
	}
	return true
}

func (a *asking) takeKeyboard() {
	if len(a.options) > 0 {
		a.card.takeKeyboard(a.options[0])
	} else {
		a.card.takeKeyboard(a.text)
	}
}

// submit gives what is picked and what is typed as one answer.
func (a *asking) submit(typed string) {
	var parts []string
	for i, option := range a.question().Options {
		if a.picked[i] {
			parts = append(parts, option.Value)
		}
	}
	typed = strings.TrimSpace(typed)
	if typed != "" {
		parts = append(parts, typed)
	}
	if len(parts) > 0 && !a.card.settling.Pending() {
		a.give(strings.Join(parts, core.PickSeparator))
	}
}

func (a *asking) give(answer string) {
	answers := append(slices.Clone(a.answers), answer)
	if len(answers) == len(a.card.request.Questions) {
		a.card.answer(core.Answer{Request: a.card.ID(), Answers: answers})
		return
	}
	a.turnTo(answers)
}

func (a *asking) turnTo(answers []string) {
	a.answers = answers
	a.show()
	a.card.relayout()
	a.card.extend()
	if a.card.typing {
		a.takeKeyboard()
	}
}
