package window_test

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
	"skerry/test/story"
	"skerry/ui/views/window"
)

func (d desk) holds(text string) {
	d.T.Helper()
	d.Until("the field has "+text, func() bool { return d.composer().Text == text })
}

func TestADraftComesBackWithItsPasteAndCaretAfterAQuitOrAKill(t *testing.T) {
	for name, stop := range map[string]func(desk){
		"quit": func(d desk) { d.view.Close() },
		"kill": func(d desk) {
			d.Pass(window.DraftDelay)
			d.Until("it is saved", func() bool { return len(agenttest.Query(d.Core, core.Drafts{})) == 1 })
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.works("paint")
			d.Shortcut(fyne.KeyL)
			d.Type("x")
			d.Pass(window.DraftDelay)
			d.Until("drafts are saved", func() bool { return len(agenttest.Query(d.Core, core.Drafts{})) == 1 })
			agenttest.Must(t, d.Core.Do(core.SaveDraft{Draft: core.Draft{Session: d.session("paint").ID}}))
			log := agenttest.Log(20000)
			d.composer().OnPaste(log)
			words := strings.Repeat(" wörd", 60)
			d.Type(words + "ac")
			d.Press(fyne.KeyLeft)
			draft := d.composer().Text
			stop(d)

			d.Window.Canvas().Unfocus()
			d.view = show(d.Story, d.host, window.Sessions)
			d.view.Render(d.Hub.Latest())
			d.holds(draft)
			d.Shortcut(fyne.KeyL)
			d.enters("b")
			d.queued("x" + log + words + "abc")
			d.Until("the draft is gone", func() bool { return len(agenttest.Query(d.Core, core.Drafts{})) == 0 })
		})
	}
}

func TestErasingContextEmptiesTheField(t *testing.T) {
	d := newDesk(t)
	d.works("paint")
	d.Shortcut(fyne.KeyL)
	d.Type("a secret")
	d.view.Open(window.Place{Tab: window.Settings})
	d.Until("it is saved", func() bool { return len(agenttest.Query(d.Core, core.Drafts{})) == 1 })
	agenttest.Must(t, d.Core.Do(core.Erase{Kind: core.ContextData}))
	d.view.Open(window.Place{Tab: window.Sessions})
	d.holds("")
}

func TestAnAtSignCompletesAFile(t *testing.T) {
	d := newDesk(t)
	d.Succeed("git", "init", "-q", "api")
	d.Write("api/auth/token.go", "")
	d.Write("api/auth/token notes.md", "")
	d.Actor("claude-code", "api", "api").Prompt("Fix it")
	d.Shortcut(fyne.KeyL)
	d.Type("See @tok")
	d.Button("token.go")
	d.Press(fyne.KeyReturn)
	d.holds("See @auth/token.go ")
	d.Type("and @notes")
	d.Lacks("token.go\nauth/")
	d.Button("token notes.md")
	d.Press(fyne.KeyTab, fyne.KeyReturn)
	d.queued(`See @auth/token.go and @"auth/token notes.md" `)
}

func TestASlashOffersCommandsAndRunsOnlyOneThatIsPicked(t *testing.T) {
	c := agenttest.StartCore(t, agents.All{})
	client := commandable{Client: c.Dial(), commands: make(chan string, 2)}
	d := desk{Story: story.Start(t, c, client)}
	show(d.Story, hostOf(d.Story), window.Sessions)
	d.Write("api/.claude/skills/ship/SKILL.md", "---\ndescription: Ship it\n---\n")
	d.Actor("claude-code", "api", "api").Turn()
	d.Shortcut(fyne.KeyL)
	d.Type("/")
	d.Shows("/ship", "Ship it", "/compact")
	d.enters("compact")
	d.queued("/compact")

	d.Type("/shi")
	d.Button("/ship")
	d.Press(fyne.KeyTab)
	d.Type("v2")
	d.Shows("Enter runs /ship v2")
	d.Press(fyne.KeyReturn)
	if command := <-client.commands; command != "/ship v2" {
		t.Errorf("it ran %q", command)
	}
}

func TestPromptsAreRecalledSavedAndDeleted(t *testing.T) {
	d := newDesk(t)
	d.works("paint")
	d.Shortcut(fyne.KeyL)
	d.enters("Run the linter")
	d.queued("Run the linter")
	d.Press(fyne.KeyUp)
	d.Button("Run the linter")
	d.Press(fyne.KeyUp)
	d.Shortcut(fyne.KeyS)
	d.Shows("Saved")
	d.Press(fyne.KeyDown, fyne.KeyReturn)
	d.holds("paint")

	d.composer().SetText("")
	d.Shortcut(fyne.KeyK)
	d.enters("use saved linter")
	d.holds("Run the linter")
	d.Shortcut(fyne.KeyK)
	d.enters("delete saved linter")
	d.Until("nothing is saved", func() bool { return !agenttest.Query(d.Core, core.Prompts{})[0].Saved })
}

func TestWritingToAnEndedSessionResumesIt(t *testing.T) {
	d := newDesk(t)
	api := d.Actor("claude-code", "api", "api")
	d.Write("api/main.go", "")
	api.Turn()
	d.CatchUp()
	api.Send("SessionEnd")
	d.Shows("Enter resumes the session and sends this.")
	d.Shortcut(fyne.KeyL)
	d.enters("Go on")
	d.Tap("Close") // the agent is not installed
	d.holds("Go on")

	d.Script("claude", `echo "$*" > "$HOME/args"; cat`)
	d.Tap("Send")
	d.queued("Go on")
	if !strings.Contains(d.Read("args"), "--resume") || d.Window.Canvas().Focused() != d.composer() {
		t.Errorf("it started %q, and the keyboard is in %T", d.Read("args"), d.Window.Canvas().Focused())
	}
}
