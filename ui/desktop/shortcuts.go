//go:build cgo

package desktop

import (
	"skerry/core"
	"skerry/platform/hotkey"
	"skerry/translations"
	"skerry/ui/widgets"
)

// shortcuts keeps the global shortcuts bound as the settings say.
// Binding can wait for the user, so it is done on a goroutine of its own.
type shortcuts struct {
	wanted   chan core.Shortcuts
	remapped chan struct{}
}

// startShortcuts starts that goroutine. pressed is called on the loop.
func startShortcuts(env widgets.Env, pressed func(core.ShortcutKey)) *shortcuts {
	s := &shortcuts{wanted: make(chan core.Shortcuts, 1), remapped: make(chan struct{}, 1)}
	go s.run(env, pressed)
	return s
}

// run binds the shortcuts again whenever the settings or the keyboard's layout change, and reports any problems.
func (s *shortcuts) run(env widgets.Env, pressed func(core.ShortcutKey)) {
	onPress := func(name string) { env.Do(func() { pressed(core.ShortcutKey(name)) }) }
	onRemap := func() { core.SendLatest(s.remapped, struct{}{}) }
	listener, listenErr := hotkey.Listen(onPress, onRemap)
	var current core.Shortcuts
	for {
		select {
		case <-env.Ctx.Done():
			return
		case current = <-s.wanted:
		case <-s.remapped:
		}
		var conflicts []hotkey.Conflict
		err := listenErr
		if err == nil {
			conflicts, err = listener.Bind(bindings(current))
		}
		_ = core.Do(env.Ctx, env.Client, core.ReportShortcuts{Problems: shortcutProblems(current, conflicts, err)})
	}
}

func (s *shortcuts) bind(wanted core.Shortcuts) { core.SendLatest(s.wanted, wanted) }

func bindings(wanted core.Shortcuts) []hotkey.Binding {
	var all []hotkey.Binding
	for _, key := range core.Keys() {
		shortcut, _ := hotkey.Parse(*wanted.Of(key)) // the settings have been checked
		description := translations.T("shortcut." + string(key))
		all = append(all, hotkey.Binding{Name: string(key), Description: description, Shortcut: shortcut})
	}
	return all
}

func shortcutProblems(wanted core.Shortcuts, conflicts []hotkey.Conflict, err error) []core.Problem {
	if err != nil && wanted != (core.Shortcuts{}) {
		message := core.NewMessage("problem.noShortcuts", "Cause", err)
		return []core.Problem{{Topic: core.ShortcutTopic, Past: true, Message: message}}
	}
	var all []core.Problem
	for _, c := range conflicts {
		shortcut := *wanted.Of(core.ShortcutKey(c.Name))
		problem := core.Problem{
			Topic:   core.ShortcutTopic + c.Name,
			Message: core.NewMessage("problem.shortcutTaken", "Shortcut", shortcut),
		}
		if c.Taken && c.Letter != 0 {
			problem.Message = core.NewMessage("problem.shortcutTypes", "Shortcut", shortcut, "Letter", string(c.Letter))
		} else if !c.Taken {
			problem.Past = true
			problem.Message = core.NewMessage("problem.shortcutAltGr", "Shortcut", shortcut, "Letter", string(c.Letter))
		}
		all = append(all, problem)
	}
	return all
}
