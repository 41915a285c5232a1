package launcher_test

import (
	"os"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
	"skerry/test/story"
	"skerry/ui/views/launcher"
	"skerry/ui/views/sendfiles"
	"skerry/ui/widgets/theme"
)

func TestMain(m *testing.M) { os.Exit(agenttest.MainWithCore(m)) }

const taskHint = "What should it do?"

type scene struct {
	*story.Story
	bar     *launcher.Bar
	started []core.Session
	closed  bool
}

func begin(t *testing.T) *scene {
	box := agenttest.NewBox(t)
	for _, name := range []string{"claude", "codex"} {
		box.Script(name, `printf '%s|' "$@" > "$HOME/args"; sleep 600`)
	}
	for _, project := range []string{"code/api", "code/clients/web", "code/api/nested", "code/node_modules/x"} {
		box.Write(project+"/.git/HEAD", "ref: refs/heads/main")
	}
	c := box.StartCore(agents.All{})
	s := &scene{Story: story.Start(t, c, c.Dial())}
	s.open()
	return s
}

func (s *scene) open() {
	s.bar = launcher.New(launcher.Host{
		Env:     s.Env,
		Palette: theme.Dark,
		Canvas:  s.Window.Canvas(),
		Width:   launcher.Width,
		Resized: func() {},
		Failed:  func() {},
		Close:   func() { s.closed = true },
		Started: func(session core.Session, _ bool) { s.started = append(s.started, session) },
	})
	s.Window.SetContent(s.bar.Content)
	s.Window.Resize(fyne.NewSize(launcher.Width, 520))
	s.bar.Open()
}

func (s *scene) press(keys ...fyne.KeyName) {
	for _, key := range keys {
		s.Field(taskHint).TypedKey(&fyne.KeyEvent{Name: key})
	}
}

func (s *scene) start() core.Session {
	before := len(s.started)
	s.press(fyne.KeyReturn, fyne.KeyReturn)
	s.Until("it has started", func() bool { return len(s.started) > before })
	return s.started[before]
}

func TestATaskIsStartedByKeyboardAndItsChoicesAreRemembered(t *testing.T) {
	s := begin(t)
	s.Shows("~/code/api", "~/code/clients/web", "Remote Control")
	s.Lacks("nested")
	s.Lacks("node_modules")
	s.Tap("Remote Control")
	s.Tap("Mode")
	s.Tap("Plan mode")
	s.Field("As in its settings").SetText("opus")
	test.Type(s.Field(taskHint), "Fix it")
	s.WritePicture("shot.png")
	s.bar.Attach(sendfiles.Attachment{Paths: []string{s.Path("shot.png")}})
	s.press(fyne.KeyDown, fyne.KeyTab, fyne.KeyTab)
	if session := s.start(); session.Cwd != s.Path("code/clients/web") || session.Agent != "claude-code" ||
		len(s.Hub.Latest().Sessions) != 1 {
		t.Fatalf("it started %+v", s.Hub.Latest().Sessions)
	}
	if args := s.Read("args"); !strings.Contains(args, "--model|opus|--permission-mode|plan|--|Fix it\n@") ||
		!strings.HasSuffix(args, "shot.png\"|") {
		t.Errorf("it got %q", args)
	}

	s.open()
	if session := s.start(); session.Cwd != s.Path("code/clients/web") ||
		!strings.HasSuffix(s.Read("args"), "--model|opus|--permission-mode|plan|") {
		t.Errorf("the next started in %s with %q", session.Cwd, s.Read("args"))
	}
	s.Field("More arguments").SetText("--wild")
	s.start()
	agenttest.Must(t, s.Core.Do(core.End{Session: s.started[0].ID}))
	agenttest.Must(t, s.Core.Do(core.Resume{Session: s.started[0].ID}))
	if strings.Contains(s.Read("args"), "--wild") {
		t.Error("a session was resumed with another's arguments")
	}
	s.press(fyne.KeyTab)
	s.Tap("Raw terminal")
	s.start()
	if s.Read("args") != "--no-daemon|" {
		t.Errorf("Codex got %q", s.Read("args"))
	}
}

func TestAFailureKeepsTheTask(t *testing.T) {
	s := begin(t)
	test.Type(s.Field(taskHint), "Fix it")
	s.Field("Find a project, or type a path").SetText("~/gone")
	s.press(fyne.KeyReturn)
	s.Shows("There is no folder ~/gone", "Fix it")
	s.press(fyne.KeyEscape)
	if !s.closed || len(s.started) != 0 {
		t.Error("Esc did not close it, or something started")
	}
}
