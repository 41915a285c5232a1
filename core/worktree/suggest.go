package worktree

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"strings"

	"skerry/core"
	"skerry/core/git"
	"skerry/platform/files"
)

const (
	maxManifest    = 1 << 20
	listedBranches = 30
)

// A toolchain is how the projects with some lock file are set up and checked.
type toolchain struct {
	lockFile, setup, check string
	// scripts runs the scripts of a package.json.
	scripts string
}

var toolchains = []toolchain{
	{lockFile: "pnpm-lock.yaml", setup: "pnpm install --frozen-lockfile", scripts: "pnpm run"},
	{lockFile: "yarn.lock", setup: "yarn install", scripts: "yarn run"},
	{lockFile: "bun.lock", setup: "bun install --frozen-lockfile", scripts: "bun run"},
	{lockFile: "bun.lockb", setup: "bun install --frozen-lockfile", scripts: "bun run"},
	{lockFile: "package-lock.json", setup: "npm ci", scripts: "npm run"},
	{lockFile: "uv.lock", setup: "uv sync", check: "uv run pytest"},
	{lockFile: "poetry.lock", setup: "poetry install", check: "poetry run pytest"},
	{lockFile: "Pipfile.lock", setup: "pipenv sync --dev", check: "pipenv run pytest"},
	{lockFile: "Gemfile.lock", setup: "bundle install", check: "bundle exec rake"},
	{lockFile: "composer.lock", setup: "composer install"},
	{lockFile: "mix.lock", setup: "mix deps.get", check: "mix test"},
	{lockFile: "Cargo.lock", setup: "cargo fetch", check: "cargo test"},
	{lockFile: "go.sum", setup: "go mod download", check: "go test ./..."},
}

// Describe says what a new worktree of the project around a folder would start from, and what it would get.
func (w *Worktrees) Describe(ctx context.Context, folder string) (core.ProjectInfo, error) {
	info, err := w.Commands(ctx, folder)
	if err != nil {
		return info, err
	}
	user := w.User(folder)
	info.Base = cmp.Or(info.Settings[core.BaseBranch], user.Branch(ctx))
	info.EnvFiles = EnvFiles(ctx, user.In(info.Repository))
	branches, err := git.Tree{Root: info.Repository, Host: user.Host}.RecentBranches(ctx, listedBranches)
	for _, branch := range branches {
		info.Branches = append(info.Branches, branch.Name)
	}
	return info, err
}

// Commands is the part of [Worktrees.Describe] that takes no run of git.
func (w *Worktrees) Commands(ctx context.Context, folder string) (core.ProjectInfo, error) {
	repository, err := RepositoryAround(folder)
	if err != nil {
		return core.ProjectInfo{}, err
	}
	return core.ProjectInfo{
		Repository: repository,
		Settings:   w.Settings(repository),
		Suggested:  suggest(repository),
		Editable:   !core.CallerOf(ctx).Elsewhere(),
	}, nil
}

// suggest gives commands that fit a project's lock files. No word of them comes from the project.
func suggest(repository string) core.ProjectSettings {
	commands := map[core.ProjectKey][]string{}
	add := func(key core.ProjectKey, command string) {
		if command != "" {
			commands[key] = append(commands[key], command)
		}
	}
	hasScripts := false
	for _, t := range toolchains {
		if !files.Exists(filepath.Join(repository, t.lockFile)) || hasScripts && t.scripts != "" {
			continue
		}
		add(core.SetupCommand, t.setup)
		add(core.CheckCommand, t.check)
		if t.scripts != "" {
			hasScripts = true
			add(core.RunProject, t.script(repository, "dev", "start"))
			add(core.CheckCommand, t.script(repository, "test", "check"))
		}
	}
	suggested := core.ProjectSettings{}
	for key, all := range commands {
		suggested[key] = strings.Join(all, " && ")
	}
	return suggested
}

// script gives the command for the first of some scripts that the project has, or "".
func (t toolchain) script(repository string, names ...string) string {
	data, _ := files.Read(filepath.Join(repository, "package.json"), maxManifest)
	_, data = files.CutBOM(data)
	var manifest struct{ Scripts map[string]string }
	_ = json.Unmarshal(data, &manifest) // a file that cannot be read has no scripts to suggest
	for _, name := range names {
		if manifest.Scripts[name] != "" {
			return t.scripts + " " + name
		}
	}
	return ""
}
