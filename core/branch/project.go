package branch

import (
	"context"
	"maps"
	"path/filepath"
	"strings"

	"skerry/core"
	"skerry/core/worktree"
)

// This file serves the calls about a project's settings, commands and worktrees.

func (b *Branches) describeProject(ctx context.Context, q core.DescribeProject) (core.ProjectInfo, error) {
	if err := b.Worktrees.CheckSettings(); err != nil {
		return core.ProjectInfo{}, err
	}
	folder := q.Folder
	if rest, inHome := strings.CutPrefix(folder+"/", "~/"); inHome {
		folder = filepath.Join(b.Hub.Latest().UserHome, rest)
	}
	info, err := b.Worktrees.Describe(ctx, folder)
	info.Settings = b.masked(ctx, core.Session{Facts: core.Facts{Cwd: folder, Root: info.Repository}}, info.Settings)
	return info, err
}

// masked hides the secrets in a project's commands from another device.
func (b *Branches) masked(
	ctx context.Context,
	session core.Session,
	settings core.ProjectSettings,
) core.ProjectSettings {
	if !core.CallerOf(ctx).Elsewhere() || len(settings) == 0 {
		return settings
	}
	mask := b.maskFor(session)
	settings = maps.Clone(settings)
	for key, value := range settings {
		settings[key] = mask.Apply(value)
	}
	return settings
}

func (b *Branches) setProject(_ context.Context, action core.SetProject) error {
	repository, err := worktree.RepositoryAround(action.Folder)
	if err != nil {
		return err
	}
	return b.SetProject(repository, action.Settings)
}

func (b *Branches) jobOutput(ctx context.Context, q core.JobOutput) (core.Jobs, error) {
	session, err := b.find(ctx, q.Session)
	if err != nil || session.Root == "" {
		return core.Jobs{}, err
	}
	jobs := b.Worktrees.Jobs(session.Root)
	if core.CallerOf(ctx).Elsewhere() && len(jobs.ByKey) > 0 {
		mask := b.maskFor(session)
		for key, job := range jobs.ByKey {
			job.Output = mask.Apply(job.Output)
			jobs.ByKey[key] = job
		}
	}
	return jobs, nil
}

func (b *Branches) stopJob(ctx context.Context, action core.StopJob) error {
	session, err := b.find(ctx, action.Session)
	if err == nil {
		b.Worktrees.Stop(session.Root, action.Job)
	}
	return err
}

func (b *Branches) leftovers(ctx context.Context, _ core.LeftoverWorktrees) ([]core.Leftover, error) {
	return b.Worktrees.Leftovers(ctx), ctx.Err()
}

func (b *Branches) removeWorktrees(_ context.Context, action core.RemoveWorktrees) error {
	defer b.Hub.HistoryChanged()
	return b.Worktrees.RemoveLeftovers(b.Lifetime, action.Paths)
}
