package window_test

import (
	"slices"
	"strings"
	"testing"

	"skerry/agents"
	"skerry/test/agenttest"
	"skerry/test/story"
	"skerry/ui/views/window"
	"skerry/ui/widgets"
)

func paintsTheFence(c *agenttest.Core) {
	actor := c.Actor("my-tool", "author", "api")
	actor.Prompt("Paint the fence")
	actor.Write("fence.txt", "white\n")
	actor.Finish("Half is painted.")
}

func TestABriefIsReadAndEditedBeforeItIsHandedOffAndTheSessionsLeadToEachOther(t *testing.T) {
	c := agenttest.StartCore(t, agents.All{})
	c.Script("claude", `printf '%s' "$*" > "$HOME/args"; cat`)
	c.Commit("api")
	paintsTheFence(c)
	s, _ := openOn(t, c, window.Sessions)
	s.Tap("More")
	s.Tap("Hand off…")
	var editor *widgets.Field
	s.Until("the brief has come", func() bool {
		all := story.All[*widgets.Field](s)
		at := slices.IndexFunc(all, func(f *widgets.Field) bool { return strings.Contains(f.Text, "+white") })
		editor = all[max(at, 0)]
		return at >= 0
	})
	s.Button("Claude Code")
	editor.SetText(strings.Replace(editor.Text, "Half is painted.", "Use green.", 1))
	s.Tap("Hand off")
	s.Tap("Took over from my-tool")
	if got := c.Read("args"); !strings.Contains(got, "Use green.") || strings.Contains(got, "Half is") {
		t.Errorf("it got %s", got)
	}
	s.Tap("Handed off to Claude Code")
	s.Button("Took over from my-tool")
}

func TestTwoAgentsInACheckoutBringTheQuestionAndThenTheContextIsShown(t *testing.T) {
	c := agenttest.StartCore(t, agents.All{})
	c.Commit("api")
	paintsTheFence(c)
	s, view := openOn(t, c, window.Sessions)
	newcomer := c.Actor("claude-code", "new", "api")
	newcomer.Send("SessionStart", fields{"source": "startup"})
	s.Tap("Share context")
	s.Lacks("Do not share")
	if got := newcomer.Prompt("Hello"); !strings.Contains(got, "Half is painted.") {
		t.Fatalf("it got %q", got)
	}
	s.CatchUp()
	view.Open(window.Place{Tab: window.Sessions, Session: c.Session("new").ID})
	s.TapText("Got context from my-tool")
	s.Shows("It changed: fence.txt")

	view.Open(window.Place{Tab: window.Projects})
	s.Tap("Activity")
	s.Shows("Claude Code", "my-tool", "Half is painted.", "1 tool call")
	s.TapText("Paint the fence")
	s.Button("More")
}

func TestAChatShowsWhatIsSentStreamsStopsAndIsDeleted(t *testing.T) {
	box := agenttest.NewBox(t)
	api := box.UseFakeChat()
	c := box.StartCore(agents.All{})
	c.Commit("api")
	paintsTheFence(c)
	s, _ := openOn(t, c, window.Sessions)
	s.Tap("More")
	s.Tap("Ask about it")
	s.Tap("Show what will be sent")
	s.Shows("Ollama · small", "+white")
	s.Field("Ask about it").SetText("Which colour?")
	s.Tap("Send")
	api.Pieces <- "It is **white"
	api.Pieces <- "** so far"
	s.Shows("so far", "Answering")
	s.Lacks("**")
	s.Tap("Stop")
	s.Shows("Stopped", "so far")
	if sent := (<-api.Asked).Messages[0]; !strings.Contains(sent, "+white") || s.Field("Ask about it").Text != "" {
		t.Errorf("it sent %s", sent)
	}
	s.Tap("New chat")
	s.Lacks("so far")
	s.Tap("Which colour?")
	s.Shows("so far")
	s.Tap("Delete…")
	s.Tap("Delete")
	s.Lacks("Which colour?")
}

func TestAQuestionThatCannotBeSentStaysInItsFieldUntilAModelIsChosen(t *testing.T) {
	box := agenttest.NewBox(t)
	api := box.UseFakeChat()
	box.Write(".skerry/config.toml", "chat_provider = \"groq\"\n")
	s, view := openOn(t, box.StartCore(agents.All{}), window.Chat)
	s.Field("Ask about it").SetText("What happened?")
	s.Tap("Send")
	s.Shows("GROQ_API_KEY")
	s.Tap("Close")
	s.Tap("Provider")
	s.Tap("LM Studio")
	s.Shows("localhost:1234")
	s.Tap("List the models")
	s.Tap("large")
	s.Shows("Saved")
	view.Open(window.Place{Tab: window.Chat})
	s.Shows("LM Studio · large")
	s.Tap("Send")
	if asked := <-api.Asked; asked.Model != "large" || !strings.HasSuffix(asked.Messages[0], "What happened?") {
		t.Errorf("it asked %+v", asked)
	}
}
