package window

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/present/steering"
	"skerry/ui/views/launcher"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	briefWidth = 700
	// The dialog's title, buttons and margins take this much of the window's height, with a line for an error.
	briefMargin = 180
	briefRow    = 19
	// The brief has as many rows as there is room for, within these bounds.
	fewestBriefRows = 2
	mostBriefRows   = 24
)

// handOffDialog lets the user choose an agent and how it starts, and read and edit what it will be told.
type handOffDialog struct {
	*frame
	action                core.HandOff
	chosen                core.LaunchChoices
	content, agents, foot *fyne.Container
	picker                *launcher.Picker
	instruction, editor   *widgets.Field
	size                  *widgets.Text
	start                 widgets.Button
	width                 float32
	limit                 int
	busy                  bool
	draft                 core.HandOffDraft
}

func (f *frame) handOff(session core.Session, review bool) {
	kind := "handoff."
	if review {
		kind = "review."
	}
	d := newHandOffDialog(f, kind)
	d.action = core.HandOff{Session: session.ID, Review: review}
	stored := f.drafts.of(session.ID)
	d.draft = *d.part(&stored)
	d.instruction.SetText(d.draft.Instruction)
	d.instruction.OnChanged = func(text string) {
		d.draft.Instruction = text
		d.keepDraft()
	}
	if !review && session.Busy() {
		label := translations.T("handoff.stop", "Agent", present.Join(session.Label))
		stop := widgets.NewSwitch(f.palette, label, false, func(on bool) { d.action.Stop = on })
		d.foot.Objects = slices.Insert(d.foot.Objects, 0, fyne.CanvasObject(stop))
	}
	f.dialogs.Open(translations.T(kind+"title", "Title", present.Title(&session)), d.content, nil, d.start.Tile)
	if f.hasKeyboard() {
		f.canvas.Focus(d.instruction)
	}
	d.check()
	d.fit()
	fail := f.dialogs.Finish(present.Problem)
	widgets.Ask(f.env, core.LaunchOptions{Machine: session.Machine}, func(menu core.LaunchMenu, err error) {
		takers, proposed := steering.Takers(&session, menu, review)
		switch {
		case len(takers) > 0:
			d.offer(takers, takers[proposed].Name)
		case review:
			fail(cmp.Or(err, error(core.NewMessage("review.nobody"))))
		default:
			fail(cmp.Or(err, error(core.NewMessage("launch.noAgents"))))
		}
	})
	widgets.Ask(f.env, core.Brief{Session: session.ID, Review: review}, func(briefing core.Briefing, err error) {
		d.editor.SetPlaceHolder("")
		if err != nil {
			fail(err)
			return
		}
		d.showBrief(briefing)
	})
}

// part gives the part of a session's draft that the dialog is for.
func (d *handOffDialog) part(draft *core.Draft) *core.HandOffDraft {
	if d.action.Review {
		return &draft.Review
	}
	return &draft.HandOff
}

func (d *handOffDialog) keepDraft() {
	stored := d.drafts.of(d.action.Session)
	*d.part(&stored) = d.draft
	d.drafts.set(stored)
}

// showBrief shows a new brief, unless the user has edited an earlier one. Emptying the field discards that edit.
func (d *handOffDialog) showBrief(briefing core.Briefing) {
	d.limit = briefing.Limit
	d.editor.Enable()
	d.editor.SetText(cmp.Or(d.draft.Brief, present.WithoutMarks(briefing.Text)))
	d.editor.OnChanged = func(text string) {
		d.draft.Brief = text
		d.keepDraft()
		d.check()
	}
}

// newHandOffDialog builds the dialog, with the texts whose keys begin with kind.
func newHandOffDialog(f *frame, kind string) *handOffDialog {
	p := f.palette
	d := &handOffDialog{
		frame:       f,
		agents:      widgets.AtLeast(0, widgets.ButtonHeight, widgets.Stack()),
		size:        widgets.NewText("", widgets.Detail, p.Dim).Whole(),
		instruction: widgets.NewField(translations.T("handoff.instruction")),
		editor:      widgets.NewArea(translations.T("handoff.writing"), fewestBriefRows),
		width:       briefWidth,
	}
	if theme.Touch {
		d.width = f.dialogs.Width()
	}
	d.picker = launcher.NewPicker(p, f.canvas, d.width, d.fit)
	d.editor.TextStyle = widgets.Code.Style
	d.editor.OnChanged = func(string) { d.check() }
	d.editor.Disable()
	d.start = widgets.NewButton(p, translations.T(kind+"start"), widgets.Primary, d.send)
	d.foot = widgets.Row(8, widgets.Space(), d.size)
	help := widgets.Paragraph(translations.T(kind+"help"), widget.LowImportance)
	form := widgets.Column(8, d.agents, d.instruction, d.picker.Content, help, d.editor, d.foot)
	d.content = widgets.AtLeast(d.width, 0, form)
	return d
}

// fit gives the brief the height that the rest of the dialog leaves in the window.
func (d *handOffDialog) fit() {
	d.editor.SetMinRowsVisible(fewestBriefRows)
	d.dialogs.Rearrange()
	spare := d.canvas.Size().Height - briefMargin - d.content.MinSize().Height
	d.editor.SetMinRowsVisible(min(fewestBriefRows+max(int(spare/briefRow), 0), mostBriefRows))
	d.dialogs.Rearrange()
}

func (d *handOffDialog) offer(takers []steering.Taker, proposed string) {
	choices := make([]widgets.Choice, len(takers))
	for i, taker := range takers {
		choices[i] = widgets.Choice{Value: taker.Name, Label: taker.Caption}
	}
	var row *widgets.Choices
	choose := func(name string) {
		row.Set(name)
		at := slices.IndexFunc(takers, func(taker steering.Taker) bool { return taker.Name == name })
		d.choose(takers[at].LaunchOption)
	}
	row = widgets.NewChoices(d.palette, choices, choose)
	widgets.Fill(d.agents, widgets.Wrap(d.width, 4, row.Objects...))
	choose(proposed)
}

// choose turns to an agent. What was picked for another agent would mean nothing to this one.
func (d *handOffDialog) choose(offer core.LaunchOption) {
	if offer.Name == d.action.Agent {
		return
	}
	offer.Modes = steering.HandOffModes(offer, d.action.Review, theme.Touch)
	d.action.Agent = offer.Name
	d.chosen = core.LaunchChoices{}
	d.picker.Show(offer, &d.chosen)
	d.check()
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
	d.action.Instruction = d.instruction.Text
	d.action.Model = d.chosen.Model
	d.action.Mode = d.chosen.Mode
	d.busy = true
	d.check()
	finish := d.dialogs.Finish(present.Problem)
	d.env.Send(d.action, func(err error) {
		d.busy = false
		d.check()
		finish(err)
		if err == nil {
			d.draft = core.HandOffDraft{}
			d.keepDraft()
			d.openLaunched(d.action.Ticket)
		}
	})
}
