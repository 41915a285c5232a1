package core

// Identity is an agent's name for programs, for people, and in two letters.
type Identity struct {
	Name  string `json:"name"`
	Label string `json:"label"`
	Chip  string `json:"chip"`
}
