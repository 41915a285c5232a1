package phone_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"os"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"golang.org/x/image/draw"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
	"skerry/test/story"
	"skerry/ui/phone"
	"skerry/ui/present/qr"
	"skerry/ui/views/termview"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

type fields = agenttest.Fields

const claude = "claude-code"

var screen = fyne.NewSize(390, 844)

func TestMain(m *testing.M) {
	theme.Touch = true
	os.Exit(agenttest.MainWithCore(m))
}

// A handset is the phone's app, with a workstation that it can reach through a relay.
type handset struct {
	*story.Story
	view    *phone.View
	tap     *agenttest.Tap
	picture []byte // that the user picks
}

func start(t *testing.T) *handset {
	box := agenttest.NewBox(t)
	box.Write(".skerry/config.toml", "machine_name = \"desk\"\n")
	client, _ := agenttest.NewPhone(t, t.TempDir())
	h := &handset{
		Story: story.Start(t, box.StartCore(agents.All{}), client),
		tap:   agenttest.StartTap(t, agenttest.StartRelay(t, 100)),
	}
	h.Env.Via = core.ViaPhone
	h.Env.Pick = func(done func(string, []byte, error)) { done("photo", h.picture, nil) }
	h.view = phone.New(h.Env, theme.Dark, h.Window.Canvas())
	h.Window.SetContent(h.view.Content)
	h.Window.Resize(screen)
	h.FollowClient(h.view.Render)
	return h
}

func (h *handset) invite() core.Invitation {
	return agenttest.Query(h.Core, core.Invite{Relay: h.tap.URL, Token: agenttest.RelayToken})
}

func paired(t *testing.T) *handset {
	h := start(t)
	h.view.Pair(h.invite().Link)
	h.press("Pair")
	h.Shows("desk · Connected")
	return h
}

// press taps a button. It also checks that the page fits the screen, and that every target is large enough for a
// finger.
func (h *handset) press(name string) {
	h.T.Helper()
	h.Button(name)
	inset, _ := h.Window.Canvas().InteractiveArea()
	for _, tile := range story.All[*widgets.Tile](h.Story) {
		at := fyne.CurrentApp().Driver().AbsolutePositionForObject(tile).Add(inset)
		size := tile.Size()
		tooSmall := size.Height < 44 || size.Width < 44
		offScreen := at.X < 0 || at.X+size.Width > screen.Width+1
		if tooSmall || offScreen {
			h.T.Errorf("before %q, %q is at %v and is %v", name, tile.Name, at, size)
		}
	}
	if least := h.view.Content.MinSize(); least.Width > screen.Width || least.Height > screen.Height {
		h.T.Errorf("before %q, the page needs %v", name, least)
	}
	h.Tap(name)
}

func photoOf(text string) []byte {
	code := qr.Image(text)
	photo := image.NewRGBA(image.Rect(0, 0, 1200, 1600))
	draw.BiLinear.Scale(photo, image.Rect(300, 500, 850, 1050), code, code.Rect, draw.Src, nil)
	var file bytes.Buffer
	_ = jpeg.Encode(&file, photo, nil)
	return file.Bytes()
}

func TestPairingByAPhotoOrATypedCodeAndLeaving(t *testing.T) {
	h := start(t)
	h.press("Photo of the code")
	h.Shows("No QR code")
	h.picture = photoOf(h.invite().Link)
	h.press("Photo of the code")
	h.Until("the link is read", func() bool { return h.Field("Link or address").Text != "" })
	h.press("Pair")
	h.Shows("Nothing needs you")
	h.press("Settings")
	h.press("Leave…")
	h.press("Leave")

	made := h.invite()
	h.Field("Link or address").SetText(made.Address)
	h.Field("Code").SetText("12345")
	h.press("Pair")
	h.Shows("not a pairing code")
	h.Field("Code").SetText(made.Code)
	h.Field("This phone's name").SetText("Mine")
	h.press("Pair")
	h.Shows("desk · Connected")
	if devices := h.Hub.Latest().Devices; len(devices) != 1 || devices[0].Name != "Mine" {
		t.Errorf("the devices are %+v", devices)
	}
}

func TestTheInboxTakesEachKindOfAnswerAndSaysWhenItIsOld(t *testing.T) {
	h := paired(t)
	first := h.Ask(claude, "api", agenttest.Bash("git push --force origin main"))
	second := h.Ask(claude, "web", agenttest.Bash("make"))
	h.Shows("desk:api", "git push --force origin main", "1 of 2", "Rewrites")
	h.Button("Allow")
	position := fyne.CurrentApp().Driver().AbsolutePositionForObject
	allow := position(h.Button("Allow"))
	deny := position(h.Button("Deny"))
	if allow.X-deny.X < 200 || allow.Y < screen.Height*0.75 {
		t.Errorf("Allow is at %v and Deny at %v", allow, deny)
	}
	h.press("Deny")
	first.WasTold("deny")
	h.Lacks("git push")
	h.press("More ways to allow")
	h.press("Allow for this session")
	second.WasTold("allow")
	question := h.Ask(claude, "api", fields{
		"tool_name": "AskUserQuestion",
		"tool_input": fields{
			"questions": []fields{{"question": "Which?", "options": []fields{{"label": "Red"}, {"label": "Blue"}}}},
		},
	})
	h.press("Blue")
	if out := question.Wait().Out; !strings.Contains(out, `"Which?":"Blue"`) {
		t.Errorf("it was told %s", out)
	}
	h.Tell(claude, "web", "Stop", fields{"last_assistant_message": "Built."})
	h.Shows("Built.", "Inbox · 1")
	h.press("Dismiss")
	h.Shows("Nothing needs you")

	h.tap.Shut(true)
	h.press("Sessions")
	h.Shows("desk · Offline since", "What you see is out of date")
	h.Lacks("Thinking")
	h.tap.Shut(false)
	h.press("Try again")
	h.Shows("desk · Connected")
}

func TestASessionIsReadAnsweredAndHandedOff(t *testing.T) {
	h := paired(t)
	h.Script("qwen", `printf '%s' "$*" > "$HOME/args"; cat`)
	h.Commit("api")
	author := h.Actor(claude, "s", "api")
	author.Prompt("Paint the fence")
	author.Run("echo white > fence.txt")
	h.press("Sessions")
	h.press("Paint the fence")
	h.Shows("echo white")
	h.picture = photoOf("a picture")
	h.press("Add an image")
	h.Shows("photo.jpeg")
	h.Field("Queue a message for the end of this turn").SetText("Use green")
	h.press("Send")
	h.Until("it is queued", func() bool { return len(agenttest.Query(h.Core, core.OutboxItems{})) == 2 })
	if got := author.Finish("Painted."); !strings.Contains(got, "Use green") || !strings.Contains(got, "photo.jpeg") {
		t.Errorf("it got %s", got)
	}
	author.Finish("Green now.")
	h.press("Changes")
	h.Shows("fence.txt")
	h.press("More")
	h.press("Hand off…")
	h.Until("the brief has come", func() bool { return h.Button("Hand off").OnTapped != nil })
	h.press("Qwen Code")
	h.press("Hand off")
	h.Until("it has started", func() bool { return h.Has("args") && strings.Contains(h.Read("args"), "+white") })
	h.Lacks("Hand off “")
	h.Button("Terminal")
	if !h.view.Back() || h.view.Back() {
		t.Error("Back does not lead to the list and then out")
	}
}

func TestASessionIsLaunchedTypedIntoEndedAndResumed(t *testing.T) {
	h := paired(t)
	h.Script("claude", `echo "$*" >> "$HOME/args"; /bin/stty raw -echo; echo ready; cat > "$HOME/keys"`)
	h.press("New session")
	h.Button("Claude Code")
	h.Field("What should it do?").SetText("Fix it")
	h.press("Start")
	h.Shows("may not use terminals")
	agenttest.Must(t, h.Core.Do(core.ChangeDevice{Device: "Phone", Terminal: core.TerminalOn}))
	h.press("Connect again")
	terminal := story.All[*termview.View](h.Story)[0]
	h.Until("the terminal shows", func() bool {
		h.Pass(time.Second)
		return strings.Contains(terminal.Text(), "ready")
	})
	test.Type(terminal, "a")
	h.press("Ctrl")
	test.Type(terminal, "xb")
	for _, key := range []string{"Tab", "Shift+Tab", "Ctrl+C", "Up", "Enter", "Esc"} {
		h.press(key)
	}
	h.Until(
		"the keys have come",
		func() bool { return h.Has("keys") && h.Read("keys") == "a\x18b\t\x1b[Z\x03\x1b[A\r\x1b" },
	)
	h.press("More")
	h.press("Open on the web")
	h.Shows("claude.ai/code")
	h.press("Cancel")
	h.press("More")
	h.press("End…")
	h.press("End session")
	h.Shows("Ended")
	h.press("Back")
	h.press("Sessions")
	h.Shows("History")
	h.press("Fix it")
	h.press("Resume")
	h.Until("it is resumed", func() bool { return strings.Contains(h.Read("args"), "--resume") })
}
