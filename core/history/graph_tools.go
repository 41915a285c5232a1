package history

import (
	"context"
	"slices"

	"skerry/core"
	"skerry/core/store"
	"skerry/platform/files"
)

const (
	maxCommands = 5
	maxFiles    = 20
)

// addTools adds to each prompt's node what the tools did until the next prompt. It reads each session's log once.
func (g graph) addTools(ctx context.Context, nodes []core.Node) error {
	prompts := map[string][]*core.Node{}
	for i, node := range nodes {
		if node.Kind == core.Prompted {
			prompts[node.Session] = append(prompts[node.Session], &nodes[i])
		}
	}
	for session, waiting := range prompts {
		var current *toolTally
		err := g.store.EachStep(ctx, session, waiting[0].At, func(step store.Step) bool {
			switch {
			case len(waiting) > 0 && step.Seq == waiting[0].Seq:
				current = &toolTally{node: waiting[0]}
				waiting = waiting[1:]
			case step.Kind == core.Prompted:
				current = nil
			case current != nil:
				current.count(step)
			}
			return current != nil || len(waiting) > 0
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// A toolTally adds up the tools of one turn.
type toolTally struct {
	node           *core.Node
	started, ended int
}

func (t *toolTally) count(step store.Step) {
	use := &t.node.Tools
	switch step.Kind {
	case core.ToolStarted:
		t.started++
	case core.ToolFailed:
		use.Failed++
		t.ended++
	case core.ToolFinished:
		t.ended++
	default:
	}
	use.Calls = max(t.started, t.ended) // some agents report only the ends of tools
	if step.Ran {
		use.Commands = append(use.Commands, step.Command)
		if extra := len(use.Commands) - maxCommands; extra > 0 {
			use.Commands = use.Commands[extra:]
		}
	}
	for _, path := range step.Changed {
		name := files.NameIn(t.node.Worktree, path)
		if len(use.Files) < maxFiles && !slices.Contains(use.Files, name) {
			use.Files = append(use.Files, name)
		}
	}
}
