package demo

import (
	"fmt"
	"os"
	"path"
	"path/filepath"

	"skerry/platform/process"
)

// A project is a repository and the sessions that work in it, in the order in which they begin.
type project struct {
	name, branch string
	files        func() map[string]string
	scripts      []script
}

// makeProject makes a real repository, so that checkpoints and undo work in the demo as they do outside it.
func (s *stage) makeProject(p *project) error {
	root := filepath.Join(s.dir, p.name)
	for name, content := range p.files() {
		write(filepath.Join(root, name), content)
	}
	return s.git(root,
		[]string{"init", "-q", "-b", p.branch},
		[]string{"config", "user.name", "Demo"},
		[]string{"config", "user.email", "demo@example.com"},
		[]string{"add", "-A"},
		[]string{"commit", "-q", "-m", "Start"},
	)
}

// makeWorktree makes a worktree beside its project, and returns its folder.
func (s *stage) makeWorktree(p *project, branch string) (string, error) {
	folder := filepath.Join(s.dir, p.name+"-"+path.Base(branch))
	return folder, s.git(filepath.Join(s.dir, p.name), []string{"worktree", "add", "-q", "-b", branch, folder})
}

// git runs commands without the user's own settings, which could sign a commit or run a hook.
func (s *stage) git(folder string, commands ...[]string) error {
	for _, args := range commands {
		git := process.Command(s.ctx, "git", args...)
		git.Dir = folder
		git.Env = []string{"HOME=" + s.dir, "GIT_CONFIG_NOSYSTEM=1"}
		if err := git.Run(); err != nil {
			return fmt.Errorf("git %s: %w", args[0], err)
		}
	}
	return nil
}

// write ignores errors, since the demo then only shows no change.
func write(file, content string) {
	_ = os.MkdirAll(filepath.Dir(file), 0o700)
	_ = os.WriteFile(file, []byte(content), 0o600)
}
