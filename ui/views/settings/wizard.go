package settings

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"skerry/assets"
	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// WizardHost is what the wizard needs of the desktop.
type WizardHost struct {
	Env       widgets.Env
	Palette   *theme.Palette
	Shortcuts core.Shortcuts
	UserHome  string
	// Close is called when the user is through. Launch or OpenWindow follows, if the user has chosen one.
	Close, Launch, OpenWindow func()
}

// A Wizard is the first run: it lists the agents that it finds, connects the ticked ones, and offers a first step.
type Wizard struct {
	Content fyne.CanvasObject

	host    WizardHost
	env     widgets.Env
	palette *theme.Palette
	page    *fyne.Container
}

// NewWizard makes the wizard.
func NewWizard(host WizardHost) *Wizard {
	env, p := host.Env, host.Palette
	w := &Wizard{host: host, env: env, palette: p, page: container.NewStack()}
	w.Content = widgets.Panel(p.Background, 0, widgets.AtLeast(640, 520, widgets.Pad(24, 0, w.page)))
	looking := widgets.NewText(translations.T("agents.looking"), widgets.Body, p.Dim)
	w.show(assets.Watching, "wizard.welcome", []fyne.CanvasObject{looking})
	widgets.Ask(env, core.AgentSetup{}, w.choose)
	return w
}

// Finish records that the wizard is not to come back.
func (w *Wizard) Finish() {
	w.env.Send(core.SetSetting{Key: "setup_done", Value: "true"}, nil)
	w.host.Close()
}

func (w *Wizard) show(pose assets.Pose, key string, body []fyne.CanvasObject, footer ...fyne.CanvasObject) {
	heading := widgets.Row(16, widgets.NewPuffin(pose, 56).Image, widgets.Grow(widgets.Column(4,
		widgets.NewText(translations.T(key), widgets.Heading, w.palette.Text),
		widgets.Paragraph(translations.T(key+".text"), widget.LowImportance))))
	widgets.Fill(w.page, widgets.Column(20,
		widgets.Pad(0, 24, heading),
		widgets.Grow(container.NewVScroll(widgets.Pad(0, 24, widgets.Column(12, body...)))),
		widgets.Pad(0, 24, widgets.Row(8, footer...)),
	))
}

func (w *Wizard) choose(setup core.Setup, err error) {
	p := w.palette
	var ticked []*core.EditAgent
	var body []fyne.CanvasObject
	if err != nil {
		body = append(body, widgets.Paragraph(present.Problem(err), widget.DangerImportance))
	}
	offered := slices.DeleteFunc(slices.Clone(setup.Agents), func(a core.AgentStatus) bool { return !a.Found })
	if len(offered) == 0 {
		offered = setup.Agents
		body = append(body, widgets.Paragraph(translations.T("wizard.noneFound"), widget.MediumImportance))
	}
	var connect widgets.Button
	connect = widgets.NewButton(p, translations.T("wizard.connect"), widgets.Primary, func() {
		connect.Enable(false)
		w.connect(ticked, nil)
	})
	for _, agent := range offered {
		edit := &core.EditAgent{Agent: agent.Name, Edit: core.Connecting}
		check := widget.NewCheck("", func(on bool) {
			ticked = slices.DeleteFunc(slices.Clone(ticked), func(other *core.EditAgent) bool { return other == edit })
			if on {
				ticked = append(ticked, edit)
			}
			connect.Enable(len(ticked) > 0)
		})
		if !agent.Editable {
			check.Disable()
		} else {
			check.SetChecked(agent.Found)
		}
		body = append(body, w.offer(agent, check, edit))
	}
	body = append(body, panel(p,
		widgets.Pad(0, -6, widgets.Row(0, widgets.NewSwitch(p, translations.T("setting.share_context"), false, func(on bool) {
			w.env.Send(core.SetSharing(on), nil)
		}))),
		widgets.Paragraph(translations.T("setting.share_context.help"), widget.LowImportance),
	))
	connect.Enable(len(ticked) > 0)
	w.show(assets.Watching, "wizard.welcome", body,
		widgets.Grow(widgets.NewText(translations.T("wizard.backupNote"), widgets.Detail, p.Dim)),
		widgets.NewButton(p, translations.T("wizard.skip"), widgets.Quiet, w.skip).Tile, connect.Tile)
}

func (w *Wizard) offer(agent core.AgentStatus, check *widget.Check, edit *core.EditAgent) fyne.CanvasObject {
	p := w.palette
	heading := widgets.Row(4, check, widgets.Grow(agentHeading(p, agent, w.host.UserHome)))
	parts := append([]fyne.CanvasObject{heading}, agentNotes(agent)...)
	if !agent.Editable {
		return panel(p, parts...)
	}
	changes := widgets.Column(0)
	changes.Hide()
	show := func() { showChanges(w.env, p, changes, *edit, func(bool) { w.page.Refresh() }) }
	heading.Add(widgets.NewButton(p, translations.T("wizard.showChange"), widgets.Quiet, func() {
		if !changes.Visible() {
			show()
			return
		}
		changes.Hide()
		w.page.Refresh()
	}).Tile)
	if agent.CanAsk && !agent.Questions {
		parts = append(parts, questionsSwitch(p, false, func(on bool) {
			edit.Edit = core.Connecting
			if on {
				edit.Edit = core.QuestionsOn
			}
			if changes.Visible() {
				show()
			}
		}))
	}
	if agent.Support.Approvals.Optional() {
		changed := func(on bool) { w.env.Send(setApprovals(agent.Name, on), nil) }
		parts = append(parts, approvalsSwitch(p, agent, agent.Approves, changed))
	}
	return panel(p, append(parts, changes)...)
}

// connect works through the agents one by one, and keeps going past a failure.
func (w *Wizard) connect(agents []*core.EditAgent, failures []fyne.CanvasObject) {
	if len(agents) == 0 {
		widgets.Ask(w.env, core.AgentSetup{}, func(setup core.Setup, err error) {
			w.report(setup, withFailure(failures, err))
		})
		return
	}
	w.env.Send(*agents[0], func(err error) { w.connect(agents[1:], withFailure(failures, err)) })
}

func withFailure(failures []fyne.CanvasObject, err error) []fyne.CanvasObject {
	if err == nil {
		return failures
	}
	return append(failures, widgets.Paragraph(present.Problem(err), widget.DangerImportance))
}

func (w *Wizard) report(setup core.Setup, body []fyne.CanvasObject) {
	p := w.palette
	pose := assets.Pleased
	key := "wizard.ready"
	if len(body) > 0 {
		pose = assets.Worried
		key = "wizard.trouble"
	}
	// What the user must still see to comes before the shortcuts, and the agents that are fine after them.
	after := []fyne.CanvasObject{newTestRequest(w.env, p)}
	for _, agent := range setup.Agents {
		if !agent.Found {
			continue
		}
		status := panel(p, append([]fyne.CanvasObject{agentHeading(p, agent, w.host.UserHome)}, agentNotes(agent)...)...)
		if agent.Health == core.NeedsReview || agent.Health == core.NeedsAttention {
			body = append(body, status)
		} else {
			after = append(after, status)
		}
	}
	body = append(body, w.shortcuts())
	w.end(pose, key, append(body, after...)...)
}

func (w *Wizard) skip() { w.end(assets.Watching, "wizard.skipped", w.shortcuts()) }

// end shows the last page, which leads on to the launcher or the window.
func (w *Wizard) end(pose assets.Pose, key string, body ...fyne.CanvasObject) {
	button := func(label string, weight widgets.Weight, next func()) fyne.CanvasObject {
		return widgets.NewButton(w.palette, label, weight, func() {
			w.Finish()
			next()
		}).Tile
	}
	w.show(pose, key, body,
		widgets.NewButton(w.palette, translations.T("wizard.done"), widgets.Quiet, w.Finish).Tile,
		widgets.Space(),
		button(translations.T("wizard.open"), widgets.Ordinary, w.host.OpenWindow),
		button(translations.T("wizard.start"), widgets.Primary, w.host.Launch),
	)
}

// shortcuts lists the global shortcuts that are on.
func (w *Wizard) shortcuts() fyne.CanvasObject {
	p := w.palette
	rows := widgets.Column(6)
	for _, key := range []core.ShortcutKey{core.LaunchKey, core.ToggleKey, core.AllowKey, core.DenyKey} {
		if keys := *w.host.Shortcuts.Of(key); keys != "" {
			purpose := widgets.NewText(translations.T("shortcut."+string(key)), widgets.Body, p.Text)
			rows.Add(widgets.Row(8, widgets.Grow(purpose), widgets.Tag(p.OnPanel(), present.SafeLine(keys))))
		}
	}
	list := panel(p, widgets.NewText(translations.T("wizard.shortcuts"), widgets.Strong, p.Text), rows)
	widgets.ShowIf(len(rows.Objects) > 0, list)
	return list
}
