package settings

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

const changeRows = 12

// agentsSection shows how each agent is connected. Nothing is written before its change has been shown.
type agentsSection struct {
	env     widgets.Env
	palette *theme.Palette
	home    string // the user's home folder

	content, agents, other, failure *fyne.Container
}

func newAgentsSection(env widgets.Env, p *theme.Palette) *agentsSection {
	s := &agentsSection{
		env:     env,
		palette: p,
		agents:  widgets.Column(12),
		other:   widgets.Column(12),
		failure: widgets.Column(0),
	}
	s.failure.Hide()
	s.agents.Add(widgets.NewText(translations.T("agents.looking"), widgets.Body, p.Dim))
	again := widgets.NewButton(p, translations.T("agents.checkAgain"), widgets.Quiet, s.reload)
	s.content = widgets.Column(12,
		s.failure,
		s.agents,
		s.other,
		widgets.Row(8, widgets.Grow(newTestRequest(env, p)), again.Tile),
	)
	return s
}

func (s *agentsSection) reload() {
	widgets.Ask(s.env, core.AgentSetup{}, func(setup core.Setup, err error) {
		showFailure(s.failure, err)
		if err != nil {
			return
		}
		var found []fyne.CanvasObject
		var missing []core.AgentStatus
		for _, agent := range setup.Agents {
			if agent.Found || agent.Hooked {
				found = append(found, s.agentPanel(agent))
			} else {
				missing = append(missing, agent)
			}
		}
		more := widgets.Column(12)
		more.Hide()
		show := widgets.NewButton(s.palette, translations.T("agents.missing", "Count", len(missing)), widgets.Quiet, func() {
			if len(more.Objects) == 0 {
				for _, agent := range missing {
					more.Objects = append(more.Objects, s.agentPanel(agent))
				}
			}
			widgets.ShowIf(!more.Visible(), more)
			s.content.Refresh()
		})
		widgets.ShowIf(len(missing) > 0, show.Tile)
		widgets.Fill(s.agents, append(found, widgets.Row(0, show.Tile), more)...)
		widgets.Fill(s.other, supportPanel(s.palette, setup.Agents), otherPanel(s.palette, setup.OtherCommand))
	})
}

func (s *agentsSection) agentPanel(agent core.AgentStatus) fyne.CanvasObject {
	p := s.palette
	proposal := widgets.Column(12)
	proposal.Hide()
	heading := agentHeading(p, agent, s.home)
	propose := func(edit core.Edit) { s.propose(proposal, core.EditAgent{Agent: agent.Name, Edit: edit}) }
	offer := func(label string, weight widgets.Weight, edit core.Edit) {
		heading.Add(widgets.NewButton(p, label, weight, func() { propose(edit) }).Tile)
	}
	if agent.Hooked {
		offer(translations.T("agents.disconnect"), widgets.Ordinary, core.Disconnecting)
	}
	switch {
	case agent.Health == core.NeedsReconnect:
		offer(translations.T("agents.reconnect"), widgets.Primary, core.Connecting)
	case agent.Health == core.NotConnected:
		offer(translations.T("agents.connect"), widgets.Primary, core.Connecting)
	case agent.Editable && !agent.Hooked:
		offer(translations.T("agents.connect"), widgets.Ordinary, core.Connecting)
	}
	parts := append([]fyne.CanvasObject{heading}, agentNotes(agent)...)
	if agent.CanAsk && (agent.Hooked || agent.Questions) {
		parts = append(parts, questionsSwitch(p, agent.Questions, func(on bool) {
			switch {
			case on == agent.Questions:
				s.reload()
			case on:
				propose(core.QuestionsOn)
			default:
				propose(core.QuestionsOff)
			}
		}))
	}
	if agent.Hooked && agent.Support.Approvals.Optional() {
		parts = append(parts, approvalsSwitch(p, agent, agent.Approves, func(on bool) {
			s.env.Send(setApprovals(agent.Name, on), func(err error) { showFailure(s.failure, err) })
		}))
	}
	return panel(p, append(parts, proposal)...)
}

func questionsSwitch(p *theme.Palette, on bool, changed func(bool)) fyne.CanvasObject {
	return widgets.Column(2,
		widgets.Pad(0, -6, widgets.Row(0, widgets.NewSwitch(p, translations.T("agents.questions"), on, changed))),
		widgets.Paragraph(translations.T("agents.questions.help"), widget.LowImportance),
	)
}

// propose shows the exact change, and makes it on a second click.
func (s *agentsSection) propose(place *fyne.Container, edit core.EditAgent) {
	p := s.palette
	changes := widgets.Column(0)
	failure := widgets.Column(0)
	failure.Hide()
	apply := widgets.NewButton(p, translations.T("agents.apply"), widgets.Primary, func() {
		s.env.Send(edit, func(err error) {
			showFailure(failure, err)
			if err == nil {
				s.reload()
			}
		})
	})
	apply.Enable(false)
	place.Show()
	widgets.Fill(place,
		changes,
		failure,
		widgets.Row(8, widgets.Grow(widgets.NewText(translations.T("agents.backupNote"), widgets.Detail, p.Dim)),
			widgets.NewButton(p, translations.T("agents.cancel"), widgets.Quiet, s.reload).Tile, apply.Tile),
	)
	showChanges(s.env, p, changes, edit, func(shown bool) {
		apply.Enable(shown)
		s.content.Refresh()
	})
}

// showChanges puts what an edit would change in a place, or why it cannot be made.
func showChanges(env widgets.Env, p *theme.Palette, place *fyne.Container, edit core.EditAgent, done func(shown bool)) {
	widgets.Ask(env, core.PreviewEdit{Agent: edit.Agent, Edit: edit.Edit}, func(changes []core.FileChange, err error) {
		lines := present.CallLines(core.Call{Changes: changes}, "", nil)
		if len(changes) == 0 {
			lines = present.TextLines(translations.T("agents.noChange"), present.AsideLine)
		}
		showFailure(place, err)
		if err == nil {
			place.Show()
			widgets.Fill(place, textview.NewListing(p.OnPanel(), lines, pageWidth-2*panelMargin, changeRows))
		}
		done(err == nil)
	})
}

func agentHeading(p *theme.Palette, agent core.AgentStatus, home string) *fyne.Container {
	state := map[core.Health]core.State{
		core.Connected: core.Done, core.NeedsReconnect: core.Waiting, core.NeedsReview: core.Waiting,
		core.NeedsAttention: core.Failed, core.NotConnected: core.Idle, core.NoEventsYet: core.Idle,
	}[agent.Health]
	beta := widgets.Tag(p, translations.T("support.beta"))
	widgets.ShowIf(agent.Support.Beta(), beta)
	return widgets.Row(12, widgets.Chip(p, agent.Badge), widgets.Grow(widgets.Column(4,
		widgets.Row(8,
			widgets.NewText(agent.Label, widgets.Title, p.Text),
			beta,
			widgets.NewText(present.SafeLine(agent.Version), widgets.Detail, p.Dim),
		),
		widgets.Row(4,
			widgets.NewIcon(widgets.ShapeOf(state), p.Of(state)),
			widgets.NewText(present.Health(agent.Health), widgets.Detail, p.Wording(state)),
			widgets.NewText("·", widgets.Detail, p.Dim),
			widgets.Grow(widgets.NewText(present.Path(agent.SettingsFile, home), widgets.Detail, p.Dim).KeepEnd()),
		),
	)))
}

func agentNotes(agent core.AgentStatus) []fyne.CanvasObject {
	var notes []fyne.CanvasObject
	if agent.Detail != nil {
		notes = append(notes, widgets.Paragraph(present.Problem(agent.Detail), widget.MediumImportance))
	}
	if agent.Advice != nil {
		notes = append(notes, widgets.Paragraph(present.Problem(agent.Advice), widget.LowImportance))
	}
	return notes
}

func otherPanel(p *theme.Palette, command string) fyne.CanvasObject {
	copied := widgets.NewText(translations.T("agents.copied"), widgets.Detail, p.Dim).Whole()
	copied.Hide()
	heading := widgets.Row(8, widgets.Grow(widgets.NewText(translations.T("agents.other"), widgets.Title, p.Text)), copied)
	heading.Add(widgets.NewButton(p, translations.T("agents.copy"), widgets.Ordinary, func() {
		fyne.CurrentApp().Clipboard().SetContent(command)
		copied.Show()
		heading.Refresh()
	}).Tile)
	return panel(p, heading, widgets.Paragraph(translations.T("agents.otherHelp"), widget.LowImportance),
		textview.NewListing(p.OnPanel(), present.TextLines(command, present.PlainLine), pageWidth-2*panelMargin, changeRows))
}

// newTestRequest is a button that asks through the real hook, and says what came back.
func newTestRequest(env widgets.Env, p *theme.Palette) fyne.CanvasObject {
	outcome := widgets.NewText("", widgets.Body, p.Dim)
	var button widgets.Button
	button = widgets.NewButton(p, translations.T("test.send"), widgets.Ordinary, func() {
		button.Enable(false)
		outcome.Set(translations.T("test.waiting"), p.Dim)
		env.Send(core.SendTestRequest{}, func(err error) {
			button.Enable(true)
			if err != nil {
				outcome.Set(present.Problem(err), p.Coral)
			} else {
				outcome.Set(translations.T("test.worked"), p.Green)
			}
		})
	})
	return widgets.Row(12, button.Tile, widgets.Grow(outcome))
}
