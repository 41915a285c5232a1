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

// Find gives the folder that the environment names, or ~/.skerry.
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
		around := Home(filepath.Dir(filepath.Dir(program)))
		if _, err := os.Stat(around.CoreLock()); err == nil {
			return around, nil
		}
	}
	return Find()
}

// Beside gives the program of that file name which came with this one or, failing that, this one.
func Beside(file string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if reached, err := filepath.EvalSymlinks(self); err == nil {
		self = reached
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

// Uploads holds copies of the files that were given to sessions.
func (h Home) Uploads() string { return h.join("uploads") }

// Heard has a file for each agent whose hooks have been seen to work.
func (h Home) Heard() string { return h.join("heard") }

// Recordings holds terminals' output.
func (h Home) Recordings() string { return h.join("recordings") }

// Terminals holds tmux's settings, and agents' servers' sockets.
func (h Home) Terminals() string { return h.join("terminals") }

// Tmux is the socket of Skerry's own tmux server.
func (h Home) Tmux() string { return h.join("tmux.sock") }

// Updates holds a downloaded installer.
func (h Home) Updates() string { return h.join("updates") }

// Contents lists the files and folders that are all Skerry's.
func (h Home) Contents() []string {
	var numbered []string
	for folder, pattern := range map[string]string{"logs": "skerry*.log", "bin": HookFile + ".*", ".": ".skerry-*"} {
		entries, _ := os.ReadDir(h.join(folder))
		for _, entry := range entries {
			if ours, _ := filepath.Match(pattern, entry.Name()); ours {
				numbered = append(numbered, h.join(folder, entry.Name()))
			}
		}
	}
	journal := h.Journal()
	numbered = append(numbered, journal[:]...)
	return append(numbered, h.CrashLog(), h.Config(), h.Config()+".lock", h.join("last-good-rules.toml"),
		h.Database(), h.Database()+"-wal", h.Database()+"-shm", h.Socket(), h.CoreLock(), h.WindowsLock(), h.ServiceLock(),
		h.Hook(), h.Program(), h.MCP(),
		h.Backups(), h.Checkpoints(), h.Uploads(), h.Heard(), h.Recordings(), h.Terminals(), h.Tmux(), h.Updates())
}

// IsOwn reports whether the folder is Skerry's by its name, or has been used by it and by nothing else. More are further files of Skerry's.
func (h Home) IsOwn(more []string) bool {
	known := slices.Concat(h.Contents(), h.SharedFolders(), more)
	entries, _ := os.ReadDir(string(h))
	_, unused := os.Stat(h.CoreLock())
	return filepath.Base(string(h)) == ".skerry" ||
		unused == nil &&
			!slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return !slices.Contains(known, h.join(entry.Name())) })
}

// SharedFolders lists those that may hold the user's own files too, innermost first.
func (h Home) SharedFolders() []string { return []string{h.join("bin"), h.join("logs"), string(h)} }

// Log is the current log file.
func (h Home) Log() string { return h.join("logs", "skerry.log") }

// CrashLog receives the trace of a crash.
func (h Home) CrashLog() string { return h.join("logs", "crash.log") }

func (h Home) join(names ...string) string {
	return filepath.Join(string(h), filepath.Join(names...))
}
