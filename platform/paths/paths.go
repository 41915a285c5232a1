// Package paths says where Skerry keeps its files.
package paths

import (
	"os"
	"path/filepath"
	"slices"
)

// HookName is the name of the program that agents run.
const HookName = "skerry-hook"

// ProgramName is the name of the main program.
const ProgramName = "skerry"

// HomeVariable names the environment variable that moves Skerry's folder.
const HomeVariable = "SKERRY_HOME"

// Home is the absolute path of Skerry's folder.
type Home string

// Find returns the folder that the environment names, or ~/.skerry.
func Find() (Home, error) {
	if dir := os.Getenv(HomeVariable); dir != "" {
		abs, err := filepath.Abs(dir)
		return Home(abs), err
	}
	user, err := os.UserHomeDir()
	return Home(filepath.Join(user, ".skerry")), err
}

// FindFromHook is [Find] for the hook at program. Agents may start it with no
// environment at all, so an installed hook goes by the folder that it is in.
func FindFromHook(program string) (Home, error) {
	if os.Getenv(HomeVariable) == "" && filepath.IsAbs(program) {
		installedIn := Home(filepath.Dir(filepath.Dir(program)))
		if _, err := os.Stat(installedIn.CoreLock()); err == nil {
			return installedIn, nil
		}
	}
	return Find()
}

// Beside returns the path of the program with this file name in the running program's folder. If there
// is none, it returns the running program's path.
func Beside(file string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if resolved, err := filepath.EvalSymlinks(self); err == nil {
		self = resolved
	}
	sibling := filepath.Join(filepath.Dir(self), file)
	if info, err := os.Stat(sibling); err == nil && info.Mode().IsRegular() {
		return sibling, nil
	}
	return self, nil
}

// Create makes the folder, for its owner only.
func (h Home) Create() error {
	if err := os.MkdirAll(string(h), 0o700); err != nil {
		return err
	}
	return os.Chmod(string(h), 0o700)
}

// Config is the settings file.
func (h Home) Config() string { return h.join("config.toml") }

// Database is the SQLite store.
func (h Home) Database() string { return h.join("skerry.db") }

// Journal is the two files that hold events on their way to the database.
func (h Home) Journal() [2]string { return [2]string{h.join("journal-1"), h.join("journal-2")} }

// Socket is where the core listens.
func (h Home) Socket() string { return h.join("skerry.sock") }

// CoreLock is held by the one running core.
func (h Home) CoreLock() string { return h.join("core.lock") }

// WindowsLock is held by the one process that shows windows.
func (h Home) WindowsLock() string { return h.join("windows.lock") }

// ServiceLock is held by the one service, also while it waits to run the core.
func (h Home) ServiceLock() string { return h.join("service.lock") }

// Hook is the installed hook. Agents' settings name this path, so it never changes.
func (h Home) Hook() string { return h.join("bin", HookFile) }

// Program is a link to the main program, beside the hook.
func (h Home) Program() string { return h.join("bin", programLink) }

// Backups holds dated copies of agents' settings.
func (h Home) Backups() string { return h.join("backups") }

// Checkpoints holds earlier states of projects' files.
func (h Home) Checkpoints() string { return h.join("checkpoints") }

// Uploads holds copies of the files that were sent to sessions.
func (h Home) Uploads() string { return h.join("uploads") }

// Heard has a file for each agent whose hooks have been seen to work.
func (h Home) Heard() string { return h.join("heard") }

// Recordings holds terminals' output.
func (h Home) Recordings() string { return h.join("recordings") }

// Terminals holds tmux's settings, and the sockets of agents' servers.
func (h Home) Terminals() string { return h.join("terminals") }

// Tmux is the socket of Skerry's own tmux server.
func (h Home) Tmux() string { return h.join("tmux.sock") }

// Updates holds a downloaded installer.
func (h Home) Updates() string { return h.join("updates") }

// Contents lists the files and folders that belong wholly to Skerry.
func (h Home) Contents() []string {
	journal := h.Journal()
	return slices.Concat(
		h.matching("logs", "skerry*.log"),
		h.matching("bin", HookFile+".*"),
		h.matching(".", ".skerry-*"),
		journal[:],
		[]string{
			h.CrashLog(), h.Config(), h.Config() + ".lock", h.join("last-good-rules.toml"),
			h.Database(), h.Database() + "-wal", h.Database() + "-shm",
			h.Socket(), h.CoreLock(), h.WindowsLock(), h.ServiceLock(),
			h.Hook(), h.Program(), h.MCP(),
			h.Backups(), h.Checkpoints(), h.Uploads(), h.Heard(), h.Recordings(), h.Terminals(), h.Tmux(), h.Updates(),
		},
	)
}

// matching returns the paths of a subfolder's entries whose names match a pattern.
func (h Home) matching(folder, pattern string) (paths []string) {
	entries, _ := os.ReadDir(h.join(folder))
	for _, entry := range entries {
		if matches, _ := filepath.Match(pattern, entry.Name()); matches {
			paths = append(paths, h.join(folder, entry.Name()))
		}
	}
	return paths
}

// IsOwn reports whether the folder is Skerry's: it is named .skerry, or Skerry has used it and it
// holds nothing else. The list more names further files that are Skerry's.
func (h Home) IsOwn(more []string) bool {
	if filepath.Base(string(h)) == ".skerry" {
		return true
	}
	if _, err := os.Stat(h.CoreLock()); err != nil {
		return false
	}
	known := slices.Concat(h.Contents(), h.SharedFolders(), more)
	entries, _ := os.ReadDir(string(h))
	for _, entry := range entries {
		if !slices.Contains(known, h.join(entry.Name())) {
			return false
		}
	}
	return true
}

// SharedFolders lists the folders that may also hold the user's own files, innermost first.
func (h Home) SharedFolders() []string { return []string{h.join("bin"), h.join("logs"), string(h)} }

// Log is the current log file.
func (h Home) Log() string { return h.join("logs", "skerry.log") }

// CrashLog receives the trace of a crash.
func (h Home) CrashLog() string { return h.join("logs", "crash.log") }

func (h Home) join(names ...string) string {
	return filepath.Join(string(h), filepath.Join(names...))
}
