package window_test

import (
	"context"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
	"skerry/test/story"
	"skerry/ui/views/window"
)

func TestHistoryGoesOnPastFiveHundredSessions(t *testing.T) {
	box := agenttest.NewBox(t)
	box.StorePast(520)
	s, _ := openOn(t, box.StartCore(agents.All{}), window.History)
	s.ShowAllHistory("Past session 520")
}

func TestALongLogIsPastedAndSent(t *testing.T) {
	s := open(t, window.Sessions)
	s.Actor("claude-code", "api", "api").Prompt("Fix it")
	log := agenttest.Log(20000)
	field := s.Field(queueHint)
	test.Type(field, "See ")
	field.OnPaste(log)
	s.Shows("See [Pasted text 1, ")
	field.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	s.Shows("Queued")
	if outbox := agenttest.Query(s.Core, core.OutboxItems{}); outbox[0].Text != "See "+log {
		t.Errorf("%d bytes are queued", len(outbox[0].Text))
	}
}

// A commandable client says that every session takes commands, and keeps those that it is sent.
type commandable struct {
	core.Client
	commands chan string
}

func (c commandable) Ask(ctx context.Context, query core.Query, answer any) error {
	err := c.Client.Ask(ctx, query, answer)
	if not, ok := answer.(*core.DisabledReasons); ok {
		not.Command = nil
	}
	return err
}

func (c commandable) Send(ctx context.Context, command core.Command) error {
	if run, ok := command.Action.(core.RunCommand); ok {
		c.commands <- run.Command
		return nil
	}
	return c.Client.Send(ctx, command)
}

func TestEnterSendsASlashAsTextAndOnlyItsButtonRunsACommand(t *testing.T) {
	c := agenttest.StartCore(t, agents.All{})
	client := commandable{Client: c.Dial(), commands: make(chan string, 2)}
	s := story.Start(t, c, client)
	show(s, hostOf(s), window.Sessions)
	s.Actor("claude-code", "api", "api").Turn()

	s.Field("Reply").SetText("/clear is the route that fails")
	s.Button("/clear")
	s.Field("Reply").TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	s.Shows("Queued")
	s.Lacks("Start a new conversation")
	s.Field("Reply").SetText("/from-a-plugin")
	s.Tap("Run as a command")
	if command := <-client.commands; command != "/from-a-plugin" || len(agenttest.Query(c, core.OutboxItems{})) != 1 {
		t.Errorf("it ran %q", command)
	}
}
