package history_test

import (
	"testing"
	"time"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
)

func TestStepsThatWaitToBeStoredAreShownOnceAndOutliveTheirFile(t *testing.T) {
	box := agenttest.NewBox(t)
	name := agenttest.Transcript("one")
	c := box.StartCore(agents.All{})
	agenttest.Eventually(t, "the import is over", func() bool { return c.Hub.Latest().Import.Total == 0 })
	agent := box.Actor("claude-code", "one", "")
	agent.Base["transcript_path"] = box.Path(name)
	agent.Prompt("Go")
	id := c.Session("one").ID
	// write waits only for the hub, since a query would cause the draft to be stored.
	write := func(model, text string) {
		box.Append(name, agenttest.Record("assistant", time.Now(), fields{
			"id": text, "model": model, "content": []fields{{"type": "text", "text": text}},
			"usage": fields{"input_tokens": 1, "output_tokens": 10},
		}))
		agenttest.Eventually(t, "the hub has heard of "+text, func() bool { return c.Hub.Session(id).Model == model })
	}

	write("a", "First")
	write("b", "Second")
	if got := story(c, id); got != "prompted Go; replied First; replied Second" {
		t.Errorf("the timeline is %s", got)
	}
	agenttest.Eventually(t, "the tokens are in", func() bool { return c.Hub.Session(id).Usage.Output == 20 })

	write("c", "Third")
	if hits := agenttest.Query(c, core.Search{Text: "Third", Limit: 9}); len(hits) != 1 {
		t.Errorf("the search finds %+v", hits)
	}

	write("d", "Fourth")
	box.Write(name, "")
	write("e", "Anew")
	untilStory(c, id, "prompted Go; replied First; replied Second; replied Third; replied Fourth; replied Anew")
}
