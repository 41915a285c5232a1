//go:build js

package main

import (
	"context"

	"skerry/core/remote/fleet"
	"skerry/core/remote/pairings"
	"skerry/core/remote/socket"
	"skerry/translations"
	"skerry/ui/web/bridge"
)

// run serves the web app: a client of the paired workstations, which the page's JavaScript calls through the bridge.
func run([]string) int {
	page := &bridge.Bridge{DecodeAction: socket.DecodeAction}
	machines := fleet.New(fleet.Deps{
		Pairings: &pairings.Store{Folder: "skerry"},
		Name:     func() string { return translations.T("web.name") },
		ReadFile: page.TakeFile,
	})
	page.Run(machines, machines.Start(context.Background()))
	return 0
}
