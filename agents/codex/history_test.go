package codex_test

import (
	"fmt"
	"strings"
	"testing"

	"skerry/agents/codex"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/test/agenttest"
)

// readRecords reads a transcript that has these records, each given as its type, a space and its payload.
func readRecords(t *testing.T, records ...string) adapter.TranscriptPart {
	box := agenttest.NewBox(t)
	for i, record := range records {
		kind, body, _ := strings.Cut(record, " ")
		line := fmt.Sprintf(`{"timestamp":"2030-01-01T00:00:%02dZ","type":%q,"payload":%s}`, i, kind, body)
		box.Append("rollout", line+"\n")
	}
	part, err := codex.Agent{}.ReadFromBookmark(box.Path("rollout"), adapter.Bookmark{})
	agenttest.Must(t, err)
	return part
}

func TestARunningTotalIsNeverAddedUpAndLimitsGoByTheirLength(t *testing.T) {
	count := func(total int) string {
		return fmt.Sprintf(`event_msg {"type":"token_count","info":{"total_token_usage":{"input_tokens":%d}},`+
			`"rate_limits":{"primary":{"used_percent":0,"window_minutes":10079},"secondary":null}}`, total)
	}
	const noInfo = `event_msg {"type":"token_count","info":null}`
	part := readRecords(t, `session_meta {"id":"one"}`, count(100), count(100), count(150), noInfo)
	if part.Facts.NativeID != "one" || part.Usage.Input != 150 || len(part.Limits) != 1 ||
		part.Limits[0].Minutes != core.Week {
		t.Errorf("got %+v", part)
	}
}

func TestAnOlderVersionsRecordsAreReadAndASubagentsAreNot(t *testing.T) {
	records := []string{
		`event_msg {"type":"user_message","message":"Build it"}`,
		`response_item {"type":"function_call","name":"shell","call_id":"1",` +
			`"arguments":"{\"command\":[\"bash\",\"-lc\",\"make\"]}"}`,
		`response_item {"type":"function_call_output","call_id":"1",` +
			`"output":"{\"output\":\"no rule\",\"metadata\":{\"exit_code\":2}}"}`,
		`event_msg {"type":"agent_message","message":"It fails"}`,
		`event_msg {"type":"item_completed","item":{"type":"AgentMessage","content":[{"text":"It fails"}]}}`,
	}
	got := ""
	for _, e := range readRecords(t, append([]string{`session_meta {"id":"old"}`}, records...)...).Events {
		got += fmt.Sprint(e.Kind, ":", e.Call.Command, ":", e.Text, " ")
	}
	if got != "prompted::Build it tool-started:make: tool-failed:make:no rule replied::It fails " {
		t.Errorf("got %s", got)
	}
	const subagentMeta = `session_meta {"id":"sub","source":{"subagent":"review"}}`
	sub := readRecords(t, append([]string{subagentMeta}, records...)...)
	if sub.Facts.NativeID != "" || sub.Events != nil {
		t.Errorf("a subagent's file gave %+v", sub)
	}
}

func TestAForkCountsOnlyItsOwnTokens(t *testing.T) {
	count := func(total, last int) string {
		return fmt.Sprintf(`event_msg {"type":"token_count","info":{"total_token_usage":{"input_tokens":%d},`+
			`"last_token_usage":{"input_tokens":%d}}}`, total, last)
	}
	const (
		meta  = `session_meta {"id":"fork","forked_from_id":"parent"}`
		reply = `response_item {"type":"message","role":"assistant","content":[{"text":"Done"}]}`
	)
	for name, records := range map[string][]string{
		"it refers to its parent":     {meta, reply, count(150, 50), reply, count(220, 70)},
		"it first repeats the totals": {meta, count(100, 60), reply, count(150, 50), reply, count(220, 70)},
		"it replays its parent's file": {
			`session_meta {"id":"fork"}`, `session_meta {"id":"parent"}`, count(40, 40), count(100, 60), reply, count(220, 120),
		},
	} {
		if part := readRecords(t, records...); part.Facts.NativeID != "fork" || part.Usage.Input != 120 {
			t.Errorf("when %s, it has %+v", name, part.Usage)
		}
	}
}

func TestPromptsAreReadFromTheTrafficOnceAndWithoutWhatCodexAdds(t *testing.T) {
	message := func(role string, texts ...string) string {
		var blocks []string
		for _, text := range texts {
			blocks = append(blocks, fmt.Sprintf(`{"text":%q}`, text))
		}
		return fmt.Sprintf(`response_item {"type":"message","role":%q,"content":[%s]}`, role, strings.Join(blocks, ","))
	}
	event := func(kind, text string) string { return fmt.Sprintf(`event_msg {"type":%q,"message":%q}`, kind, text) }
	start := []string{
		`session_meta {"id":"one"}`,
		message("user", "# AGENTS.md instructions for /api\n\nBe brief"),
		message("user", "<environment_context>\n<cwd>/api</cwd>\n</environment_context>"),
	}
	for name, records := range map[string][]string{
		"traffic alone": {
			message("user", "<image>", "</image>", "Fix <b>it</b>"), message("assistant", "Fixed"),
			message("user", "<turn_aborted>Stopped</turn_aborted>"), message("user", "Again"), message("user", "Again"),
		},
		"both forms": {
			message("user", "Fix <b>it</b>"), event("user_message", "[Image] Fix <b>it</b>"),
			event("agent_message", "Fixed"), message("assistant", "Fixed"),
			message("user", "Again"), event("user_message", "Again"), message("user", "Again"), event("user_message", "Again"),
		},
	} {
		got := ""
		for _, e := range readRecords(t, append(start, records...)...).Events {
			got += fmt.Sprint(e.Kind, ":", e.Text, " ")
		}
		if got != "prompted:Fix <b>it</b> replied:Fixed prompted:Again prompted:Again " {
			t.Errorf("with %s it reads %s", name, got)
		}
	}
}
