package chat_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
)

func TestMain(m *testing.M) { os.Exit(agenttest.MainWithCore(m)) }

func start(t *testing.T) (*agenttest.Core, *agenttest.FakeChatAPI) {
	box := agenttest.NewBox(t)
	model := box.UseFakeChat()
	return box.StartCore(agents.All{}), model
}

func until(c *agenttest.Core, holds func(core.Chat) bool) (chat core.Chat) {
	c.T.Helper()
	agenttest.Eventually(c.T, "the chat is as expected", func() bool {
		chat = agenttest.Query(c, core.OpenChat{Chat: "c"})
		return holds(chat)
	})
	return chat
}

func TestEachTopicIsSentAsItIsShownMaskedAndMarked(t *testing.T) {
	c, model := start(t)
	c.Commit("api")
	actor := c.Actor("claude-code", "s", "api")
	actor.Prompt("Rotate PASSWORD=hunter2hunter2 today")
	actor.Write("notes.txt", "rotated")
	actor.Finish("It is rotated.")
	for _, topic := range []core.Topic{{Session: c.Session("s").ID}, {Project: c.Path("api")}, {Day: time.Now()}} {
		shown := agenttest.Query(c, core.ChatContext{Topic: topic}).Text
		agenttest.Must(t, c.Do(core.AskChat{Chat: core.NewID(), Topic: topic, Question: "What happened?"}))
		sent := (<-model.Asked).Messages[0]
		model.Pieces <- ""
		wanted := []string{
			shown, core.BriefMark, "Rotate PASSWORD=[masked]", "It is rotated.", "notes.txt", "]\n\nWhat happened?",
		}
		for _, want := range wanted {
			if !strings.Contains(sent, want) || strings.Contains(sent, "hunter2") {
				t.Errorf("%+v: %q is not in %s", topic, want, sent)
			}
		}
	}
}

func TestAChatOutlivesSkerryWithItsPartialReplyUntilItIsDeleted(t *testing.T) {
	c, model := start(t)
	agenttest.Must(t, c.Do(core.AskChat{Chat: "c", Question: "How far?"}))
	model.Pieces <- "This far"
	until(c, func(chat core.Chat) bool { return chat.Exchanges[0].Reply == "This far" })
	if err := c.Do(core.AskChat{Chat: "c", Question: "And?"}); !strings.Contains(fmt.Sprint(err), "still coming") {
		t.Errorf("a second question gives %v", err)
	}
	c.Quit()
	c = c.StartCore(agents.All{})
	e := agenttest.Query(c, core.OpenChat{Chat: "c"}).Exchanges[0]
	if e.Reply != "This far" || e.Open || !strings.Contains(fmt.Sprint(e.Failure), "cut short") {
		t.Errorf("it is %+v", e)
	}
	agenttest.Must(t, c.Do(core.AskChat{Chat: "c", Question: "Go on"}))
	model.Pieces <- "More"
	agenttest.Must(t, c.Do(core.DeleteChat{Chat: "c"}))
	_, err := core.Ask(context.Background(), c.Hub, core.OpenChat{Chat: "c"})
	if err == nil || len(agenttest.Query(c, core.Chats{})) > 0 {
		t.Error("it is still there")
	}
}

func TestWhatCannotBeSentIsRefusedWithItsCause(t *testing.T) {
	c, model := start(t)
	refused := func(action core.Action, cause string) {
		t.Helper()
		if told := fmt.Sprint(c.Do(action)); !strings.Contains(told, cause) {
			t.Errorf("want %q, got %q", cause, told)
		}
	}
	refused(core.AskChat{Chat: "c", Question: " \n"}, "no question")
	refused(core.AskChat{Chat: "c", Question: strings.Repeat("x", core.MaxQuestion+1)}, "32000")
	refused(core.SetKey{Provider: "groq", Key: "two words"}, "not a key")
	refused(
		core.SetKey{Provider: "groq", Key: "made-up"},
		"keyring cannot be reached, and Skerry keeps no key in a file. Set GROQ_API_KEY",
	)
	causes := map[string]string{
		"groq":      "Set GROQ_API_KEY",
		"lm-studio": "Choose a model",
		"custom":    "Give the address",
		"nobody":    "no provider called nobody",
	}
	for provider, cause := range causes {
		agenttest.Must(t, c.Do(core.SetSetting{Key: "chat_provider", Value: provider}))
		agenttest.Eventually(t, "it is set", func() bool { return c.Hub.Latest().Settings.ChatProvider == provider })
		refused(core.AskChat{Chat: "c", Question: "Hello"}, cause)
	}
	if len(model.Asked) > 0 || len(agenttest.Query(c, core.Chats{})) > 0 {
		t.Error("something was sent or stored")
	}
}
