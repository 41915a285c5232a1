//go:build mobile || android || ios

package main

import (
	"context"

	"skerry/core"
	"skerry/core/remote/fleet"
	"skerry/core/remote/pairings"
	"skerry/translations"
	"skerry/ui/phone"
)

// run shows the phone app, which is a client of the paired workstations and has no core of its own.
func run(args []string) int {
	phone.Run(args[1:], func(ctx context.Context, folder string) (core.Client, error) {
		machines := fleet.New(fleet.Deps{
			Pairings: &pairings.Store{Folder: folder},
			Environ:  func() []string { return nil },
			Name:     func() string { return translations.T("phone.name") },
		})
		return machines, machines.Start(ctx)
	})
	return 0
}
