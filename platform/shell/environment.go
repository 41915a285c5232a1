package shell

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// isNamed reports whether a NAME=value pair sets this variable. Names on Windows ignore case.
func isNamed(pair, name string) bool {
	own, _, _ := strings.Cut(pair, "=")
	return own == name || runtime.GOOS == "windows" && strings.EqualFold(own, name)
}

// Value returns a variable's value in an environment.
func Value(env []string, name string) string {
	for _, pair := range slices.Backward(env) {
		if isNamed(pair, name) {
			_, value, _ := strings.Cut(pair, "=")
			return value
		}
	}
	return ""
}

// Without returns a copy of an environment without these variables.
func Without(env []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(pair string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return isNamed(pair, name) })
	})
}

// withPathOf returns env, with the folders of another environment's PATH added to its own PATH.
func withPathOf(env, other []string) []string {
	path := filepath.SplitList(Value(env, "PATH"))
	for _, folder := range filepath.SplitList(Value(other, "PATH")) {
		if !slices.Contains(path, folder) {
			path = append(path, folder)
		}
	}
	return append(Without(env, "PATH"), "PATH="+strings.Join(path, string(filepath.ListSeparator)))
}

// AdoptLoginPath adds the login shell's folders to this process's PATH on macOS, which starts programs without them.
func AdoptLoginPath(ctx context.Context) {
	if runtime.GOOS == "darwin" {
		env, _ := LoginEnvironment(ctx, os.Environ()) // on failure, env is the current environment
		_ = os.Setenv("PATH", Value(env, "PATH"))
	}
}

// Find returns the path of a program on an environment's PATH, or "".
func Find(env []string, name string) string {
	for _, folder := range filepath.SplitList(Value(env, "PATH")) {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}
