package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/present/branchpage"
)

type branchCommand struct {
	sessionArg
	jsonFlag
}

func (c branchCommand) Run(r *run) error {
	return r.withCoreLong(func(ctx context.Context, client core.Client) error {
		session, err := core.Ask(ctx, client, core.FindSession{Session: c.Session})
		if err != nil {
			return err
		}
		facts, err := branchpage.Load(ctx, client, session)
		if err != nil || c.JSON {
			return r.printJSONUnless(err, facts.Info)
		}
		gap := ""
		for _, section := range facts.Sections(time.Now()) {
			if len(section.Rows) == 0 {
				continue
			}
			fmt.Fprintln(r.out, gap+section.Title)
			gap = "\n"
			for _, row := range section.Rows {
				fmt.Fprintln(r.out, "  "+present.Join(row.Text, row.Detail))
			}
			for _, line := range section.Output {
				fmt.Fprintln(r.out, "  │ "+line.Text)
			}
		}
		return nil
	})
}

type commitCommand struct {
	sessionArg
	jsonFlag
	Message string `short:"m" about:"commit-message"`
	Unsure  string `enum:"ask,include,leave" default:"ask"`
	All     bool   `about:"commit-all"`
	DryRun  bool   `name:"dry-run" about:"commit-dry-run"`
}

func (c commitCommand) Run(r *run) error {
	if err := r.refuseAgents(); err != nil && !c.DryRun {
		return err
	}
	return r.withCorePatiently(func(ctx context.Context, client core.Client) error {
		plan, err := core.Ask(ctx, client, core.PlanCommit{Session: c.Session})
		switch {
		case err != nil, c.DryRun && c.JSON:
			return r.printJSONUnless(err, plan)
		case c.DryRun:
			printPlan(r.out, plan)
			return nil
		}
		chosen, err := c.choose(r, plan)
		if err != nil {
			return err
		}
		action := core.Commit{Session: c.Session, Message: cmp.Or(c.Message, plan.Message)}
		for _, hunk := range chosen {
			action.Hunks = append(action.Hunks, hunk.ID)
		}
		if err := sendAction(ctx, client, action); err != nil {
			return err
		}
		left := len(plan.Hunks) - len(chosen)
		if c.JSON {
			return r.printJSON(map[string]any{"branch": plan.Branch, "hunks": chosen, "left": left})
		}
		r.say("commit.done", "N", len(chosen), "Branch", plan.Branch, "Left", left)
		return nil
	})
}

// choose gives the hunks to commit. It asks about each one whose author is not known.
func (c commitCommand) choose(r *run, plan core.CommitPlan) ([]core.Hunk, error) {
	chosen := plan.By(core.ThisSession)
	unsure := plan.By(core.UnsureWho)
	switch {
	case c.All:
		return plan.Hunks, nil
	case c.Unsure == "include":
		return append(chosen, unsure...), nil
	case c.Unsure == "leave" || len(unsure) == 0:
		return chosen, nil
	case !interactive():
		printHunks(os.Stderr, unsure)
		return nil, core.NewMessage("commit.unsure")
	}
	for _, hunk := range unsure {
		printHunks(r.out, []core.Hunk{hunk})
		if confirmed(r, "commit.question") {
			chosen = append(chosen, hunk)
		}
	}
	return chosen, r.ctx.Err()
}

func printPlan(out io.Writer, plan core.CommitPlan) {
	fmt.Fprintln(out, present.Join(plan.Branch, plan.Message))
	for _, author := range []core.Author{core.ThisSession, core.UnsureWho, core.SomeoneElse} {
		if hunks := plan.By(author); len(hunks) > 0 {
			fmt.Fprintln(out, "\n"+translations.T("author."+string(author)))
			printHunks(out, hunks)
		}
	}
}

func printHunks(out io.Writer, hunks []core.Hunk) {
	for _, hunk := range hunks {
		fmt.Fprintln(out, present.Join(branchpage.HunkName(hunk)))
		if hunk.Diff != "" {
			printQuoted(out, hunk.Diff)
		}
	}
}

type pullCommand struct {
	sessionArg
	jsonFlag
	Title  string `about:"pull-title"`
	Body   string
	Draft  bool
	Status bool    `about:"pull-status" xor:"how"`
	Send   *string `enum:"checks,reviews" placeholder:"checks|reviews" about:"send-setback" xor:"how"`
	Merge  bool    `about:"merge-pull" xor:"how"`
	Squash bool
}

func (c pullCommand) Run(r *run) error {
	var action core.Action = core.OpenPull{Session: c.Session, Title: c.Title, Body: c.Body, Draft: c.Draft}
	switch {
	case c.Send != nil:
		return r.sendLong(core.PassOn{Session: c.Session, Setback: core.Setback(*c.Send)})
	case c.Merge:
		action = core.MergePull{Session: c.Session, Squash: c.Squash}
	case c.Squash:
		return core.NewMessage("pull.squashAlone")
	case c.Status:
		action = core.RefreshPull{Session: c.Session}
	}
	return r.withCorePatiently(func(ctx context.Context, client core.Client) error {
		err := sendAction(ctx, client, action)
		info, askErr := core.Ask(ctx, client, core.DescribeBranch{Session: c.Session})
		pull := info.Pull
		if c.Status && pull.State != "" && pull.State != core.PullOpen { // there was nothing more to ask the host
			err = nil
		}
		if err != nil && !errors.Is(err, core.ErrPullNotOpened) || askErr != nil {
			return cmp.Or(err, askErr)
		}
		if c.JSON {
			return cmp.Or(r.printJSON(pull), err)
		}
		fmt.Fprintln(os.Stderr, present.Pull(pull.PullSummary))
		if _, hasPushed := action.(core.OpenPull); hasPushed && info.Uncommitted > 0 {
			fmt.Fprintln(os.Stderr, translations.T("branch.uncommitted", "N", info.Uncommitted))
		}
		if pull.Link != "" {
			fmt.Fprintln(r.out, present.SafeLine(pull.Link))
		}
		return err
	})
}

type mergeCommand struct {
	sessionArg
	Squash  bool   `xor:"how"`
	Message string `short:"m" about:"merge-message"`
	Resolve bool   `xor:"how"`
}

func (c mergeCommand) Run(r *run) error {
	return r.withCorePatiently(func(ctx context.Context, client core.Client) error {
		if c.Resolve {
			return c.passOn(ctx, client)
		}
		f, err := newFollower(ctx, client, c.Session, core.CheckCommand)
		if err != nil {
			return err
		}
		var ended atomic.Bool
		followed := make(chan struct{})
		go func() {
			defer close(followed)
			_, _ = f.until(ctx, func(core.Job) bool { return ended.Load() }) // the merge itself says what went wrong
		}()
		err = sendAction(ctx, client, core.Merge{Session: c.Session, Squash: c.Squash, Message: c.Message})
		ended.Store(true)
		<-followed
		switch {
		case ctx.Err() != nil: // Ctrl+C must not leave a check running that then merges
			return errors.Join(ctx.Err(), stopCheck(client, c.Session))
		case errors.Is(err, core.ErrConflict), errors.Is(err, core.ErrInTheWay), errors.Is(err, core.ErrCheckFailed):
			return core.NewMessage("merge.howToResolve", "Cause", err, "Session", strings.TrimSpace(c.Session))
		case err == nil:
			r.say("branch.merged")
		}
		return err
	})
}

func stopCheck(client core.Client, session string) error {
	ctx, cancel := context.WithTimeout(context.Background(), answerTime)
	defer cancel()
	return sendAction(ctx, client, core.StopJob{Session: session, Job: core.CheckCommand})
}

// passOn tells the agent why the latest merge failed.
func (c mergeCommand) passOn(ctx context.Context, client core.Client) error {
	info, err := core.Ask(ctx, client, core.DescribeBranch{Session: c.Session})
	if err != nil {
		return err
	}
	action := core.PassOn{Session: c.Session, Setback: core.FailedCheck}
	if info.Obstacle != nil {
		action.Setback = core.MergeObstacle
	}
	return sendAction(ctx, client, action)
}
