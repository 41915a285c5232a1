//go:build cgo

package desktop

import (
	"skerry/core"
	"skerry/platform/hotkey"
	"skerry/translations"
	"skerry/ui/widgets"
)

// shortcuts keeps the global shortcuts bound as the settings say. Binding can wait on the user, so it has a goroutine.
type shortcuts struct {
	wanted   chan core.Shortcuts
	remapped chan struct{}
}

// startShortcuts calls pressed on the UI goroutine.
func startShortcuts(env widgets.Env, pressed func(core.Key)) *shortcuts {
	s := &shortcuts{wanted: make(chan core.Shortcuts, 1), remapped: make(chan struct{}, 1)}
	go func() {
		listener, err := hotkey.Listen(
			func(name string) { env.Do(func() { pressed(core.Key(name)) }) },
			func() { core.SendLatest(s.remapped, struct{}{}) },
		)
		var current core.Shortcuts
		for {
			select {
			case <-env.Ctx.Done():
				return
			case current = <-s.wanted:
			case <-s.remapped:
			}
			conflicts := []hotkey.Conflict(nil)
			bindErr := err
			if err == nil {
				conflicts, bindErr = listener.Bind(bindings(current))
			}
			_ = core.Do(env.Ctx, env.Client, core.ReportShortcuts{Problems: shortcutProblems(current, conflicts, bindErr)})
		}
	}()
	return s
}

func (s *shortcuts) bind(wanted core.Shortcuts) { core.SendLatest(s.wanted, wanted) }

func bindings(wanted core.Shortcuts) []hotkey.Binding {
	var all []hotkey.Binding
	for _, key := range core.Keys() {
		shortcut, _ := hotkey.Parse(*wanted.Of(key)) // the settings have been checked
		all = append(
			all,
			hotkey.Binding{Name: string(key), Description: translations.T("shortcut." + string(key)), Shortcut: shortcut},
		)
	}
	return all
}

func shortcutProblems(wanted core.Shortcuts, conflicts []hotkey.Conflict, err error) []core.Problem {
	if err != nil && wanted != (core.Shortcuts{}) {
		return []core.Problem{
			{Topic: core.ShortcutTopic, Past: true, Message: core.NewMessage("problem.noShortcuts", "Cause", err)},
		}
	}
	var all []core.Problem
	for _, c := range conflicts {
		shortcut := *wanted.Of(core.Key(c.Name))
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
