package setup

import (
	"context"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"skerry/core"
	"skerry/platform/files"
)

// maxAttempts bounds how often an edit starts over because the agent wrote to the file meanwhile.
const maxAttempts = 5

// A Result says what connecting or disconnecting did.
type Result struct {
	Change *core.FileChange `json:"change,omitempty"` // nil if there was nothing to do
	Backup string           `json:"backup,omitempty"`
}

// Connect installs the hook, proves that its command runs, and adds it to the agent's settings.
func (s Setup) Connect(ctx context.Context, agent string) (Result, error) {
	connector, err := s.connector(agent)
	if err != nil {
		return Result{}, err
	}
	if err := s.InstallHook(); err != nil {
		return Result{}, err
	}
	if err := s.proveHook(ctx); err != nil {
		return Result{}, err
	}
	in := connector.Find(ctx, s.Host)
	_, statErr := os.Stat(filepath.Dir(in.SettingsFile))
	var after content
	result, err := s.edit(agent, in.SettingsFile, func(now content) (_ content, err error) {
		after, err = afterConnecting(connector, in, now)
		return after, err
	})
	if err == nil && result.Change != nil {
		s.keepReceipt(in.SettingsFile, receipt{Backup: result.Backup, Digest: digest(after), MadeFolder: statErr != nil})
	}
	return result, err
}

// Disconnect takes Skerry's hooks out of the agent's settings.
func (s Setup) Disconnect(ctx context.Context, agent string) (Result, error) {
	connector, err := s.connector(agent)
	if err != nil {
		return Result{}, err
	}
	in := connector.Find(ctx, s.Host)
	result, err := s.edit(agent, in.SettingsFile, func(now content) (content, error) {
		return s.afterDisconnecting(connector, in, now)
	})
	if err == nil && result.Change != nil {
		if s.receiptFor(in.SettingsFile).MadeFolder {
			_ = os.Remove(filepath.Dir(in.SettingsFile)) // only if it is empty
		}
		_ = os.Remove(s.receiptPath(in.SettingsFile))
	}
	return result, err
}

func afterConnecting(connector core.Connector, in core.Installation, now content) (content, error) {
	data, err := connector.Connected(in, now.Data)
	return content{Exists: true, Data: data}, err
}

// afterDisconnecting goes back to the very bytes from before, unless someone has edited the file since.
func (s Setup) afterDisconnecting(connector core.Connector, in core.Installation, now content) (content, error) {
	if original, ok := s.original(in.SettingsFile, now); ok {
		now = original
	}
	data, err := connector.Disconnected(in, now.Data)
	return content{Exists: now.Exists, Data: data}, err
}

// edit backs the file up and replaces it, as long as it is still what change was given.
func (s Setup) edit(agent, path string, change func(content) (content, error)) (Result, error) {
	if err := os.MkdirAll(s.Home.Backups(), 0o700); err != nil {
		return Result{}, err
	}
	lock := flock.New(filepath.Join(s.Home.Backups(), "lock"))
	if err := lock.Lock(); err != nil {
		return Result{}, err
	}
	defer lock.Close()
	for range maxAttempts {
		before, err := readSettings(path)
		if err != nil {
			return Result{}, err
		}
		after, err := change(before)
		if err != nil || after.equal(before) {
			return Result{}, err
		}
		backup, err := s.backUp(agent, path, before)
		if err != nil {
			return Result{}, core.Say("setup.noBackup", "File", path, "Cause", err)
		}
		if still, err := readSettings(path); err != nil || !still.equal(before) {
			continue
		}
		if err := write(path, after); err != nil {
			return Result{}, core.Say("file.unwritable", "File", path, "Cause", err)
		}
		return Result{Change: preview(path, before, after), Backup: backup}, nil
	}
	return Result{}, core.Say("setup.keepsChanging", "File", path)
}

func write(path string, c content) error {
	if !c.Exists {
		return os.Remove(files.Resolve(path))
	}
	// Renaming would get past a mode that is there to say "leave this alone".
	if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o200 == 0 {
		return os.ErrPermission
	}
	return files.Replace(path, c.Data, 0o600)
}
