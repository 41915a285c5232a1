package program

import (
	"regexp"

	"skerry/core"
)

// A Gate is a screen at which an agent waits for the user, such as a login.
type Gate struct {
	Pattern string // a regular expression that matches the screen
	Key     string // the catalogue key of the message that explains the wait
}

// Gates lists an agent's gates, in the order in which they are tried.
type Gates []Gate

// Find returns the message of the first gate that the screen shows, or nil.
func (g Gates) Find(screen string) *core.Message {
	for _, gate := range g {
		if shown, _ := regexp.MatchString(gate.Pattern, screen); shown {
			return &core.Message{Key: gate.Key}
		}
	}
	return nil
}
