package gemini

import (
	"skerry/agents/internal/program"
	"skerry/core"
)

// HasEnded implements [adapter.EndDetector]. Gemini CLI's process keeps running when its terminal closes.
func (Agent) HasEnded(session core.Session) bool { return program.LostTerminal(session.Runner) }
