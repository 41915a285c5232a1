package outbox

import (
	"context"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/adapter"
)

// whyCannotSwitch says why a session's model and mode can never be changed, or returns nil.
func (o *Outbox) whyCannotSwitch(session core.Session) *core.Message {
	_, takesKeys := o.Agents.Named(session.Agent).(adapter.Switcher)
	switch {
	case !session.Live():
		return core.NewMessage("talk.ended")
	case session.IsReview():
		return core.NewMessage("switch.review")
	case !takesKeys && !session.Hosting.Structured:
		return core.NewMessage("switch.cannot", "Agent", session.Label)
	}
	return nil
}

// whyCannotSwitchNow also says what stands in the way for now. Nothing is switched during a turn, since the agent could
// go on in its old mode, or act in one that the keys only pass through.
func (o *Outbox) whyCannotSwitchNow(session core.Session) *core.Message {
	if why := o.whyCannotSwitch(session); why != nil {
		return why
	}
	switch {
	case session.Busy():
		return core.NewMessage("switch.busy", "Agent", session.Label)
	case session.Hosting.Structured:
		return nil
	}
	return o.whyCannotRunCommand(session)
}

func (o *Outbox) switchOptions(ctx context.Context, q core.SwitchOptions) (core.SwitchMenu, error) {
	session, err := core.Ask(ctx, o.Hub, core.FindSession{Session: q.Session})
	if err != nil {
		return core.SwitchMenu{}, err
	}
	return o.switchMenu(ctx, session)
}

// switchMenu returns what the caller may switch a session to.
func (o *Outbox) switchMenu(ctx context.Context, session core.Session) (menu core.SwitchMenu, err error) {
	if why := o.whyCannotSwitchNow(session); why != nil {
		return menu, why
	}
	conversation := o.Conversation(session.ID)
	switch {
	case !session.Hosting.Structured:
		menu = o.Agents.Named(session.Agent).(adapter.Switcher).SwitchMenu(session)
	case conversation == nil:
		return menu, core.NewMessage("talk.cannotReach")
	default:
		menu = conversation.SwitchMenu(ctx)
	}
	if core.CallerOf(ctx).Paired {
		neverAsks := func(mode string) bool { return mode == core.NeverAsksMode }
		menu.Modes = slices.DeleteFunc(slices.Clone(menu.Modes), neverAsks)
	}
	return menu, nil
}

func (o *Outbox) switchSession(ctx context.Context, action core.Switch) error {
	session, err := core.Ask(ctx, o.Hub, core.FindSession{Session: action.Session})
	if err != nil {
		return err
	}
	menu, err := o.switchMenu(ctx, session)
	if err != nil {
		return err
	}
	if err := checkSwitch(action, menu, core.CallerOf(ctx)); err != nil {
		return err
	}
	// A change that has begun is finished even if its caller leaves, so that no menu stays open in the terminal.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), switchTime)
	defer cancel()
	if !session.Hosting.Structured {
		return o.typeAlone(session.ID, func() error { return o.switchByKeys(ctx, session, action) })
	}
	conversation := o.Conversation(session.ID)
	if conversation == nil {
		return core.NewMessage("talk.cannotReach")
	}
	return conversation.Switch(ctx, action.Model, action.Mode)
}

const (
	switchTime   = time.Minute
	maxModelName = 200
)

// checkSwitch refuses what a menu does not offer, and a mode that never asks unless the user has confirmed it here.
func checkSwitch(action core.Switch, menu core.SwitchMenu, caller core.Caller) error {
	isName := len(action.Model) <= maxModelName && len(strings.Fields(action.Model)) == 1
	modelOffered := slices.Contains(menu.Models, action.Model) || menu.AnyModel && isName
	switch {
	case action.Model == "" && action.Mode == "":
		return core.NewMessage("switch.nothing")
	case action.Mode == core.NeverAsksMode && caller.Paired:
		return core.NewMessage("switch.notFromDevice")
	case action.Mode != "" && !slices.Contains(menu.Modes, action.Mode):
		return core.NewMessage("error.modeNotOffered", "Mode", action.Mode, "Modes", strings.Join(menu.Modes, ", "))
	case action.Mode == core.NeverAsksMode && !action.Confirmed:
		return core.NewMessage("switch.unconfirmed")
	case action.Model != "" && !modelOffered:
		return core.NewMessage("switch.noModel", "Model", action.Model, "Models", strings.Join(menu.Models, ", "))
	}
	return nil
}

// switchByKeys changes a session in its terminal, and updates its row, which no hook does before the next turn.
func (o *Outbox) switchByKeys(ctx context.Context, session core.Session, action core.Switch) (err error) {
	agent := o.Agents.Named(session.Agent).(adapter.Switcher)
	var changed core.Facts
	if action.Model != "" {
		if err := agent.SwitchModel(ctx, session, action.Model); err != nil {
			return err
		}
		changed.Model = action.Model
	}
	if action.Mode != "" {
		changed.Mode, err = agent.SwitchMode(ctx, session, action.Mode)
	}
	event := core.Event{Kind: core.Alive, Session: session.ID, At: time.Now(), Facts: changed, Switched: true}
	_, _ = o.Hub.Report(event) // fails only when Skerry is stopping
	return err
}
