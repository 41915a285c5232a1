package cli

import (
	"bufio"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/git"
	"skerry/platform/files"
	"skerry/ui/present"
)

const (
	graphPage = 500
	maxBrief  = 1 << 20
)

type graphCommand struct {
	jsonFlag        // the output is JSON with or without this flag
	Repo     string `placeholder:"DIR"`
}

// Run prints the graph of a project as lines of JSON. Outside a repository, the default is all projects.
func (c graphCommand) Run(r *run) error {
	folder, err := filepath.Abs(c.Repo)
	if err != nil {
		return err
	}
	root, _ := git.ProjectAt(folder)
	if c.Repo == "" && !files.Exists(filepath.Join(root, ".git")) {
		folder = ""
	}
	var pages [][]core.Node // the latest first
	err = r.withCoreLong(func(ctx context.Context, client core.Client) error {
		query := core.Graph{Folder: folder, Limit: graphPage}
		for {
			page, err := core.Ask(ctx, client, query)
			pages = append(pages, page.Nodes)
			if err != nil || !page.More {
				return err
			}
			query.Before = page.Nodes[0].Seq
		}
	})
	if err != nil {
		return err
	}
	if len(pages[0]) == 0 && folder != "" {
		if _, err := os.Stat(folder); err != nil {
			return core.NewMessage("launch.noFolder", "Folder", folder)
		}
	}
	slices.Reverse(pages)
	out := bufio.NewWriter(r.out)
	buffered := *r
	buffered.out = out
	for _, node := range slices.Concat(pages...) {
		if err := buffered.printJSON(node); err != nil {
			return err
		}
	}
	return out.Flush()
}

// handOffArgs are the arguments and flags that handoff and review share.
type handOffArgs struct {
	jsonFlag
	sessionArg
	Agent       string `arg:"" name:"agent-name"`
	Print       bool
	Brief       string `placeholder:"FILE"`
	Instruction string `placeholder:"TEXT"`
	Model       string
}

func (c handOffArgs) run(r *run, action core.HandOff) error {
	action.Ticket = core.NewID()
	action.Session = c.Session
	action.Agent = c.Agent
	action.Instruction = c.Instruction
	action.Model = c.Model
	if c.Brief != "" {
		data, err := files.Read(c.Brief, maxBrief)
		if err != nil {
			return core.NewMessage("file.unreadable", "File", c.Brief, "Cause", err)
		}
		_, text := files.CutBOM(data)
		action.Text = string(text)
		if strings.TrimSpace(action.Text) == "" || strings.Contains(action.Text, "\x00") {
			return core.NewMessage("handoff.noText", "File", c.Brief)
		}
	}
	return r.withCoreLong(func(ctx context.Context, client core.Client) error {
		if !c.Print {
			return r.launch(ctx, client, action, action.Ticket, c.JSON)
		}
		briefing, err := core.Ask(ctx, client, core.Brief{Session: c.Session, Review: action.Review})
		if err != nil {
			return err
		}
		if c.JSON {
			return r.printJSON(briefing)
		}
		_, err = io.WriteString(r.out, present.SafeText(present.WithoutMarks(briefing.Text))+"\n")
		return err
	})
}

type handoffCommand struct {
	handOffArgs
	Mode      string
	StopFirst bool `name:"stop"`
}

func (c handoffCommand) Run(r *run) error {
	return c.run(r, core.HandOff{Mode: c.Mode, Stop: c.StopFirst})
}

type reviewCommand struct{ handOffArgs }

func (c reviewCommand) Run(r *run) error { return c.run(r, core.HandOff{Review: true}) }

type findingsCommand struct{ sessionArg }

func (c findingsCommand) Run(r *run) error {
	return r.sendLong(core.ReturnFindings{Review: c.Session})
}
