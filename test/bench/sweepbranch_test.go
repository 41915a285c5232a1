//go:build linux

package bench_test

import (
	"path/filepath"
	"strings"

	"skerry/core"
	"skerry/test/agenttest"
)

// branches times the way from a worktree to a merge. It starts in the largest repository, and changes nothing there.
func (s *sweeper) branches() {
	isAny := func(core.BranchInfo) bool { return true }
	timeQuery(
		s,
		core.DescribeProject{Folder: s.Repository},
		"largest project",
		func(p core.ProjectInfo) bool { return p.Editable },
	)
	timeQuery(s, core.DescribeBranch{Session: s.Worker}, "largest project", isAny)
	timeQuery(
		s,
		core.PlanCommit{Session: s.Worker},
		"largest project",
		func(p core.CommitPlan) bool { return len(p.Hunks) > 0 },
	)
	s.read("changes", "--branch", "note1.md", s.Worker, "--branch")

	s.run("project set", "", "shop", "run", "sleep 600")
	s.do(core.SetProject{Folder: s.Path("shop"), Settings: core.ProjectSettings{core.CheckCommand: "true"}}, "")
	s.read("project show", "", "sleep", "shop")
	ids := strings.Fields(s.run("start", "two worktrees", "claude-code,claude-code", "--in", "shop", "--worktree"))
	session, err := core.Ask(s.T.Context(), s.client, core.FindSession{Session: ids[0]})
	agenttest.Must(s.T, err)
	agent := s.Actor("claude-code", session.NativeID, filepath.Base(session.Root))
	agent.Turn("echo more >> a")
	s.attempts(ids[0], ids[1])
	s.comments(ids[0])
	s.merging(ids[0], agent)
	s.Succeed("skerry", "end", ids[0])
	s.read("worktrees", "", "Discarded")
	leftovers := timeQuery(s, core.LeftoverWorktrees{}, "", hasItems)
	s.do(core.RemoveWorktrees{Paths: []string{leftovers[0].Path}}, "")
}

func (s *sweeper) attempts(kept, other string) {
	s.run("run", "check", kept, "check")
	s.do(core.StartJob{Session: kept, Job: core.RunProject}, "")
	timeQuery(s, core.JobOutput{Session: kept}, "", func(jobs core.Jobs) bool { return len(jobs.ByKey) == 2 })
	s.do(core.StopJob{Session: kept, Job: core.RunProject}, "")
	s.read("compare", "", "Passed", kept)
	timeQuery(s, core.CompareAttempts{Session: kept}, "", hasItems)
	s.run("keep", "", kept)
	s.run("recover", "", other)
	s.do(core.KeepAttempt{Session: kept}, "")
	s.do(core.RecoverAttempt{Session: other}, "")
	s.Succeed("skerry", "keep", kept)
}

func (s *sweeper) comments(session string) {
	s.run("comment", "", session, "a:1", "Why?")
	s.do(core.SaveComment{Scope: core.Scope{Session: session}, ID: "mine", Path: "a", From: 2, Text: "And this?"}, "")
	timeQuery(s, core.Comments{Session: session}, "", hasItems)
	s.do(core.DeleteComment{Session: session, ID: "mine"}, "")
	s.do(core.SendComments{Session: session}, "")
}

func (s *sweeper) merging(session string, agent *agenttest.Actor) {
	commit := func() {
		agent.Turn("echo more >> a")
		agent.Finish("Done.") // a message may have made the turn go on
		plan := timeQuery(s, core.PlanCommit{Session: session}, "", func(p core.CommitPlan) bool { return len(p.Hunks) > 0 })
		s.do(core.Commit{Session: session, Message: "More", Hunks: []string{plan.Hunks[0].ID}}, "")
	}
	commit()
	s.run("merge", "", session)
	agent.Turn("echo more >> a")
	s.run("commit", "", session, "-m", "More")
	s.do(core.Merge{Session: session, Squash: true}, "")
	agent.Turn("git merge -q main")
	commit()
	timeQuery(s, core.DescribeBranch{Session: session}, "", func(info core.BranchInfo) bool { return info.Ahead > 0 })
	s.read("branch", "", "More", session)
	s.run("pr", "", session)
	s.do(core.OpenPull{Session: session}, "")
	s.host.Check("FAILURE")
	s.do(core.RefreshPull{Session: session}, "")
	s.do(core.PassOn{Session: session, Setback: core.FailedChecks}, "")
	s.do(core.MergePull{Session: session, Squash: true}, "")
}
