package setup

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"skerry/core"
	"skerry/platform/files"
	"skerry/platform/paths"
	"skerry/platform/shell"
	"skerry/translations"
)

// proofTime is how long proveHook waits for the hook.
const proofTime = 10 * time.Second

// InstallHook puts the current hook at its fixed path. The hook is the small program beside the running one.
// If there is none, it is the running program, which acts as the hook when it is started under the hook's name.
func (s Setup) InstallHook() error {
	if err := s.installHook(); err != nil {
		return core.NewMessage("problem.hook", "File", s.Home.Hook(), "Cause", err)
	}
	return nil
}

func (s Setup) installHook() error {
	if err := s.Home.Create(); err != nil {
		return err
	}
	self, err := paths.Beside("")
	if err != nil {
		return err
	}
	// The link to the MCP server comes first, since the hook hands over to it. The main program can serve MCP too.
	server, _ := paths.Beside(paths.MCPFile)
	if err := os.MkdirAll(filepath.Dir(s.Home.MCP()), 0o700); err != nil {
		return err
	}
	if err := files.PointTo(server, s.Home.MCP()); err != nil {
		return err
	}
	hook, _ := paths.Beside(paths.HookFile)
	if err := s.copyHook(hook); err != nil {
		return err
	}
	// Launched terminals start the main program through this link.
	linkErr := files.PointTo(self, s.Home.Program())
	return errors.Join(linkErr, files.MakePrivate(string(s.Home)))
}

// copyHook installs the program at path as the hook, unless the installed hook is already the same.
func (s Setup) copyHook(path string) error {
	source, err := os.Stat(path)
	if err != nil {
		return err
	}
	if target, err := os.Lstat(s.Home.Hook()); err == nil && os.SameFile(source, target) {
		return nil
	}
	program, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if installed, _ := os.ReadFile(s.Home.Hook()); bytes.Equal(installed, program) && s.hookInstalled() {
		return nil
	}
	return files.ReplaceProgram(s.Home.Hook(), program)
}

func (s Setup) hookInstalled() bool { return files.IsProgram(s.Home.Hook()) }

// proveHook runs the hook's command as an agent would. By design the command succeeds whatever happens, so the proof
// is that the hook prints its help.
func (s Setup) proveHook(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, proofTime)
	defer cancel()
	help := shell.Command(ctx, shell.Native.HookCommand(s.Host.Hook, "skerry", "--help"))
	help.Env = append(os.Environ(), "HOME="+s.Host.UserHome) // The command may name the hook from the home.
	output, _ := help.Output()
	if !bytes.Contains(output, []byte(paths.HookName)) {
		return core.NewMessage("setup.hookDoesNotRun", "File", s.Host.Hook)
	}
	return nil
}

// SendTestRequest asks for approval through the installed hook, as any other tool would.
func (s Setup) SendTestRequest(ctx context.Context) error {
	if err := s.InstallHook(); err != nil {
		return err
	}
	event := map[string]any{
		"session_id":    core.NewID(),
		"session_title": translations.T("test.title"),
		"tool_name":     "Bash",
		"tool_input":    map[string]string{"command": "echo hello", "description": translations.T("test.reason")},
	}
	call := func(ctx context.Context, name string) []byte {
		event["hook_event_name"] = name
		payload, _ := json.Marshal(event)
		hook := shell.Command(ctx, shell.Native.HookCommand(s.Host.Hook, core.TestAgent))
		hook.Stdin = bytes.NewReader(payload)
		hook.Env = []string{paths.HomeVariable + "=" + string(s.Home)}
		output, _ := hook.Output()
		return output
	}
	defer call(context.WithoutCancel(ctx), "SessionEnd")
	if len(call(ctx, "PermissionRequest")) == 0 {
		return core.NewMessage("test.noAnswer")
	}
	return nil
}
