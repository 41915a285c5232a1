//go:build linux && cgo

package desktop_test

import (
	"flag"
	"fmt"
	"image"
	"os"
	"strings"
	"syscall"
	"testing"

	"skerry/test/agenttest"
)

type fields = agenttest.Fields

const claude = "claude-code"

func TestMain(m *testing.M) {
	if changing := os.Getenv(sceneVariable); changing != "" {
		showScene(changing)
		return
	}
	// Each test has a desktop of its own and mostly waits, so more can run than there are cores.
	// The command line is read later, and overrides this.
	_ = flag.Set("test.parallel", "4")
	os.Exit(agenttest.Main(agenttest.WithWindows, m.Run))
}

// atDesk gives a desktop with no tray, on which the user is in their editor.
func atDesk(t *testing.T, settings string) *agenttest.Desktop {
	d := agenttest.NewBox(t).StartDesktop()
	d.Write(".skerry/config.toml", "setup_done = true\n"+settings)
	d.OpenEditor()
	return d
}

// asks starts a hook through which an agent asks to run make.
func asks(d *agenttest.Desktop, agent string) *agenttest.Process {
	return d.Hook(agent, agenttest.Event("api", "PermissionRequest", agenttest.Bash("make")))
}

// openedWindow waits until the full window has the keyboard and has been drawn, and gives its frame.
func openedWindow(d *agenttest.Desktop) (frame image.Rectangle) {
	agenttest.Eventually(d.T, "the window is drawn", func() bool {
		frame = d.Frame("Skerry")
		if frame.Empty() || d.Focused() != "Skerry" {
			return false
		}
		tone := d.Pixel(frame.Min.Add(image.Pt(4, 4))).G // neither black nor the editor's white
		return tone > 0 && tone < 200
	})
	return frame
}

func middle(frame image.Rectangle) image.Point { return frame.Min.Add(frame.Max).Div(2) }

func TestTheIslandGoesThroughItsFormsAboveTheEditorAndNeverTakesItsKeyboard(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "")
	d.StartSkerry()
	resting := d.Island(44)
	if middle(resting).X != 640 || resting.Min.Y > 10 {
		t.Errorf("it rests at %v", resting)
	}
	d.EditorHasKeyboard()
	d.Tell(claude, agenttest.Event("api", "UserPromptSubmit"))
	d.MoveTo(middle(d.Island(340)))
	d.Island(520)
	d.MoveTo(image.Pt(100, 600))
	d.Island(340)

	hook := asks(d, claude)
	card := d.Card()
	d.Click(image.Pt(100, 600)) // which raises the editor
	corner := d.Pixel(image.Pt(card.Min.X, card.Max.Y-1))
	inside := d.Pixel(card.Max.Sub(image.Pt(40, 6)))
	if corner.G < 200 || inside.G > 40 {
		t.Errorf("over a white window, its corner is %v and its inside %v", corner, inside)
	}
	d.Press(agenttest.AllowButton)
	hook.WasTold("allow")
	d.EditorHasKeyboard()
}

func TestTypingAReasonTakesTheKeyboardAndGivesItBack(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "")
	d.StartSkerry()
	hook := asks(d, claude)
	d.Press(agenttest.DenyMoreButton)
	agenttest.Eventually(t, "the island has the keyboard", func() bool { return d.Focused() == agenttest.IslandTitle })
	d.Succeed("xdotool", "type", "not now")
	d.Succeed("xdotool", "key", "Return")
	if reason := hook.WasTold("deny"); reason != "not now" || d.Read("typed") != "" {
		t.Errorf("the reason was %q, and the editor got %q", reason, d.Read("typed"))
	}
	d.EditorHasKeyboard()
}

func TestWhenACardVanishesTheRestOfASentenceReachesNoOtherWindow(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "")
	d.StartSkerry()
	hook := asks(d, claude)
	d.Press(agenttest.DenyMoreButton)
	agenttest.Eventually(t, "the island has the keyboard", func() bool { return d.Focused() == agenttest.IslandTitle })
	typing := d.Start(d.Command("xdotool", "type", "--delay", "200", "yes but you may try it another way"))
	hook.Stop(os.Kill)
	typing.Wait()
	d.EditorHasKeyboard()
	if d.Read("typed") != "x\n" {
		t.Errorf("the editor got %q", d.Read("typed"))
	}
}

func TestTheIslandCanBeDraggedAndRemembersWhere(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "")
	skerry := d.StartSkerry()
	d.MoveTo(middle(d.Island(44)))
	d.Succeed("xdotool", "mousedown", "1")
	for x := 630; x >= 300; x -= 10 {
		d.Succeed("xdotool", "mousemove", fmt.Sprint(x), "22", "sleep", "0.02")
	}
	d.Succeed("xdotool", "sleep", "0.2", "mouseup", "1", "sleep", "0.1", "mousemove", "100", "600")
	agenttest.Eventually(t, "its place is saved", func() bool {
		return strings.Contains(d.Read(".skerry/config.toml"), "island_position")
	})
	dropped := d.Island(44)
	if result := skerry.Stop(syscall.SIGTERM); result != (agenttest.Result{}) {
		t.Errorf("quitting gave %+v", result)
	}
	d.StartSkerry()
	if again := d.Island(44); again != dropped || dropped.Min.X > 500 {
		t.Errorf("dropped at %v, back at %v", dropped, again)
	}
}

func TestAClickOrASecondStartOpensTheWindowAndClosingItLeavesSkerryRunning(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "")
	d.StartSkerry()
	d.Click(middle(d.Island(44)))
	agenttest.Eventually(t, "the window has the keyboard", func() bool { return d.Focused() == "Skerry" })
	d.Succeed("xdotool", "key", "alt+F4")
	agenttest.Eventually(t, "the window is closed", func() bool { return d.Find("Skerry") == "" })
	if second := d.Run("skerry"); second != (agenttest.Result{}) {
		t.Errorf("a second start gave %+v", second)
	}
	d.Window("Skerry")
}

func TestWithNoTrayTheIslandCannotBeLost(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "island = 'hidden'")
	d.StartSkerry()
	d.Island(44)
}

func TestTheAppShowsARunningServe(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "")
	serve := d.StartSkerry("serve")
	app := d.StartSkerry()
	d.Island(44)
	hook := asks(d, claude)
	d.Press(agenttest.DenyButton)
	hook.WasTold("deny")
	serve.Stop(syscall.SIGTERM)
	if result := app.Wait(); !strings.Contains(result.Err, "has stopped") {
		t.Errorf("the app ended with %+v", result)
	}
}

func TestCodexIsNotHeldWhileItsOwnTerminalIsInFront(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "wait_seconds = 3600")
	d.StartSkerry()
	d.Island(44)
	agenttest.Must(t, os.Symlink("/bin/sh", d.Path("codex")))
	request := agenttest.Event("api", "PermissionRequest", agenttest.Bash("make"))
	d.Write("session", `until [ -e go ]; do sleep 0.1; done; `+
		`echo '`+request+`' | skerry-hook --agent codex > answer; touch returned; sleep 600`)
	d.OpenTerminal("Codex", d.Path("codex"), "session")
	d.Succeed("xdotool", "windowactivate", "--sync", d.Window("Editor"))
	d.Write("go", "")
	d.Card()
	d.Succeed("xdotool", "windowactivate", "--sync", d.Window("Codex"))
	agenttest.Eventually(t, "the hook has returned", func() bool { return d.Has("returned") })
	if answer := d.Read("answer"); answer != "" {
		t.Errorf("it said %q", answer)
	}
}

func TestTheFirstRunOpensTheWizard(t *testing.T) {
	t.Parallel()
	d := agenttest.NewBox(t).StartDesktop()
	d.Write(".codex/config.toml", "")
	d.StartSkerry()
	d.Window("Welcome to Skerry")
	connect := func() image.Point { return d.Frame("Welcome to Skerry").Max.Sub(image.Pt(30, 40)) }
	agenttest.Eventually(t, "Connect is offered", func() bool { return d.Pixel(connect()).G > 200 })
	d.Click(connect())
	agenttest.Eventually(t, "Codex is connected", func() bool { return d.Has(".codex/hooks.json") })
	if d.Has(".claude") {
		t.Error("an agent that was not found was connected")
	}
}

func TestTheDemoAsksThroughTheHookAndLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	d := agenttest.NewBox(t).StartDesktop()
	demo := d.Start(d.Command("skerry", "demo"))
	d.Card()
	_, home, _ := strings.Cut(strings.TrimSpace(demo.Output()), "SKERRY_HOME=")
	result := demo.Stop(syscall.SIGTERM)
	if _, err := os.Stat(home); home == "" || err == nil || d.Has(".skerry") {
		t.Errorf("its home %q is still there, or it used the real one; it ended with %+v", home, result)
	}
}

func TestWithNoDisplayThereIsOneClearLineAndOtherCommandsSayNothingExtra(t *testing.T) {
	t.Parallel()
	box := agenttest.NewBox(t)
	result := box.Run("skerry")
	if result.Status != 1 || strings.Count(result.Err, "\n") != 1 || !strings.Contains(result.Err, "skerry serve") {
		t.Errorf("got %+v", result)
	}
	if result := box.Run("skerry", "config", "get", "theme"); result != (agenttest.Result{Out: "system\n"}) {
		t.Errorf("got %+v", result)
	}
}
