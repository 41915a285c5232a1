package program

import (
	"regexp"

	"skerry/core"
)

// Gates are the screens that hold an agent up, each as a pattern and the key of what to say.
type Gates [][2]string

// Find gives the first that a screen shows, or nil.
func (g Gates) Find(screen string) *core.Message {
	for _, gate := range g {
		if shown, _ := regexp.MatchString(gate[0], screen); shown {
			return &core.Message{Key: gate[1]}
		}
	}
	return nil
}
