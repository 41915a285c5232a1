package card

import (
	"skerry/core"
	"skerry/translations"
	"skerry/ui/widgets"
)

const rulePopupWidth = 420

// showMenu offers a button's further choices over the window, so that nothing moves.
func (c *Card) showMenu(kind drawerKind, anchor widgets.Area) {
	commands := c.denyCommands(anchor)
	if kind == allowDrawer {
		commands = c.allowCommands(anchor)
	}
	c.popup = widgets.ShowMenu(c.host.Palette, c.host.Menus, anchor, commands)
	c.extend()
}

func (c *Card) denyCommands(anchor widgets.Area) []widgets.Command {
	commands := []widgets.Command{{Label: c.content.DenyWithWords, Run: c.host.Composer.BeginReply}}
	if len(c.request.Suggested.Deny) > 0 {
		show := func() { c.showRule(denyDrawer, anchor) }
		commands = append(commands, widgets.Command{Label: translations.T("card.alwaysDeny") + "…", Run: show})
	}
	if c.content.CanReturn {
		handBack := widgets.Command{Label: translations.T("card.terminal"), Run: c.handBack}
		commands = append(commands, widgets.Command{}, handBack)
	}
	return commands
}

func (c *Card) allowCommands(anchor widgets.Area) []widgets.Command {
	if !c.content.CanAllowMore {
		return append([]widgets.Command{{Label: translations.T("card.modes")}}, c.modeCommands()...)
	}
	commands := []widgets.Command{
		{Label: c.content.SessionScope},
		{Label: translations.T("card.allowSession"), Run: c.allowForSession},
		{},
		{Label: c.content.WhyNoRule},
	}
	if len(c.request.Suggested.Allow) > 0 {
		show := func() { c.showRule(allowDrawer, anchor) }
		commands = append(commands, widgets.Command{Label: translations.T("card.alwaysAllow") + "…", Run: show})
	}
	return commands
}

func (c *Card) allowForSession() { c.answer(core.Allow{Request: c.ID(), ForSession: true}) }

// modeCommands gives a way to approve the plan for each mode in which the agent can go on.
func (c *Card) modeCommands() (commands []widgets.Command) {
	for _, mode := range c.content.Modes {
		approve := func() { c.answer(core.Allow{Request: c.ID(), Mode: mode.Value}) }
		commands = append(commands, widgets.Command{Label: mode.Label, Run: approve})
	}
	return commands
}

// showRule shows the exact rule, which only a further press saves.
func (c *Card) showRule(kind drawerKind, anchor widgets.Area) {
	reason := c.host.Composer.TypedReply
	if kind == allowDrawer {
		reason = func() string { return "" }
	}
	rule := c.always(kind, rulePopupWidth, reason, func() { c.popup.Rearrange() })
	content := widgets.Pad(8, 8, widgets.AtLeast(rulePopupWidth, 0, rule))
	c.popup = widgets.ShowPopup(c.host.Palette, c.host.Menus, anchor, content)
	// The button's place may be under the pointer, where the second half of a double click would land.
	c.Settle()
	c.host.Menus.FocusNext()
	c.extend()
}
