//go:build !cgo

// Package desktop runs Skerry's windows. Without cgo there are none.
package desktop

import (
	"context"

	"skerry/core"
)

// CheckDisplay says why windows cannot be shown.
func CheckDisplay() error { return core.Say("error.headless") }

// Run fails, as [CheckDisplay] does.
func Run(context.Context, core.Client) error { return CheckDisplay() }
