package settings

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/diffview"
	"skerry/ui/kit"
	"skerry/ui/listing"
	"skerry/ui/plain"
	"skerry/ui/theme"
	"skerry/ui/words"
)

const changeRows = 12

// agentsSection shows how each agent is connected. Nothing is written before its change has been shown.
type agentsSection struct {
	env     kit.Env
	palette *theme.Palette

	content, agents, other, failure *fyne.Container
}

func newAgentsSection(env kit.Env, p *theme.Palette) *agentsSection {
	s := &agentsSection{env: env, palette: p, agents: kit.Column(12), other: kit.Column(12), failure: kit.Column(0)}
	s.failure.Hide()
	s.agents.Add(kit.NewText(translations.T("agents.looking"), kit.Body, p.Dim))
	again := kit.NewButton(p, translations.T("agents.checkAgain"), kit.Quiet, s.reload)
	s.content = kit.Column(12, s.failure, s.agents, s.other, kit.Row(8, kit.Grow(newTestRequest(env, p)), again.Tile))
	return s
}

func (s *agentsSection) reload() {
	kit.Ask(s.env, core.AgentSetup{}, func(setup core.Setup, err error) {
		if showFailure(s.failure, err); err != nil {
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
		more := kit.Column(12)
		more.Hide()
		show := kit.NewButton(s.palette, translations.T("agents.missing", "Count", len(missing)), kit.Quiet, func() {
			if len(more.Objects) == 0 {
				for _, agent := range missing {
					more.Objects = append(more.Objects, s.agentPanel(agent))
				}
			}
			kit.ShowIf(!more.Visible(), more)
			s.content.Refresh()
		})
		kit.ShowIf(len(missing) > 0, show.Tile)
		kit.Fill(s.agents, append(found, kit.Row(0, show.Tile), more)...)
		kit.Fill(s.other, supportPanel(s.palette, setup.Agents), otherPanel(s.palette, setup.OtherCommand))
	})
}

func (s *agentsSection) agentPanel(agent core.AgentStatus) fyne.CanvasObject {
	p := s.palette
	proposal := kit.Column(12)
	proposal.Hide()
	heading := agentHeading(p, agent)
	propose := func(edit core.Edit) { s.propose(proposal, core.EditAgent{Agent: agent.Name, Edit: edit}) }
	offer := func(label string, weight kit.Weight, edit core.Edit) {
		heading.Add(kit.NewButton(p, label, weight, func() { propose(edit) }).Tile)
	}
	if agent.Hooked {
		offer(translations.T("agents.disconnect"), kit.Ordinary, core.Disconnecting)
	}
	switch {
	case agent.Health == core.NeedsReconnect:
		offer(translations.T("agents.reconnect"), kit.Primary, core.Connecting)
	case agent.Health == core.NotConnected:
		offer(translations.T("agents.connect"), kit.Primary, core.Connecting)
	case agent.Editable && !agent.Hooked:
		offer(translations.T("agents.connect"), kit.Ordinary, core.Connecting)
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
	return kit.Pad(0, -6, kit.Row(0, kit.NewSwitch(p, translations.T("agents.questions"), on, changed)))
}

// propose shows the exact change, and makes it on a second click.
func (s *agentsSection) propose(place *fyne.Container, edit core.EditAgent) {
	p, changes, failure := s.palette, kit.Column(0), kit.Column(0)
	failure.Hide()
	apply := kit.NewButton(p, translations.T("agents.apply"), kit.Primary, func() {
		s.env.Send(edit, func(err error) {
			if showFailure(failure, err); err == nil {
				s.reload()
			}
		})
	})
	apply.Enable(false)
	place.Show()
	kit.Fill(place, changes, failure, kit.Row(8, kit.Grow(kit.NewText(translations.T("agents.backupNote"), kit.Detail, p.Dim)),
		kit.NewButton(p, translations.T("agents.cancel"), kit.Quiet, s.reload).Tile, apply.Tile))
	showChanges(s.env, p, changes, edit, func(shown bool) {
		apply.Enable(shown)
		s.content.Refresh()
	})
}

// showChanges puts what an edit would change in a place, or why it cannot be made.
func showChanges(env kit.Env, p *theme.Palette, place *fyne.Container, edit core.EditAgent, done func(shown bool)) {
	kit.Ask(env, core.PreviewEdit{Agent: edit.Agent, Edit: edit.Edit}, func(changes []core.FileChange, err error) {
		lines := listing.OfCall(core.Call{Changes: changes}, "", nil)
		if len(changes) == 0 {
			lines = listing.OfText(translations.T("agents.noChange"), listing.Aside)
		}
		if showFailure(place, err); err == nil {
			place.Show()
			kit.Fill(place, diffview.New(p.OnPanel(), lines, pageWidth-2*panelMargin, changeRows))
		}
		done(err == nil)
	})
}

func agentHeading(p *theme.Palette, agent core.AgentStatus) *fyne.Container {
	state := map[core.Health]core.State{
		core.Connected: core.Done, core.NeedsReconnect: core.Waiting, core.NeedsReview: core.Waiting,
		core.NeedsALook: core.Failed, core.NotConnected: core.Idle, core.Unheard: core.Idle,
	}[agent.Health]
	beta := kit.Tag(p, translations.T("support.beta"))
	kit.ShowIf(agent.Support.Beta(), beta)
	return kit.Row(12, kit.Chip(p, agent.Chip), kit.Grow(kit.Column(4,
		kit.Row(8, kit.NewText(agent.Label, kit.Title, p.Text), beta, kit.NewText(plain.Line(agent.Version), kit.Detail, p.Dim)),
		kit.Row(4, kit.NewIcon(kit.ShapeOf(state), p.Of(state)), kit.NewText(words.Health(agent.Health), kit.Detail, p.Wording(state)),
			kit.Grow(kit.NewText("· "+plain.Line(words.PathTail(agent.SettingsFile)), kit.Detail, p.Dim))))))
}

func agentNotes(agent core.AgentStatus) []fyne.CanvasObject {
	var notes []fyne.CanvasObject
	if agent.Detail != nil {
		notes = append(notes, kit.Paragraph(words.Problem(agent.Detail), widget.MediumImportance))
	}
	if agent.Advice != nil {
		notes = append(notes, kit.Paragraph(words.Problem(agent.Advice), widget.LowImportance))
	}
	return notes
}

func otherPanel(p *theme.Palette, command string) fyne.CanvasObject {
	copied := kit.NewText(translations.T("agents.copied"), kit.Detail, p.Dim).Whole()
	copied.Hide()
	heading := kit.Row(8, kit.Grow(kit.NewText(translations.T("agents.other"), kit.Title, p.Text)), copied)
	heading.Add(kit.NewButton(p, translations.T("agents.copy"), kit.Ordinary, func() {
		fyne.CurrentApp().Clipboard().SetContent(command)
		copied.Show()
		heading.Refresh()
	}).Tile)
	return panel(p, heading, kit.Paragraph(translations.T("agents.otherHelp"), widget.LowImportance),
		diffview.New(p.OnPanel(), listing.OfText(command, listing.Plain), pageWidth-2*panelMargin, changeRows))
}

// newTestRequest is a button that asks through the real hook, and says what came back.
func newTestRequest(env kit.Env, p *theme.Palette) fyne.CanvasObject {
	outcome := kit.NewText("", kit.Body, p.Dim)
	var button kit.Button
	button = kit.NewButton(p, translations.T("test.send"), kit.Ordinary, func() {
		button.Enable(false)
		outcome.Set(translations.T("test.waiting"), p.Dim)
		env.Send(core.SendTestRequest{}, func(err error) {
			if button.Enable(true); err != nil {
				outcome.Set(words.Problem(err), p.Coral)
			} else {
				outcome.Set(translations.T("test.worked"), p.Green)
			}
		})
	})
	return kit.Row(12, button.Tile, kit.Grow(outcome))
}
