package transcript

import (
	"slices"

	"skerry/core"
)

const (
	maxCalls   = 32
	maxCommand = 16 << 10
)

// Calls are a file's latest tool calls. A result names only its call's id.
type Calls []core.Call

// Add remembers a call.
func (c *Calls) Add(call core.Call) {
	brief := call.Outline()
	brief.Command, brief.Files = core.Clip(call.Command, maxCommand), call.Paths()
	*c = append((*c)[max(len(*c)-maxCalls+1, 0):], brief)
}

// Take gives the call with this id, and forgets it.
func (c *Calls) Take(id string) (core.Call, bool) {
	at := slices.IndexFunc(*c, func(call core.Call) bool { return call.ID == id })
	if at < 0 {
		return core.Call{ID: id, Kind: core.CallOther}, false
	}
	call := (*c)[at]
	*c = slices.Delete(*c, at, at+1)
	return call, true
}
