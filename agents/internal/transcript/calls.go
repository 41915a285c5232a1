package transcript

import (
	"slices"

	"skerry/core"
)

const (
	maxCalls   = 32
	maxCommand = 16 << 10
)

// Calls holds a transcript's latest tool calls, because the record of a result has only the id of its call.
type Calls []core.Call

// Add remembers an outline of a call, and forgets the oldest call if there are too many.
func (c *Calls) Add(call core.Call) {
	outline := call.Outline()
	outline.Command = core.Clip(call.Command, maxCommand)
	outline.Files = call.Paths()
	dropped := max(len(*c)-maxCalls+1, 0)
	*c = append((*c)[dropped:], outline)
}

// Take returns the call with this id, and forgets it.
func (c *Calls) Take(id string) (core.Call, bool) {
	at := slices.IndexFunc(*c, func(call core.Call) bool { return call.ID == id })
	if at < 0 {
		return core.Call{ID: id, Kind: core.CallOther}, false
	}
	call := (*c)[at]
	*c = slices.Delete(*c, at, at+1)
	return call, true
}
