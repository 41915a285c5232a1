package cli

import (
	"context"

	"skerry/core"
)

type switchCommand struct {
	sessionArg
	Model string
	Mode  string
	Yes   bool `about:"never-asks"`
}

func (c switchCommand) Run(r *run) error {
	return r.sendLong(core.Switch{Session: c.Session, Model: c.Model, Mode: c.Mode, Confirmed: c.Yes})
}

type forkCommand struct {
	jsonFlag
	sessionArg
}

func (c forkCommand) Run(r *run) error {
	action := core.Fork{Ticket: core.NewID(), Session: c.Session}
	return r.withCoreLong(func(ctx context.Context, client core.Client) error {
		return r.launch(ctx, client, action, action.Ticket, c.JSON)
	})
}
