package demo

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"skerry/platform/process"
)

// makeProject makes a real repository, so that checkpoints and undo work in the demo as they do outside it.
func (a *actor) makeProject() (err error) {
	if err := os.MkdirAll(a.cwd, 0o700); err != nil {
		return err
	}
	a.reset()
	commands := [][]string{
		{"init", "-q", "-b", a.branch},
		{"add", "-A"},
		{"-c", "user.name=Demo", "-c", "user.email=demo@example.com", "commit", "-q", "--allow-empty", "-m", "Start"},
	}
	for _, args := range commands {
		git := process.Command(a.ctx, "git", args...)
		git.Dir = a.cwd
		git.Env = []string{"HOME=" + a.cwd}
		err = errors.Join(err, git.Run())
	}
	return err
}

// reset restores the script's files for the next round.
func (a *actor) reset() {
	for name, content := range a.files {
		a.write(name, content)
	}
}

// write ignores errors, since the demo then only shows no change.
func (a *actor) write(name, content string) {
	path := filepath.Join(a.cwd, name)
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	_ = os.WriteFile(path, []byte(content), 0o600)
}

// measure reports usage as a status line does.
func (a *actor) measure() {
	a.requests++
	limit := func(used int, left time.Duration) fields {
		return fields{"used_percentage": used, "resets_at": time.Now().Add(left).Truncate(time.Hour).Unix()}
	}
	a.run(fields{
		"model": fields{"id": "claude-sonnet-5-5"},
		"cost":  fields{"total_cost_usd": 0.04 * float64(a.requests)},
		"context_window": fields{
			"context_window_size": 200_000,
			"current_usage":       fields{"input_tokens": 31_000 + 6_500*(a.requests%20)},
		},
		"rate_limits": fields{"five_hour": limit(38, 3*time.Hour), "seven_day": limit(61, 70*time.Hour)},
	}, "StatusLine")
}
