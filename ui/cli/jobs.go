package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"skerry/core"
	"skerry/ui/present/branchpage"
)

// followEvery is how often a running job is asked for its output.
const followEvery = 50 * time.Millisecond

// A follower prints what a job prints.
type follower struct {
	client  core.Client
	session string
	key     core.ProjectKey
	out     io.Writer
	// since keeps the output of an earlier run from being printed.
	since   time.Time
	printed int
}

// until prints the job's output until ended says that it is over, and returns the job as it is then.
func (f *follower) until(ctx context.Context, ended func(core.Job) bool) (core.Job, error) {
	for {
		job, err := f.catchUp(ctx)
		if err != nil {
			return job, err
		}
		if ended(job) {
			return f.catchUp(ctx)
		}
		select {
		case <-ctx.Done():
			return job, ctx.Err()
		case <-time.After(followEvery):
		}
	}
}

func (f *follower) catchUp(ctx context.Context) (core.Job, error) {
	jobs, err := core.Ask(ctx, f.client, core.JobOutput{Session: f.session})
	job := jobs.ByKey[f.key]
	if !job.Began.After(f.since) {
		return core.Job{}, err
	}
	fresh := job.Output[len(job.Output)-min(max(job.Printed-f.printed, 0), len(job.Output)):]
	if job.State == core.JobRunning { // a line that is not whole yet may end in half of an escape code
		fresh = fresh[:strings.LastIndex(fresh, "\n")+1]
		job.Printed -= len(job.Output) - strings.LastIndex(job.Output, "\n") - 1
	}
	if fresh != "" {
		f.printed = job.Printed
		for _, line := range branchpage.OutputLines(fresh, len(fresh)) {
			fmt.Fprintln(f.out, line.Text)
		}
	}
	return job, err
}

// newFollower follows the next run of a job.
func newFollower(ctx context.Context, client core.Client, session string, key core.ProjectKey) (*follower, error) {
	jobs, err := core.Ask(ctx, client, core.JobOutput{Session: session})
	return &follower{client: client, session: session, key: key, out: os.Stderr, since: jobs.ByKey[key].Began}, err
}

// awaitSetup shows a session's set-up until its agent has started, and fails if that is held up.
func awaitSetup(ctx context.Context, f *follower) error {
	var session core.Session
	var findErr error
	_, err := f.until(ctx, func(core.Job) bool {
		session, findErr = core.Ask(ctx, f.client, core.FindSession{Session: f.session})
		return session.Setup != core.JobRunning
	})
	err = cmp.Or(err, findErr)
	if err != nil || session.Setup == "" {
		return err
	}
	return core.NewMessage("job.howToRetry", "Cause", session.Result, "Session", session.ID[:8])
}

type jobCommand struct {
	sessionArg
	Job  string `arg:"" default:"run" enum:"run,setup,check"`
	Stop bool   `about:"stop-job" xor:"how"`
	Skip bool   `xor:"how"`
}

func (c jobCommand) Run(r *run) error {
	key := core.ProjectKey(c.Job)
	if c.Stop {
		return r.sendLong(core.StopJob{Session: c.Session, Job: key})
	}
	return r.withCorePatiently(func(ctx context.Context, client core.Client) error {
		session, err := core.Ask(ctx, client, core.FindSession{Session: c.Session})
		if err != nil {
			return err
		}
		f, err := newFollower(ctx, client, session.ID, key)
		if err != nil {
			return err
		}
		if err := sendAction(ctx, client, core.StartJob{Session: session.ID, Job: key, Skip: c.Skip}); err != nil {
			return err
		}
		if session.Setup != "" && key == core.SetupCommand {
			return awaitSetup(ctx, f)
		}
		const startTime = time.Second // a project that cannot start usually says so at once
		began := time.Now()
		job, err := f.until(ctx, func(job core.Job) bool {
			return job.State != core.JobRunning || key == core.RunProject && time.Since(began) > startTime
		})
		switch {
		case err != nil:
			return err
		case job.Failure != nil:
			return job.Failure
		case key == core.RunProject:
			jobs, err := core.Ask(ctx, client, core.JobOutput{Session: session.ID})
			fmt.Fprintln(r.out, branchpage.Address(jobs))
			return err
		}
		return nil
	})
}
