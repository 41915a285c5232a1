//go:build agents

package real_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skerry/platform/shell"
	"skerry/test/agenttest"
)

func TestPowerShellRunsTheHookFromAnAwkwardPathAndIsNeutralWithoutIt(t *testing.T) {
	box := agenttest.NewBox(t)
	box.Env = append(
		box.Env,
		"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1",
		"POWERSHELL_TELEMETRY_OPTOUT=1",
		"DOTNET_ROOT="+filepath.Join(agenttest.Root(), ".tools/powershell/lib/dotnet"),
	)
	hook := box.Path("O'Neil’s $HOME & `x`/skerry-hook")
	box.Write("O'Neil’s $HOME & `x`/readme", "")
	run := func(line string) *agenttest.Process {
		command := box.Command(findTool(t, "powershell", "pwsh"), "-NoProfile", "-Command", line)
		command.Stdin = strings.NewReader(agenttest.Event("api", "PermissionRequest", agenttest.Bash("make café")))
		return box.Start(command)
	}
	plain := shell.PowerShell.HookCommand(hook, "claude-code")
	waking := shell.PowerShell.WakeCommand(hook, "claude-code", "PermissionRequest")
	run(plain).WasNeutral()
	run(waking).WasNeutral()
	agenttest.Must(t, os.WriteFile(hook, []byte("#!/bin/sh\nexit 2\n"), 0o700))
	run(plain).WasNeutral()
	run(waking).WasNeutral()

	agenttest.Must(t, os.Remove(hook))
	agenttest.Must(t, os.Symlink(filepath.Join(agenttest.Bin(), "skerry-hook"), hook))
	box.StartSkerry("serve")
	box.Watch()
	for line, status := range map[string]int{plain: 0, waking: 2} {
		asking := run(line)
		request := box.UntilRequests(1)[0]
		box.Succeed("skerry", "deny", request.ID, "--reason", "日本語")
		result := asking.Wait()
		reason := result.Out
		if status == 2 { // a hook that wakes its agent speaks on stderr
			reason = result.Err
		}
		if request.Command != "make café" || result.Status != status || !strings.Contains(reason, "日本語") {
			t.Errorf("%s asks for %q, and gives %+v", line, request.Command, result)
		}
	}
}
