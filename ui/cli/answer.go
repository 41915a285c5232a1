package cli

import "skerry/core"

type requestArg struct {
	ID string `arg:"" name:"id"`
}

type allowCommand struct {
	requestArg
	Session bool
}

func (c allowCommand) Run(r *run) error {
	return r.send(core.Allow{Request: c.ID, ForSession: c.Session})
}

type denyCommand struct {
	requestArg
	Reason string `placeholder:"TEXT"`
}

func (c denyCommand) Run(r *run) error { return r.send(core.Deny{Request: c.ID, Reason: c.Reason}) }

type dismissCommand struct{ requestArg }

func (c dismissCommand) Run(r *run) error { return r.send(core.Dismiss{Request: c.ID}) }
