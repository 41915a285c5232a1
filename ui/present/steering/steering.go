// Package steering decides which models and permission modes a screen offers, and how it words them.
package steering

import (
	"cmp"
	"slices"
	"strings"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
)

// A Verb is a way to change how a session goes on. Its value is the key of its label.
type Verb string

// The verbs.
const (
	ChangeModel Verb = "switch.model"
	ChangeMode  Verb = "switch.mode"
	Fork        Verb = "fork.command"
)

// Label gives the verb's name in a menu.
func (v Verb) Label() string { return translations.T(string(v)) }

// Verbs gives what to offer for a session. A verb whose reason is not known yet is offered, and says why if it fails.
func Verbs(s *core.Session, not core.DisabledReasons) (verbs []Verb) {
	if s.IsReview() || !s.Offline.IsZero() {
		return nil
	}
	if s.Live() && not.Switch == nil {
		verbs = append(verbs, ChangeModel, ChangeMode)
	}
	if s.NativeID != "" && not.Fork == nil {
		verbs = append(verbs, Fork)
	}
	return verbs
}

// An Option is a model or a mode to choose.
type Option struct {
	Value, Label string
	Current      bool
	// Risky marks the mode in which the agent never asks.
	Risky bool
}

// ModeOption words a mode. The empty mode leaves the choice to the agent.
func ModeOption(mode string) Option {
	label := cmp.Or(present.Mode(mode), translations.T("launch.ownMode"))
	return Option{Value: mode, Label: label, Risky: mode == core.NeverAsksMode}
}

// Modes gives the options for some modes.
func Modes(modes []string, current string) (options []Option) {
	for _, mode := range modes {
		option := ModeOption(mode)
		option.Current = mode == current
		options = append(options, option)
	}
	return options
}

// Models gives the options for some models. The empty model leaves the choice to the agent. If the current model is not
// listed, an alias for it counts as current, as "opus" does for "claude-opus-5".
func Models(models []string, current string) (options []Option) {
	listed := slices.Contains(models, current)
	for _, model := range models {
		isAlias := !listed && slices.Contains(strings.Split(current, "-"), model)
		label := cmp.Or(present.SafeLine(model), translations.T("launch.ownMode"))
		options = append(options, Option{Value: model, Label: label, Current: model == current || isAlias})
	}
	return options
}

// A Taker is an agent that a session's work can go to.
type Taker struct {
	core.LaunchOption
	// Caption is the agent's name, which for the session's own agent says that the session will be a new one.
	Caption string
}

// Takers gives the agents that can take over or review a session, and the place of the one to propose. That is another
// agent than the session's own, if there is one.
func Takers(s *core.Session, menu core.LaunchMenu, review bool) (takers []Taker, proposed int) {
	for _, option := range menu.Agents {
		taker := Taker{LaunchOption: option, Caption: present.SafeLine(option.Label)}
		if option.Name == s.Agent && !review {
			taker.Caption = translations.T("handoff.fresh", "Agent", taker.Caption)
		}
		if option.Reviews || !review {
			takers = append(takers, taker)
		}
	}
	other := slices.IndexFunc(takers, func(taker Taker) bool { return taker.Name != s.Agent })
	return takers, max(other, 0)
}

// HandOffModes gives the modes in which an agent can take over. A review has a mode of its own, and a phone cannot
// choose the mode that never asks.
func HandOffModes(offer core.LaunchOption, review, onPhone bool) []string {
	return slices.DeleteFunc(slices.Clone(offer.Modes), func(mode string) bool {
		return review || onPhone && mode == core.NeverAsksMode
	})
}
