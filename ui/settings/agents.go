package settings

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/diffview"
	"skerry/ui/kit"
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
	s := &agentsSection{env: env, palette: p, agents: kit.Column(12), other: kit.Column(0), failure: kit.Column(0)}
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
		panels := make([]fyne.CanvasObject, len(setup.Agents))
		for i, agent := range setup.Agents {
			panels[i] = s.agentPanel(agent)
		}
		kit.Fill(s.agents, panels...)
		kit.Fill(s.other, otherPanel(s.palette, setup.OtherCommand))
	})
}

func (s *agentsSection) agentPanel(agent core.AgentStatus) fyne.CanvasObject {
	p := s.palette
	proposal := kit.Column(12)
	proposal.Hide()
	heading := agentHeading(p, agent)
	offer := func(label string, weight kit.Weight, change *core.FileChange, action core.Action) {
		heading.Add(kit.NewButton(p, label, weight, func() { s.propose(proposal, change, action) }).Tile)
	}
	if agent.Disconnecting != nil {
		offer(translations.T("agents.disconnect"), kit.Ordinary, agent.Disconnecting, core.Disconnect{Agent: agent.Name})
	}
	switch {
	case agent.Health == core.NeedsReconnect:
		offer(translations.T("agents.reconnect"), kit.Primary, agent.Connecting, core.Connect{Agent: agent.Name})
	case agent.Connecting != nil && agent.Health == core.NotConnected:
		offer(translations.T("agents.connect"), kit.Primary, agent.Connecting, core.Connect{Agent: agent.Name})
	case agent.Connecting != nil:
		offer(translations.T("agents.connect"), kit.Ordinary, agent.Connecting, core.Connect{Agent: agent.Name})
	}
	return panel(p, append(append([]fyne.CanvasObject{heading}, agentNotes(agent)...), proposal)...)
}

// propose shows the exact change, and makes it on a second click.
func (s *agentsSection) propose(place *fyne.Container, change *core.FileChange, action core.Action) {
	p, failure := s.palette, kit.Column(0)
	failure.Hide()
	apply := func() {
		s.env.Send(action, func(err error) {
			if showFailure(failure, err); err == nil {
				s.reload()
			}
		})
	}
	place.Show()
	if change == nil { // only the hook program needs putting back
		kit.Fill(place, failure)
		apply()
		return
	}
	kit.Fill(place, changeView(p, *change), failure, kit.Row(8,
		kit.Grow(kit.NewText(translations.T("agents.backupNote"), kit.Detail, p.Dim)),
		kit.NewButton(p, translations.T("agents.cancel"), kit.Quiet, func() {
			place.Hide()
			s.content.Refresh()
		}).Tile,
		kit.NewButton(p, translations.T("agents.apply"), kit.Primary, apply).Tile))
	s.content.Refresh()
}

func changeView(p *theme.Palette, change core.FileChange) fyne.CanvasObject {
	return diffview.New(p.OnPanel(), diffview.OfChange(change), pageWidth-2*panelMargin, changeRows)
}

func agentHeading(p *theme.Palette, agent core.AgentStatus) *fyne.Container {
	state := map[core.Health]core.State{
		core.Connected: core.Done, core.NeedsReconnect: core.Waiting, core.NeedsReview: core.Waiting,
		core.NeedsALook: core.Failed, core.NotConnected: core.Idle,
	}[agent.Health]
	return kit.Row(12, kit.Chip(p, agent.Chip), kit.Grow(kit.Column(4,
		kit.Row(8, kit.NewText(agent.Label, kit.Title, p.Text), kit.NewText(plain.Line(agent.Version), kit.Detail, p.Dim)),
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
		diffview.New(p.OnPanel(), diffview.OfText(command, diffview.Plain), pageWidth-2*panelMargin, changeRows))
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
