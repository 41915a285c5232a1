package live

import "skerry/core"

// log adds an event to the session's timeline.
func (s *State) log(e core.Event) { s.effects.Entries = append(s.effects.Entries, e.Entry()) }
