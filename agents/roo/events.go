package roo

import (
	"skerry/core"
	"skerry/core/adapter/hookwire"
)

// Decode implements [adapter.Agent]. Roo Code has no hooks.
func (Agent) Decode(hookwire.Call) ([]core.Event, error) { return nil, nil }
