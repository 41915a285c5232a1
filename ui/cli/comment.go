package cli

import (
	"context"
	"fmt"
	"strings"

	"skerry/core"
	"skerry/platform/lazy"
	"skerry/ui/present"
	"skerry/ui/present/branchpage"
)

type commentCommand struct {
	sessionArg
	jsonFlag
	Place  string   `arg:"" optional:"" name:"file:line" about:"place"`
	Text   []string `arg:"" optional:"" about:"comment"`
	Send   bool     `about:"send-comments" xor:"how"`
	Delete string   `placeholder:"ID" about:"delete-comment" xor:"how"`
}

// linesAtEnd matches a place such as main.go:12-14.
var linesAtEnd = lazy.Regexp(`(?s)^(.+):(-?[0-9][0-9-]*)$`)

func (c commentCommand) Run(r *run) error {
	if c.Place != "" {
		save := core.SaveComment{Scope: core.Scope{Session: c.Session}, ID: core.NewID(), Path: c.Place}
		save.Text = strings.Join(c.Text, " ")
		var err error
		if match := linesAtEnd.FindStringSubmatch(c.Place); match != nil {
			save.Path = match[1]
			save.From, save.To, err = branchpage.ParseLines(match[2])
		}
		if err == nil {
			err = r.send(save)
		}
		if err != nil || !c.Send {
			return err
		}
	}
	switch {
	case c.Send:
		return r.sendLong(core.SendComments{Session: c.Session})
	case c.Delete != "":
		return r.send(core.DeleteComment{Session: c.Session, ID: c.Delete})
	}
	return r.withCore(func(ctx context.Context, client core.Client) error {
		comments, err := core.Ask(ctx, client, core.Comments{Session: c.Session})
		if err != nil || c.JSON {
			return r.printJSONUnless(err, comments)
		}
		if len(comments) == 0 {
			r.say("comment.none")
		}
		for _, comment := range comments {
			fmt.Fprintf(r.out, "%.8s  %s\n", present.SafeLine(comment.ID), branchpage.PlaceOf(comment))
			printQuoted(r.out, comment.Text)
		}
		return nil
	})
}
