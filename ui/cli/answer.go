package cli

import (
	"cmp"
	"context"

	"skerry/core"
)

type requestArg struct {
	ID string `arg:"" name:"id"`
}

type allowCommand struct {
	requestArg
	Session bool   `xor:"span"`
	Always  bool   `xor:"span"`
	Mode    string `xor:"span" about:"plan-mode"`
}

func (c allowCommand) Run(r *run) error {
	if c.Always {
		return r.saveRulesFor(c.ID, core.Allowed, "")
	}
	return r.send(core.Allow{Request: c.ID, ForSession: c.Session, Mode: c.Mode})
}

type denyCommand struct {
	requestArg
	Reason string `placeholder:"TEXT"`
	Always bool
}

func (c denyCommand) Run(r *run) error {
	if c.Always {
		return r.saveRulesFor(c.ID, core.Denied, c.Reason)
	}
	return r.send(core.Deny{Request: c.ID, Reason: c.Reason})
}

// saveRulesFor saves the literal rules for a request, and prints them. If there are none, the request stays open.
func (r *run) saveRulesFor(id string, verdict core.Verdict, reason string) error {
	return r.withCore(func(ctx context.Context, client core.Client) error {
		request, err := core.Ask(ctx, client, core.WholeRequest{Request: id})
		if err != nil {
			return err
		}
		rules := request.Suggested.Allow
		whyNot := request.Suggested.WhyNot
		if verdict == core.Denied {
			rules = request.Suggested.Deny
			whyNot = nil
		}
		if len(rules) == 0 {
			return core.NewMessage("error.noAlways", "Cause", cmp.Or(whyNot, core.NewMessage("ask.noLiteral")))
		}
		if err := sendAction(
			ctx,
			client,
			core.SaveRulesAndDecide{Request: request.ID, Rules: rules, Reason: reason},
		); err != nil {
			return err
		}
		return r.printRules(rules)
	})
}

type answerCommand struct {
	requestArg
	Text []string `arg:""`
}

func (c answerCommand) Run(r *run) error { return r.send(core.Answer{Request: c.ID, Answers: c.Text}) }

type dismissCommand struct{ requestArg }

func (c dismissCommand) Run(r *run) error { return r.send(core.Dismiss{Item: c.ID}) }

type pressCommand struct {
	Shortcut core.ShortcutKey `arg:"" enum:"toggle,allow,deny,launch"`
}

func (c pressCommand) Run(r *run) error { return r.send(core.PressShortcut{Key: c.Shortcut}) }
