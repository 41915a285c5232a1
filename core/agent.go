package core

// An Identity holds the names of an agent.
type Identity struct {
	Name  string `json:"name"`  // for programs and settings, such as "claude-code"
	Label string `json:"label"` // for people, such as "Claude Code"
	Badge string `json:"chip"`  // two letters, for a badge
}
