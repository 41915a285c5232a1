package live

import "skerry/core"

// log adds an event to the session's activity.
func (s *State) log(e core.Event) {
	entry := core.Entry{
		Session: e.Session, Kind: e.Kind, At: e.At, Subagent: core.Headline(e.Subagent), Request: e.Request,
		Text: core.Headline(e.Text), Call: e.Call.Outline(),
	}
	if e.Kind == core.Asked {
		entry.Cwd = e.Cwd
	}
	call := e.Call
	if e.Kind == core.ToolStarted {
		call.Changes = nil // the edit is logged as it was made, once it has been
	}
	if entry.Text != e.Text || len(call.Changes) > 0 || call.Command != "" && call.Command != call.Target ||
		e.Kind == core.Asked || call.Input != "" && call.Kind == core.CallOther {
		entry.Body = &core.Body{Text: e.Text, Call: call}
	}
	s.effects.Entries = append(s.effects.Entries, entry)
}
