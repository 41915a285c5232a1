//go:build agents

package real_test

import (
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"skerry/core"
	"skerry/core/remote/socket"
	"skerry/test/agenttest"
	"skerry/test/story"
	"skerry/ui/views/termview"
)

func TestTheWidgetsCellsAreThoseThatTmuxHas(t *testing.T) {
	for name, runs := range map[string]func(string) reply{"claude-code": claudeRuns, "codex": codexRuns} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.StartSkerry("serve")
			w.model.On("draw", says("| a | 日本語 |\n|---|---|\n| **b** | é 🙂 |\n\n```go\nfunc main() {}\n```\nDrawn."))
			w.model.On("now ask", runs("touch made.txt"))
			mode := map[string]string{"claude-code": "default", "codex": "readOnly"}[name]
			id := w.Launch(name, "--raw", "--in", "api", "--mode", mode, "--", "draw")
			client, err := socket.Dial(w.Path(".skerry/skerry.sock"))
			agenttest.Must(t, err)
			defer client.Close()
			s := story.Start(t, &agenttest.Core{Box: w.Box}, client)
			live := termview.NewLive(s.Env, func(err error) { t.Error(err) })
			s.Window.SetContent(live.Content)
			s.Window.Resize(fyne.NewSize(800, 640))
			live.Follow(&core.Session{ID: id})
			s.MatchesTmux(live.View, "Drawn.")
			s.Window.Resize(fyne.NewSize(620, 700))
			test.Type(live.View, "now ask 日本")
			s.MatchesTmux(live.View, "now ask 日本")
			time.Sleep(500 * time.Millisecond) // otherwise the agent takes Enter for part of a paste
			live.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
			s.MatchesTmux(live.View, "1. Yes")
		})
	}
}
