//go:build linux && cgo

package desktop_test

import (
	"os/exec"
	"strings"
	"testing"

	"skerry/test/agenttest"
)

// fakeAgent reports two events, so that its process is known. When it is sent a line, it makes a request.
const fakeAgent = `tell() { printf '{"session_id":"s","cwd":"/work/s","hook_event_name":"%s",` +
	`"tool_name":"Bash","tool_input":{"command":"make"}}' "$1" | skerry-hook --agent tool; }
tell SessionStart; tell UserPromptSubmit; read line; echo "$line" > "$HOME/heard"; tell PermissionRequest; sleep 600`

func withAgent(t *testing.T) *agenttest.Desktop {
	d := agenttest.NewBox(t).StartDesktop()
	d.Write(".skerry/config.toml", "setup_done = true\n")
	d.Script("agent", fakeAgent)
	d.StartSkerry()
	return d
}

// jumpAndType checks that the keyboard is in the agent's own terminal, and that its request then opens no card.
func jumpAndType(d *agenttest.Desktop, title string) {
	d.UntilStates("working")
	d.OpenEditor()
	d.Succeed("skerry")
	agenttest.Eventually(d.T, "the window has the keyboard", func() bool { return d.Focused() == "Skerry" })
	d.Succeed("xdotool", "sleep", "1", "key", "ctrl+j")
	agenttest.Eventually(d.T, title+" has the keyboard", func() bool { return d.Focused() == title })
	d.Succeed("xdotool", "sleep", "0.5", "key", "x", "Return")
	d.UntilRequests(1)
	d.Succeed("sleep", "1.5")
	if width := d.Frame(agenttest.IslandTitle).Dx(); d.Read("heard") != "x\n" || width > 400 {
		d.T.Errorf("it heard %q, and the island is %d wide", d.Read("heard"), width)
	}
	d.Succeed("skerry", "press", "toggle")
	d.Card()
}

func TestJumpFindsTheWindowAndTheTmuxPane(t *testing.T) {
	t.Parallel()
	d := withAgent(t)
	d.OpenPane("other", "", "sleep", "600")
	d.OpenPane("work", "", "agent")
	for _, command := range []string{"split-window", "new-window"} {
		line := d.Tmux(command, "-t", "work", "sleep 600")
		d.Succeed(line[0], line[1:]...)
	}
	d.OpenTerminal("Work", d.Tmux("attach", "-t", "other")...)
	jumpAndType(d, "Work")
}

func TestJumpFindsTheKittyTab(t *testing.T) {
	t.Parallel()
	d := withAgent(t)
	kitty, err := exec.LookPath("kitty")
	agenttest.Must(t, err)
	d.Install("kitty", kitty)
	d.Write("tabs", "launch agent\nnew_tab\nlaunch sleep 600\nfocus\n")
	d.Start(d.Command(kitty,
		"--title", "Work",
		"--session", d.Path("tabs"),
		"-o", "allow_remote_control=yes",
		"--listen-on", "unix:"+d.Path("../run/kitty"),
	))
	jumpAndType(d, "Work")
}

func TestATaskForAnAgentThatTakesNoneIsPastedFromTheClipboardAndQuittingWarnsWithoutTmux(t *testing.T) {
	t.Parallel()
	d := agenttest.NewBox(t).StartDesktop()
	d.Write(".skerry/config.toml", "setup_done = true\n[programs]\ntool = \"tool\"\n")
	d.Script("tool", `cat > "$HOME/heard"`)
	d.Uninstall("tmux")
	skerry := d.StartSkerry()
	d.Island(44)
	d.Succeed("skerry", "press", "launch")
	agenttest.Eventually(t, "the launcher has the keyboard", func() bool { return d.Focused() == "Skerry launcher" })
	d.Succeed("xdotool", "type", "--delay", "30", "Fix it")
	d.Succeed("xdotool", "key", "Return")
	agenttest.Eventually(t, "the window has the keyboard", func() bool { return d.Focused() == "Skerry" })
	d.Succeed("xdotool", "sleep", "1", "key", "ctrl+shift+v", "sleep", "0.3", "key", "Return")
	agenttest.Eventually(t, "it has the task", func() bool { return d.Read("heard") == "Fix it\n" })
	if notes := d.Status().Sessions[0].Notes; len(notes) != 1 || !strings.Contains(notes[0].Text, "clipboard") {
		t.Errorf("it says %+v", notes)
	}
	d.Succeed("xdotool", "key", "ctrl+shift+q", "sleep", "1")
	if skerry.Ended() {
		t.Fatal("it quit with no warning")
	}
	d.Succeed("xdotool", "key", "Tab", "Return")
	skerry.Wait()
}
