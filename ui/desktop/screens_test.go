//go:build linux && cgo

package desktop_test

import (
	"image"
	"strings"
	"testing"

	"skerry/test/agenttest"
)

func splitScreen(d *agenttest.Desktop) {
	d.Succeed("xrandr", "--setmonitor", "*left", "640/169x800/211+0+0", "screen")
	plugIn(d)
}

func plugIn(d *agenttest.Desktop) {
	d.Succeed("xrandr", "--setmonitor", "right", "640/169x700/185+640+100", "none")
}

func restsAt(d *agenttest.Desktop, x, top int) {
	d.T.Helper()
	agenttest.Eventually(d.T, "the island rests at "+image.Pt(x, top).String(), func() bool {
		frame := d.Frame(agenttest.IslandTitle)
		return middle(frame).X == x && frame.Min.Y == top
	})
}

func TestTheIslandFollowsItsScreenBeingPluggedInAndOut(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "island_screen = 2\n")
	d.StartSkerry()
	restsAt(d, 640, 6)
	splitScreen(d)
	restsAt(d, 960, 106)
	hook := asks(d, claude)
	if card := d.Card(); !card.In(image.Rect(640, 100, 1280, 800)) {
		t.Errorf("the card is at %v", card)
	}
	d.Succeed("xrandr", "--delmonitor", "right")
	restsAt(d, 320, 6)
	d.Press(agenttest.AllowButton)
	hook.WasTold("allow")
	plugIn(d)
	restsAt(d, 960, 106)
}

func TestTheIslandStepsAsideForAFullScreenAppOnItsOwnScreenOnly(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "")
	p := startPanel(t, d)
	splitScreen(d)
	d.StartSkerry()
	hook := asks(d, claude)
	d.Card()
	fill := func(title, place string) *agenttest.Process {
		film := d.Start(d.Command("xterm", "-T", title, "-geometry", "20x5"+place, "-e", "sleep", "600"))
		d.SetFullScreen(d.Window(title))
		agenttest.Eventually(t, title+" fills its screen", func() bool { return d.Frame(title).Dx() == 640 })
		return film
	}
	fill("Right", "+900+400")
	d.Press(agenttest.AllowButton)
	hook.WasTold("allow")

	first := asks(d, claude)
	d.Card()
	film := fill("Left", "+100+400")
	agenttest.Eventually(t, "the island is away", func() bool { return d.Find(agenttest.IslandTitle) == "" })
	p.next(p.notices, "the open request comes as a notification")
	d.Succeed("skerry", "deny", d.UntilRequests(1)[0].ID)
	first.WasTold("deny")
	hook = asks(d, claude)
	notice := p.next(p.notices, "a new one does too")
	if !strings.Contains(notice, "Claude Code") || d.Find(agenttest.IslandTitle) != "" {
		t.Errorf("it is %q", notice)
	}
	agenttest.Must(t, film.Kill())
	d.Press(agenttest.AllowButton)
	hook.WasTold("allow")
}

func TestOnAScaledScreenTheCardIsAsLargeAndTakesClicks(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "")
	d.Env = append(d.Env, "FYNE_SCALE=2")
	d.StartSkerry()
	hook := asks(d, claude)
	allow := d.Island(1120).Max.Add(agenttest.AllowButton.Mul(2))
	agenttest.Eventually(t, "it takes clicks", func() bool { return d.Pixel(allow).G > 200 })
	restsAt(d, 640, 12)
	d.Click(allow)
	hook.WasTold("allow")
}

func TestALanguageAndSoundsTakeEffectAtOnceAndDoctorNamesWhatTheDesktopLacks(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "sounds = \"requests\"\n")
	lacks := func() (names string) {
		said := d.Succeed("skerry", "doctor")
		for _, name := range []string{"tray", "notification", "compositor", "sound"} {
			names += strings.Repeat(name+" ", strings.Count(said, "\n- No "+name))
		}
		return names
	}
	before := lacks()
	p := startPanel(t, d)
	d.Script("paplay", `head -c 4 "$1" >> "$HOME/played"`)
	if before != "tray notification compositor sound " || lacks() != "compositor " {
		t.Errorf("it lacks %q, and then %q", before, lacks())
	}

	skerry := d.StartSkerry()
	d.Tell(claude, agenttest.Event("api", "Stop"))
	asks(d, claude)
	agenttest.Eventually(t, "there is one chime", func() bool { return d.Has("played") && d.Read("played") == "RIFF" })
	d.Card()
	d.Succeed("skerry", "config", "set", "language", "ja")
	if said := d.Succeed("skerry", "doctor", "--json"); !strings.Contains(said, `"font"`) { // the box has no fontconfig
		t.Errorf("doctor says %s", said)
	}
	p.choose("設定")
	openedWindow(d)
	d.Succeed("skerry", "quit")
	if result := skerry.Wait(); result.Status != 0 {
		t.Errorf("it ends with %+v", result)
	}
}

func TestTheAppUsesTheServiceAndFollowsItsRestart(t *testing.T) {
	t.Parallel()
	d := atDesk(t, "")
	d.Script("systemctl", `[ "$2" != start ] || setsid skerry serve --service >/dev/null 2>&1 &`)
	d.Succeed("skerry", "service", "install")
	t.Cleanup(func() { d.Run("skerry", "quit") })
	app := d.StartSkerry()
	d.Island(44)
	if said := d.Succeed("skerry", "service", "status"); !strings.Contains(said, "is running") {
		t.Fatalf("the app has a core of its own: %s", said)
	}
	d.Succeed("skerry", "quit")
	if result := app.Wait(); result.Status != 0 {
		t.Errorf("it ends with %+v", result)
	}

	service := d.StartSkerry("serve", "--service")
	app = d.StartSkerry()
	d.Island(44)
	agenttest.Must(t, service.Kill())
	service.Wait()
	d.StartSkerry("serve", "--service")
	app.Wait()
	d.Island(44)
	hook := asks(d, claude)
	d.Press(agenttest.AllowButton)
	hook.WasTold("allow")
}
