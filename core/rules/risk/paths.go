package risk

import (
	"path/filepath"
	"slices"
	"strings"

	"skerry/core"
	"skerry/platform/files"
	"skerry/platform/lazy"
)

var (
	// secretFile matches the end of a path that holds keys.
	secretFile = lazy.Regexp(`(?i)/(\.env(\.[^/]*)?|[^/]+\.(env|pem|key|p12|pfx|keystore|jks|tfvars)|` +
		`id_(rsa|dsa|ecdsa|ed25519)[^/]*|\.(envrc|netrc|npmrc|pypirc|pgpass|git-credentials)|` +
		`\.?credentials\.(json|toml)|\.cargo/credentials|secrets?\.(json|ya?ml|toml)|` +
		`\.kube/config|\.docker/config\.json|gh/hosts\.yml|etc/shadow|(self|\d+)/environ)$`)
	// sharedFile matches the names of files that are meant to be shared, even if they look secret.
	sharedFile = lazy.Regexp(`(?i)\.(example|sample|template|dist|pub)$`)
	disk       = lazy.Regexp(`^/dev/(sd|hd|vd|xvd|nvme|mmcblk|r?disk|mapper/|loop|md)`)
	// agentsWorktree matches a path up to the end of a worktree such as .claude/worktrees/NAME.
	agentsWorktree = lazy.Regexp(`^.*/\.\w+/worktrees/[^/]+`)
	harmlessDevice = lazy.Regexp(`^/dev/(null|zero|stdout|stderr|tty|fd/\d+)$`)
)

// ofFileUse returns the risk in a file that a command names, relative to any of dirs, or nil.
func (e Environment) ofFileUse(use FileUse, dirs []string) *core.Message {
	if use.Unknown && strings.IndexAny(use.Text, "$`") == 0 {
		use.Writes = false // A name that begins with an unknown value could lead anywhere.
	}
	names := []string{use.Text}
	// A pattern that was not filled in, such as .e*, counts as each well-known secret that it matches.
	if base := filepath.Base(use.Text); use.Glob && base[0] == '.' {
		for _, secret := range []string{".env", ".ssh", ".aws"} {
			if matches(base, secret) {
				names = append(names, secret)
			}
		}
	}
	for _, dir := range dirs {
		for _, name := range names {
			if reason := e.OfFile(files.Under(dir, name), use.Writes); reason != nil {
				return reason
			}
		}
	}
	return nil
}

func matches(pattern, name string) bool {
	ok, _ := filepath.Match(pattern, name)
	return ok
}

// OfFile returns the risk in reading or writing the file at an absolute path, or nil.
func (e Environment) OfFile(path string, writes bool) *core.Message {
	named := filepath.ToSlash(filepath.Clean(path))
	if harmlessDevice.MatchString(named) {
		return nil
	}
	reached := filepath.ToSlash(e.Resolve(path))
	inside := files.Within(reached, e.Root)
	nameInProject := files.NameIn(e.Root, reached)
	shown := core.FirstLine(nameInProject)
	switch {
	case IsSecret(reached) || named != reached && IsSecret(named):
		return core.NewMessage("risk.secret", "Path", shown)
	case !writes && (isInstructions(reached) || e.isUpload(reached)):
		return nil
	case e.isSetting(reached) || e.isSetting(named):
		return core.NewMessage("risk.settings", "Path", shown)
	case !writes:
		return nil
	case disk.MatchString(reached):
		return core.NewMessage("risk.disk")
	case !inside && e.isScratch(reached):
		return nil
	case !inside:
		return core.NewMessage("risk.outside", "Path", shown)
	case strings.Contains("/"+files.Folded(nameInProject)+"/", "/.git/"):
		return core.NewMessage("risk.gitFolder", "Path", shown)
	}
	return nil
}

// IsSecret reports whether the file at an absolute path is of a kind that holds keys.
func IsSecret(path string) bool {
	const maxName = 255 // No file has a longer name.
	dir, name := filepath.Split(path)
	if len(name) > maxName {
		return false
	}
	isInside := func(folder string) bool { return strings.Contains(files.Folded(path)+"/", folder) }
	inSecretFolder := slices.ContainsFunc([]string{"/.ssh/", "/.gnupg/", "/.aws/"}, isInside)
	lastTwoNames := "/" + core.Clip(filepath.Base(dir), 16) + "/" + name
	looksSecret := inSecretFolder || secretFile.MatchString(lastTwoNames)
	return looksSecret && !sharedFile.MatchString(name)
}

// isSetting reports whether a path is among Skerry's or an agent's own files.
func (e Environment) isSetting(path string) bool {
	// Agents keep worktrees inside their own folders. There, only the project's part of the path counts.
	path = files.Folded(path)
	if root := files.Folded(e.Root); files.Within(path, root) && strings.Contains(root, "/worktrees/") {
		path = strings.TrimPrefix(path, root)
	}
	if strings.Contains(path, "/worktrees/") {
		path = agentsWorktree.ReplaceAllString(path, "")
	}
	return slices.ContainsFunc(e.Settings, func(setting string) bool {
		setting = files.Folded(setting)
		if filepath.IsAbs(setting) {
			return files.Within(path, setting)
		}
		return strings.Contains(path+"/", "/"+setting+"/")
	})
}
