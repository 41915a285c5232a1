//go:build linux

package bench_test

import "skerry/core"

func (s *sweeper) composing(session string) {
	s.do(core.SaveDraft{Draft: core.Draft{Session: session, Message: core.Typed{Text: "Add the"}}}, "")
	timeQuery(s, core.Drafts{}, "", hasItems)
	s.do(core.KeepPrompt{Prompt: core.Prompt{Text: "Run the tests", Saved: true}}, "")
	timeQuery(s, core.Prompts{Session: session}, "", hasItems)
	s.do(core.DeletePrompt{Text: "Run the tests"}, "")
	timeQuery(s, core.ProjectFiles{Session: session, Typed: "n"}, "", func([]string) bool { return true })
	timeQuery(s, core.AgentCommands{Session: session}, "", hasItems)
}
