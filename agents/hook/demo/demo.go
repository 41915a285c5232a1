// Package demo plays a busy day of scripted sessions through the real hook. Nothing that they ask for is ever run.
package demo

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"sync"

	"skerry/core"
	"skerry/platform/paths"
)

// projectsFolder holds the projects, in the demo's folder.
const projectsFolder = "src"

// A script is what an agent would have sent. Like any agent's words, its texts are not translated.
type script struct {
	agent *dialect
	mode  string
	task  string // empty for a session that has had no prompt
	// worktree names the session's branch, if it has a worktree of its own.
	worktree string
	play     func(*actor)
}

// Play makes the day's projects under dir, and plays their sessions until those are over or ctx ends.
func Play(ctx context.Context, home paths.Home, dir string) error {
	s := &stage{ctx: ctx, home: home, dir: filepath.Join(dir, projectsFolder)}
	defer s.playing.Wait()
	if err := installStandIns(dir); err != nil {
		slog.Warn("the demo's launcher will offer no agents", "error", err)
	}
	// The first card stays on screen until it is answered, so the one for newcomers must come before all others.
	first := projects[0]
	if err := s.makeProject(first); err != nil {
		return err
	}
	if err := s.begin(first, welcome); err != nil {
		return err
	}
	errs := make([]error, len(projects))
	var starting sync.WaitGroup
	for i, p := range projects {
		starting.Go(func() {
			if p != first {
				errs[i] = s.makeProject(p)
			}
			for _, script := range p.scripts {
				if errs[i] == nil {
					errs[i] = s.begin(p, script)
				}
			}
		})
	}
	starting.Wait()
	if ctx.Err() != nil {
		return nil
	}
	return errors.Join(errs...)
}

// A stage is where the sessions are played.
type stage struct {
	ctx     context.Context
	home    paths.Home
	dir     string // holds the projects
	playing sync.WaitGroup
}

// begin starts a session, and returns when it first waits for something. A project's sessions begin one after the
// other, so that no turn is credited with another's changes.
func (s *stage) begin(p *project, script script) error {
	cwd := filepath.Join(s.dir, p.name)
	if script.worktree != "" {
		var err error
		cwd, err = s.makeWorktree(p, script.worktree)
		if err != nil {
			return err
		}
	}
	settled := make(chan struct{})
	a := &actor{script: script, ctx: s.ctx, home: s.home, id: core.NewID(), cwd: cwd}
	a.settle = sync.OnceFunc(func() { close(settled) })
	s.playing.Go(func() {
		defer a.settle()
		a.hook("SessionStart", fields{"source": "startup"})
		if a.task != "" {
			a.prompt(a.task)
			a.play(a)
		}
	})
	<-settled
	return nil
}
