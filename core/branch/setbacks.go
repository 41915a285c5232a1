package branch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/git/github"
	"skerry/core/handoff/brief"
)

// The texts in this file are for a model, so they are in English, as briefs are.

const (
	// maxPassedOn is how much outside text one message holds.
	maxPassedOn = 24 << 10
	mostLogs    = 3
)

func (b *Branches) passOn(ctx context.Context, action core.PassOn) error {
	session, err := b.find(ctx, action.Session)
	if err != nil {
		return err
	}
	var wish, outside string
	switch action.Setback {
	case core.MergeObstacle:
		wish, outside, err = b.obstacleText(ctx, session)
	case core.FailedCheck:
		wish = "The project's check fails. Find the cause in its output, and fix it."
		if job := b.Worktrees.Jobs(session.Root).ByKey[core.CheckCommand]; job.State == core.JobFailed {
			outside = "$ " + b.Worktrees.Settings(session.Root)[core.CheckCommand] + "\n" + tail(job.Output, maxPassedOn)
		}
	case core.FailedChecks:
		wish = "Checks of the pull request fail. Find the cause in their logs, and fix it."
		outside, err = b.fromPull(ctx, session, failedLogs)
	case core.PullRemarks:
		wish = "The pull request has been reviewed. Judge each remark on its merits, and make the changes that are right."
		outside, err = b.fromPull(ctx, session, remarks)
	}
	if err != nil {
		return err
	}
	if outside == "" {
		return core.NewMessage("pull.nothingToSend")
	}
	return b.tell(ctx, session, brief.Seal(wish, b.maskFor(session).Clean(outside)))
}

func (b *Branches) obstacleText(ctx context.Context, session core.Session) (wish, outside string, _ error) {
	c, err := b.checkoutOf(ctx, session.ID)
	if err != nil {
		return "", "", err
	}
	why := b.obstacleIn(ctx, c)
	switch {
	case why == nil:
		return "", "", nil
	case why.Is(core.ErrConflict):
		wish = "Your branch conflicts with its base. Merge the base into your branch, resolve the conflicts so that " +
			"the work of both sides is kept, and commit the merge. Do not rebase, push or change the base."
		return wish, "Base: " + why.Values["Base"] + "\nFiles: " + why.Values["Files"], nil
	}
	wish = "Your branch cannot be merged, because another checkout has uncommitted changes to files that you have " +
		"changed too. Those changes are not yours, so change nothing in that checkout. Read them, and either make " +
		"your work do without those files, or tell me how the two can be combined."
	return wish, "Checkout: " + why.Values["Folder"] + "\nFiles: " + why.Values["Files"], nil
}

type pullReader func(context.Context, github.Client, github.Pull) (string, error)

// fromPull asks the host afresh, and reads a text from a session's pull request.
func (b *Branches) fromPull(ctx context.Context, session core.Session, read pullReader) (string, error) {
	pull, err := b.openPullOf(ctx, session.ID)
	if err != nil {
		return "", err
	}
	gh := b.ghFor(pull)
	seen, err := gh.View(ctx, pull.Link)
	if err != nil {
		return "", err
	}
	return read(ctx, gh, seen)
}

func failedLogs(ctx context.Context, gh github.Client, pull github.Pull) (string, error) {
	failed := slices.DeleteFunc(pull.Summary().Results, func(c core.PullCheck) bool { return c.State != core.JobFailed })
	var parts []string
	for i, check := range failed {
		log := ""
		if i < mostLogs {
			var err error
			log, err = gh.Log(ctx, pull, check)
			if err != nil {
				log = "Its log cannot be had: " + err.Error()
			}
		}
		log = tail(log, maxPassedOn/min(len(failed), mostLogs))
		parts = append(parts, strings.TrimSpace(fmt.Sprintf("Failed: %s %s\n%s", check.Name, check.Link, log)))
	}
	return strings.Join(parts, "\n\n"), nil
}

func remarks(ctx context.Context, gh github.Client, pull github.Pull) (string, error) {
	onLines, err := gh.LineComments(ctx, pull)
	var parts []string
	for _, remark := range slices.Concat(pull.Remarks(), onLines) {
		if strings.TrimSpace(remark.Body) == "" {
			continue
		}
		where := core.Comment{Path: remark.Path, From: remark.Line, To: remark.Line}.Place()
		about := strings.TrimSpace(cmp.Or(remark.Author.Login, remark.User.Login) + " " + cmp.Or(where, remark.State))
		parts = append(parts, about+":\n"+core.Abridge(remark.Body, core.MaxComment))
	}
	return tail(strings.Join(parts, "\n\n"), maxPassedOn), err
}

// tail gives the end of a text, from the start of a line, and says so if that is not all.
func tail(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	text = text[len(text)-limit:]
	return "[…]\n" + strings.ToValidUTF8(text[strings.Index(text, "\n")+1:], "")
}
