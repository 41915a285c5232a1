package window

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/present/steering"
	"skerry/ui/views/launcher"
	"skerry/ui/widgets"
)

// steeringCommands gives the ways to change how a session goes on.
func (r *reader) steeringCommands(s core.Session, not core.DisabledReasons) (commands []widgets.Command) {
	for _, verb := range steering.Verbs(&s, not) {
		commands = append(commands, widgets.Command{Label: verb.Label(), Run: func() { r.steer(verb, s) }})
	}
	return append(commands, widgets.Command{})
}

func (r *reader) steer(verb steering.Verb, s core.Session) {
	if verb == steering.Fork {
		r.once(s.ID, func(done func()) { r.fork(s, done) })
		return
	}
	widgets.Ask(r.env, core.SwitchOptions{Session: s.ID}, func(menu core.SwitchMenu, err error) {
		switch {
		case err != nil:
			r.report(err)
		case verb == steering.ChangeModel:
			r.showSwitchMenu("switch.modelTitle", s, r.modelCommands(s, menu))
		default:
			r.showSwitchMenu("switch.modeTitle", s, r.modeCommands(s, menu))
		}
	})
}

// showSwitchMenu opens a menu under a heading that names the session, which need not be the one on screen.
func (r *reader) showSwitchMenu(heading string, s core.Session, commands []widgets.Command) {
	title := widgets.Command{Label: translations.T(heading, "Title", present.Title(&s))}
	window := r.canvas.Size()
	anchor := widgets.Area{At: fyne.NewPos(window.Width/3, window.Height/6)}
	if s.ID == r.selected && !r.covered {
		anchor = widgets.AreaOf(r.detail.header.more.Tile)
	}
	widgets.ShowMenu(r.palette, r.canvas, anchor, append([]widgets.Command{title}, commands...))
}

func (f *frame) modelCommands(s core.Session, menu core.SwitchMenu) []widgets.Command {
	commands := launcher.Commands(steering.Models(menu.Models, s.Model), func(option steering.Option) {
		f.env.Send(core.Switch{Session: s.ID, Model: option.Value}, f.report)
	})
	if !menu.AnyModel {
		return commands
	}
	other := widgets.Command{Label: translations.T("switch.otherModel"), Run: func() { f.nameModel(s) }}
	return append(commands, widgets.Command{}, other)
}

func (f *frame) nameModel(s core.Session) {
	title := translations.T("switch.modelTitle", "Title", present.Title(&s))
	field := widgets.NewField(present.SafeLine(s.Model))
	f.ask(title, translations.T("switch.use"), field, func(text string) core.Action {
		return core.Switch{Session: s.ID, Model: strings.TrimSpace(text)}
	})
}

func (f *frame) modeCommands(s core.Session, menu core.SwitchMenu) []widgets.Command {
	return launcher.Commands(steering.Modes(menu.Modes, s.Mode), func(option steering.Option) {
		if option.Risky {
			f.confirmNeverAsking(s)
		} else {
			f.env.Send(core.Switch{Session: s.ID, Mode: option.Value}, f.report)
		}
	})
}

// confirmNeverAsking leaves the keyboard on Cancel, so that a second Enter does not confirm.
func (f *frame) confirmNeverAsking(s core.Session) {
	confirm := widgets.NewButton(f.palette, translations.T("switch.neverAsk"), widgets.Primary, func() {
		action := core.Switch{Session: s.ID, Mode: core.NeverAsksMode, Confirmed: true}
		f.env.Send(action, f.dialogs.Finish(present.Problem))
	})
	title := translations.T("switch.neverAsksTitle", "Title", present.Title(&s))
	warning := widgets.Paragraph(translations.T("switch.neverAsksHelp"), widget.DangerImportance)
	f.dialogs.Open(title, warning, nil, confirm.Tile)
}

func (f *frame) fork(s core.Session, done func()) {
	action := core.Fork{Ticket: core.NewID(), Session: s.ID}
	f.env.Send(action, func(err error) {
		done()
		f.report(err)
		if err == nil {
			f.openLaunched(action.Ticket)
		}
	})
}

// openLaunched shows the session that was started with a ticket.
func (f *frame) openLaunched(ticket string) {
	widgets.Ask(f.env, core.Launched{Ticket: ticket}, func(session core.Session, err error) {
		f.report(err)
		if err == nil {
			f.open(Place{Tab: Sessions, Session: session.ID})
		}
	})
}
