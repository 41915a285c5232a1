package gemini

import (
	"skerry/agents/program"
	"skerry/core"
)

// Preserves implements [core.Preserver].
func (Agent) Preserves(passage core.Passage, text string) bool {
	return program.GeminiPreserves(passage, text)
}
