package termview_test

import (
	"fmt"
	"image"
	"image/color"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
	"skerry/test/story"
	"skerry/ui/views/termview"
	"skerry/ui/widgets/theme"
)

func TestMain(m *testing.M) { os.Exit(agenttest.MainWithCore(m)) }

// A program is the far end of a view.
type program struct {
	*story.Story
	view *termview.View
	io.ReadCloser
	output io.Writer

	mu    sync.Mutex
	typed string
	size  core.Size
}

func (p *program) Write(keys []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.typed += string(keys)
	return len(keys), nil
}

func (p *program) Resize(size core.Size) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.size = size
	return nil
}

func begin(t *testing.T) *story.Story {
	c := agenttest.StartCore(t, agents.All{})
	return story.Start(t, c, c.Dial())
}

func connect(t *testing.T) *program {
	p := &program{Story: begin(t)}
	p.view = termview.New(p.Env)
	p.ReadCloser, p.output = io.Pipe()
	p.Window.SetContent(p.view)
	p.Window.Resize(fyne.NewSize(280, 160)) // 40 by 10 cells of 7 by 16
	p.view.Connect(p, func() {})
	t.Cleanup(p.view.Disconnect)
	return p
}

func until(s *story.Story, view *termview.View, text string) {
	s.T.Helper()
	defer func() {
		if s.T.Failed() {
			s.T.Log(view.Text())
		}
	}()
	s.Until(fmt.Sprintf("the terminal shows %q", text), func() bool {
		s.Pass(time.Second)
		return strings.Contains(view.Text(), text)
	})
}

func (p *program) print(output, shown string) {
	p.T.Helper()
	_, _ = io.WriteString(p.output, output)
	until(p.Story, p.view, shown)
}

func (p *program) got(want string) {
	p.T.Helper()
	p.view.TypedRune('§')
	var typed string
	p.Until("the keys have come", func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		typed = p.typed
		if strings.HasSuffix(typed, "§") {
			p.typed = ""
		}
		return strings.HasSuffix(typed, "§")
	})
	if typed != want+"§" {
		p.T.Errorf("the program got %q, not %q", typed, want+"§")
	}
}

func (p *program) hold(held fyne.KeyModifier, keys ...fyne.KeyName) {
	for _, key := range keys {
		if held == fyne.KeyModifierShift {
			p.view.KeyDown(&fyne.KeyEvent{Name: desktop.KeyShiftLeft})
		}
		p.view.KeyDown(&fyne.KeyEvent{Name: key})
		if held&^fyne.KeyModifierShift == 0 {
			p.view.TypedKey(&fyne.KeyEvent{Name: key})
		} else {
			p.view.TypedShortcut(&desktop.CustomShortcut{KeyName: key, Modifier: held})
		}
		p.view.KeyUp(&fyne.KeyEvent{Name: desktop.KeyShiftLeft})
	}
}

func cell(x, y int) fyne.PointEvent {
	return fyne.PointEvent{Position: fyne.NewPos(float32(x*7+3), float32(y*16+8))}
}

func (p *program) drag(from, to fyne.PointEvent, held fyne.KeyModifier) {
	p.Pass(time.Second)
	p.view.MouseDown(&desktop.MouseEvent{PointEvent: from, Button: desktop.MouseButtonPrimary, Modifier: held})
	if from != to {
		p.view.Dragged(&fyne.DragEvent{PointEvent: to})
	}
	p.view.MouseUp(&desktop.MouseEvent{PointEvent: to, Button: desktop.MouseButtonPrimary, Modifier: held})
}

func TestKeysAreSentAsATerminalSendsThem(t *testing.T) {
	p := connect(t)
	p.hold(0, fyne.KeyEscape, fyne.KeyTab, fyne.KeyReturn, fyne.KeyBackspace, fyne.KeyUp, fyne.KeyDelete, fyne.KeyF1,
		fyne.KeyA, fyne.KeySpace)
	p.got("\x1b\t\r\x7f\x1b[A\x1b[3~\x1bOP")
	p.hold(fyne.KeyModifierShift, fyne.KeyTab, fyne.KeyReturn, fyne.KeyLeft, fyne.KeyA)
	p.got("\x1b[Z\x1b\r\x1b[1;2D")
	p.hold(fyne.KeyModifierControl, fyne.KeyR, fyne.KeySpace, fyne.KeyRight, fyne.KeyLeftBracket, fyne.Key1)
	shortcuts := []fyne.Shortcut{
		&fyne.ShortcutCopy{}, &fyne.ShortcutUndo{}, &fyne.ShortcutSelectAll{}, &fyne.ShortcutPaste{},
	}
	for _, shortcut := range shortcuts {
		p.view.TypedShortcut(shortcut)
	}
	p.got("\x12\x00\x1b[1;5C\x1b\x03\x1a\x01\x16")
	p.hold(fyne.KeyModifierAlt, fyne.KeyB, fyne.KeyBackspace, fyne.KeyUp)
	p.print("\x1b[?1hon", "on")
	p.hold(0, fyne.KeyUp)
	p.got("\x1bb\x1b\x7f\x1b[1;3A\x1bOA")
}

func TestAPasteCannotEndItsOwnBrackets(t *testing.T) {
	p := connect(t)
	fyne.CurrentApp().Clipboard().SetContent("one\r\ntwo\x1b[201~\x03\u009b")
	p.hold(fyne.KeyModifierControl|fyne.KeyModifierShift, fyne.KeyV)
	p.got("one\rtwo[201~")
	p.print("\x1b[?2004hon", "on")
	p.view.TypedShortcut(&fyne.ShortcutPaste{})
	p.got("\x1b[200~one\rtwo[201~\x1b[201~")
}

func TestDraggingSelectsWhileClicksAndTheWheelAreTheProgramsIfItAsks(t *testing.T) {
	p := connect(t)
	for n := range 30 {
		p.print(fmt.Sprintf("line %d 日本\r\n", n), fmt.Sprint("line ", n))
	}
	p.view.Scrolled(&fyne.ScrollEvent{PointEvent: cell(0, 0), Scrolled: fyne.NewDelta(0, 25)})
	p.drag(cell(5, 0), cell(3, 1), 0)
	p.view.TypedShortcut(&fyne.ShortcutCopy{})
	if copied := fyne.CurrentApp().Clipboard().Content(); copied != "18 日本\nline" {
		t.Errorf("%q was copied", copied)
	}
	p.print("\x1b[H\x1b[2J"+strings.Repeat("w", 50)+"\r\nline 29", "www")
	p.view.Scrolled(&fyne.ScrollEvent{PointEvent: cell(0, 0), Scrolled: fyne.NewDelta(0, -25)})
	p.view.Scrolled(&fyne.ScrollEvent{PointEvent: cell(0, 0), Scrolled: fyne.NewDelta(0, -25)})
	p.got("")
	p.drag(cell(0, 0), cell(20, 1), 0)
	p.view.TypedShortcut(&fyne.ShortcutCopy{})
	if fyne.CurrentApp().Clipboard().Content() != strings.Repeat("w", 50) {
		t.Errorf("a wrapped line was copied as %q", fyne.CurrentApp().Clipboard().Content())
	}
	p.print("\x1b[?1049h\x1b[?1002h\x1b[?1006hfull", "full")
	p.drag(cell(2, 1), cell(2, 1), 0)
	p.view.Scrolled(&fyne.ScrollEvent{PointEvent: cell(0, 0), Scrolled: fyne.NewDelta(0, -25)})
	p.drag(cell(0, 0), cell(4, 0), 0)
	p.drag(cell(0, 2), cell(4, 2), fyne.KeyModifierControl)
	p.got("\x1b[<0;3;2M\x1b[<0;3;2m\x1b[<65;1;1M\x1b[<0;1;3M\x1b[<32;5;3M\x1b[<0;5;3m")
	p.print("\x1b[?1049l", "line 29")
	p.Window.Resize(fyne.NewSize(350, 320))
	p.Until("it learns its size", func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		return p.size == core.Size{Columns: 50, Rows: 20}
	})
}

func TestColoursStylesAndLinesAreDrawn(t *testing.T) {
	p := connect(t)
	const styled = "\x1b[48;2;1;200;3m \x1b[m\x1b[38;2;250;0;0m──\x1b[m\r\n" +
		"M\x1b[1mM\x1b[m\x1b[3mM\x1b[m\x1b[4mM\x1b[m\x1b[2mM\x1b[m\x1b[7mM\x1b[mM\r\n🟢end"
	p.print(styled, "end")
	picture := p.Window.Canvas().Capture()
	at := func(x, y int) color.NRGBA { return color.NRGBAModel.Convert(picture.At(x, y)).(color.NRGBA) }
	pixels := func(area image.Rectangle) (all []color.NRGBA) {
		for i := range area.Dx() * area.Dy() {
			all = append(all, at(area.Min.X+i%area.Dx(), area.Min.Y+i/area.Dx()))
		}
		return all
	}
	if at(3, 8) != (color.NRGBA{1, 200, 3, 255}) {
		t.Errorf("the true colour is %v", at(3, 8))
	}
	for x := 7; x < 21; x++ {
		if at(x, 7) != (color.NRGBA{250, 0, 0, 255}) {
			t.Errorf("the line has %v at %d", at(x, 7), x)
		}
	}
	looks := map[string]bool{}
	for x := range 7 {
		looks[fmt.Sprint(pixels(image.Rect(x*7, 16, x*7+7, 32)))] = true
	}
	if len(looks) != 6 {
		t.Errorf("six styles have %d looks", len(looks))
	}
}

func TestOutputReachesNothingOutsideItsScreen(t *testing.T) {
	p := connect(t)
	fyne.CurrentApp().Clipboard().SetContent("mine")
	const requests = "\x1b]52;c;aGFja2Vk\a\x1b]52;c;?\a\x1b]8;;https://example.com\alink\x1b]8;;\a" +
		"\x1b]2;✳ title\a\x1b[21t."
	p.print(requests, "link.")
	p.drag(cell(1, 0), cell(1, 0), 0)
	p.got("")
	const hugeCounts = "x\x1b[2147483647b\x1b[2147483647;2147483647r\x1b[2147483647L\x1b[2147483647S" +
		"\x1b[2147483647I\x1b[2147483647@\xff\x1bc\x1b[6nstill here"
	p.print(hugeCounts, "still here")
	p.got("\x1b[1;1R")
	if now := fyne.CurrentApp().Clipboard().Content(); now != "mine" {
		t.Errorf("the clipboard has %q", now)
	}
}

func launch(s *story.Story, script string) core.Session {
	s.Script("tool", script)
	agenttest.Must(s.T, s.Core.Do(core.SetSetting{Key: "programs.tool", Value: "tool"}))
	agenttest.Must(s.T, s.Core.Do(core.Launch{Ticket: "t", Agent: "tool", Folder: s.Home}))
	return agenttest.Query(s.Core, core.Launched{Ticket: "t"})
}

func TestTheCellsOfVimAreThoseThatTmuxHasAndAHiddenTerminalDrawsNothing(t *testing.T) {
	s := begin(t)
	const source = "func 日本語() { /* é ─┼─ 🙂 */ }\n" +
		"\tx := \"a very long line, which has to be wrapped at the edge of the terminal, 日本語日本語\"\n"
	s.Write("notes.go", strings.Repeat(source, 40))
	vim, err := exec.LookPath("vim")
	agenttest.Must(t, err)
	session := launch(s, "exec "+vim+" -u NONE -N -n -c 'syntax on | set nu | vsplit' notes.go")
	live := termview.NewLive(s.Env, func(err error) { t.Error(err) })
	s.Window.SetContent(live.Content)
	s.Window.Resize(fyne.NewSize(700, 400))
	live.Follow(&session)
	s.MatchesTmux(live.View, "func 日本語")
	test.Type(live.View, "Gochanged 🙂")
	s.Window.Resize(fyne.NewSize(500, 500))
	s.MatchesTmux(live.View, "changed 🙂")

	live.Leave()
	s.Until("it has let go", func() bool { return s.SkerryTmux("list-clients") == "" })
	frames := live.Frames
	s.SkerryTmux("send-keys", " unseen")
	s.SkerryTerminalShows("unseen")
	s.Pass(time.Second)
	if live.Frames != frames {
		t.Error("it drew while it was hidden")
	}
}

func TestARecordingIsReplayedFromAnyPoint(t *testing.T) {
	s := begin(t)
	const script = `echo first; sleep 0.5; printf '\033[2J\033[Hsecond'; sleep 0.5; ` +
		`printf '\033[2J\033[Hthird'; sleep 600`
	session := launch(s, script)
	s.SkerryTerminalShows("third")
	agenttest.Must(t, s.Core.Do(core.End{Session: session.ID}))
	replay := termview.NewReplay(s.Env, theme.Dark)
	s.Window.SetContent(replay.Content)
	s.Window.Resize(fyne.NewSize(600, 400))
	replay.Follow(&session)
	until(s, replay.View, "third")
	replay.Slider.SetValue(replay.Slider.Max - 0.25)
	until(s, replay.View, "second")
	replay.Slider.SetValue(replay.Slider.Max - 0.8)
	until(s, replay.View, "first")
	s.Tap("Play")
	until(s, replay.View, "third")
}
