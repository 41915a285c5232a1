package launch

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/git"
	"skerry/core/worktree"
	"skerry/platform/files"
)

const (
	recentSessions = 300
	scanDepth      = 3
	// A scan stops after this many folders.
	scanLimit = 5000
)

func (l *Launcher) menu(ctx context.Context, _ core.Launchable) (core.LaunchMenu, error) {
	host := l.Login.hostNewerThan(loginAge)
	remembered := l.Store.Remembered()
	menu := core.LaunchMenu{Home: host.UserHome}
	var names []string
	for _, agent := range l.Agents.Connectors() {
		names = append(names, agent.Identity().Name)
	}
	for _, name := range slices.Concat([]string{remembered.Agent}, names, slices.Sorted(maps.Keys(host.Programs))) {
		offer, err := launchOption(l.Agents.Named(name), host)
		offer.Choices = remembered.Choices[name]
		if err == nil && !slices.ContainsFunc(menu.Agents, func(o core.LaunchOption) bool { return o.Name == name }) {
			menu.Agents = append(menu.Agents, offer)
		}
	}
	past, err := l.Store.History(ctx, core.History{Limit: recentSessions})
	sessions := append(past, l.Hub.Latest().Sessions...) //nolint:gocritic // past is not used again
	slices.SortStableFunc(sessions, func(a, b core.Session) int { return b.HeardAt.Compare(a.HeardAt) })
	listed := map[string]bool{}
	add := func(folder string) {
		if info, err := os.Stat(folder); err == nil && info.IsDir() && !listed[folder] {
			listed[folder] = true
			menu.Projects = append(menu.Projects, folder)
		}
	}
	for _, session := range sessions {
		add(worktree.MainCheckout(session.Root, cmp.Or(session.Repository, session.Hosting.Worktree.Repository)))
	}
	for _, repository := range findRepositories(ctx, host.UserHome, l.Hub.Settings().ProjectFolders) {
		add(worktree.MainCheckout(repository, git.RepositoryOf(repository)))
	}
	return menu, err
}

// findRepositories gives the git repositories in and under some folders, the shallowest first.
func findRepositories(ctx context.Context, home, folders string) (repositories []string) {
	var level []string
	for folder := range strings.SplitSeq(folders, ",") {
		folder = strings.TrimSpace(folder)
		if folder != "" {
			level = append(level, filepath.Clean(files.Under(home, strings.TrimPrefix(folder+"/", "~/"))))
		}
	}
	for depth, left := 0, scanLimit; depth <= scanDepth; depth++ {
		var below []string
		for _, folder := range level {
			left--
			if left < 0 || ctx.Err() != nil {
				return repositories
			}
			if files.Exists(filepath.Join(folder, ".git")) && folder != home {
				repositories = append(repositories, folder)
				continue
			}
			entries, _ := os.ReadDir(folder)
			for _, entry := range entries {
				if name := entry.Name(); entry.IsDir() && name[0] != '.' && name != "node_modules" {
					below = append(below, filepath.Join(folder, name))
				}
			}
		}
		level = below
	}
	return repositories
}
