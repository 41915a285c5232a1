package cli

import (
	"context"

	"skerry/core"
	"skerry/ui/present"
	"skerry/ui/present/branchpage"
)

type worktreesCommand struct {
	jsonFlag
	Remove []string `placeholder:"DIR" sep:"none" about:"remove-worktree" xor:"how"`
	Clean  bool     `xor:"how"`
}

func (c worktreesCommand) Run(r *run) error {
	paths, err := absolutePaths(c.Remove)
	if err != nil {
		return err
	}
	if len(paths) > 0 {
		return r.sendLong(core.RemoveWorktrees{Paths: paths})
	}
	return r.withCoreLong(func(ctx context.Context, client core.Client) error {
		leftovers, err := core.Ask(ctx, client, core.LeftoverWorktrees{})
		if err == nil && c.Clean {
			for _, leftover := range leftovers {
				if leftover.Kept == nil && !leftover.Discarded {
					paths = append(paths, leftover.Path)
				}
			}
			if err := sendAction(ctx, client, core.RemoveWorktrees{Paths: paths}); err != nil {
				return err
			}
			leftovers, err = core.Ask(ctx, client, core.LeftoverWorktrees{})
		}
		if err != nil || c.JSON {
			return r.printJSONUnless(err, leftovers)
		}
		if len(leftovers) == 0 {
			r.say("leftover.none")
		}
		table := &table{out: r.out}
		for _, leftover := range leftovers {
			table.addRow(leftover.Session[:8], present.SafeLine(leftover.Path), branchpage.LeftoverState(leftover))
		}
		return table.Flush()
	})
}

type compareCommand struct {
	sessionArg
	jsonFlag
}

func (c compareCommand) Run(r *run) error {
	return r.withCoreLong(func(ctx context.Context, client core.Client) error {
		attempts, err := core.Ask(ctx, client, core.CompareAttempts{Session: c.Session})
		if err != nil || c.JSON {
			return r.printJSONUnless(err, attempts)
		}
		if len(attempts) == 0 {
			return core.NewMessage("attempt.alone")
		}
		rows := [][]string{{""}, {""}}
		for _, fact := range branchpage.AttemptFacts(attempts[0]) {
			rows = append(rows, []string{fact.Name})
		}
		for _, attempt := range attempts {
			rows[0] = append(rows[0], branchpage.AttemptName(attempt, attempts))
			rows[1] = append(rows[1], attempt.Session.ID[:8])
			for i, fact := range branchpage.AttemptFacts(attempt) {
				rows[i+2] = append(rows[i+2], fact.Value)
			}
		}
		table := &table{out: r.out}
		for _, row := range rows {
			table.addRow(row...)
		}
		return table.Flush()
	})
}

type keepCommand struct{ sessionArg }

func (c keepCommand) Run(r *run) error { return r.sendLong(core.KeepAttempt{Session: c.Session}) }

type recoverCommand struct{ sessionArg }

func (c recoverCommand) Run(r *run) error {
	return r.sendPatiently(core.RecoverAttempt{Session: c.Session})
}
