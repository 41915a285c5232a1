package history_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
)

type fields = agenttest.Fields

var (
	prompted, replied, ran = agenttest.Prompted, agenttest.Replied, agenttest.Ran
	lastWeek               = time.Now().AddDate(0, 0, -7)
)

func TestMain(m *testing.M) { os.Exit(agenttest.MainWithCore(m)) }

func after(seconds int) time.Time { return lastWeek.Add(time.Duration(seconds) * time.Second) }

// imported starts a core, waits for its import, and checks that History then has count sessions.
func imported(box *agenttest.Box, count int) (*agenttest.Core, []core.Session) {
	c := box.StartCore(agents.All{})
	agenttest.Eventually(box.T, "the import is over", func() bool {
		return c.Hub.Latest().HistoryVersion > 0 && c.Hub.Latest().Import.Total == 0
	})
	sessions := agenttest.Query(c, core.History{Limit: core.MaxPage})
	if len(sessions) != count {
		box.T.Fatalf("the history is %+v", sessions)
	}
	return c, sessions
}

// story returns a session's timeline on one line.
func story(c *agenttest.Core, session string) string {
	var lines []string
	for _, e := range agenttest.Query(c, core.Timeline{Session: session, Limit: 500}).Entries {
		line := strings.TrimSpace(fmt.Sprint(e.Kind, " ", core.Clip(e.Text+e.Call.Target, 30)))
		if e.Result != nil {
			line += fmt.Sprint(" → ", e.Result.Kind, " ", core.Clip(e.Result.Text, 8))
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func untilStory(c *agenttest.Core, session, want string) {
	c.T.Helper()
	defer func() {
		if c.T.Failed() {
			c.T.Logf("it is %s", story(c, session))
		}
	}()
	agenttest.Eventually(c.T, "the timeline is "+want, func() bool { return story(c, session) == want })
}

func recorded(t *testing.T, agent string) string {
	data, err := os.ReadFile(agenttest.Root() + "/agents/" + agent + "/testdata/transcript.jsonl")
	agenttest.Must(t, err)
	return string(data)
}

func TestBothAgentsRecordedConversationsAreImportedAndSearched(t *testing.T) {
	box := agenttest.NewBox(t)
	box.Write(agenttest.Transcript("one"), recorded(t, "claudecode"))
	box.Write(".codex/sessions/2026/12/31/rollout-two.jsonl", recorded(t, "codex"))
	c, sessions := imported(box, 2)
	codex := sessions[0]
	claude := sessions[1]
	hasFacts := claude.Title == "Tidy notes" && claude.Project == "demo" && claude.Model == "claude-sonnet-5-5"
	hasUsage := claude.Usage.Cost == 0.1587 && claude.Usage.Input%22000 == 0
	if !hasFacts || !hasUsage {
		t.Errorf("Claude Code's is %+v", claude)
	}
	if codex.Title != "Tidy the notes" || codex.Branch != "main" || codex.Usage.Window != 258400 || codex.Usage.Cost != 0 {
		t.Errorf("Codex's is %+v", codex)
	}
	parts := []string{
		"prompted Tidy the notes;", "echo built → tool-finished built", "ls missing → tool-failed",
		"turn-done", "interrupted", "turn-failed", "compacted",
	}
	for _, s := range sessions {
		got := story(c, s.ID)
		for _, part := range parts {
			if !strings.Contains(got, part) {
				t.Errorf("%q is not in the timeline of %s: %s", part, s.Label, got)
			}
		}
		if strings.Count(got, "ls missing") != 1 || strings.Contains(got, "<") || strings.Contains(got, "CTX") {
			t.Errorf("the timeline of %s has more than it should: %s", s.Label, got)
		}
	}
	hitCounts := map[string]int{
		"TIDY THE":            4,
		"mkdir":               2,
		"demo/hello.txt":      2,
		"ls missing":          2,
		"environment_context": 0,
	}
	for text, want := range hitCounts {
		if hits := agenttest.Query(c, core.Search{Text: text, Limit: 50}); len(hits) != want {
			t.Errorf("%q finds %+v", text, hits)
		}
	}
}

func TestBadLinesAreSkippedOrShortenedAndNothingIsImportedTwice(t *testing.T) {
	box := agenttest.NewBox(t)
	name := agenttest.Transcript("one")
	last := replied(after(5), "Whole at last")
	lines := []string{
		"\xef\xbb\xbf" + strings.ReplaceAll(prompted(after(1), "First"), "\n", "\r\n"),
		"\n",
		"[1]\n",
		`{"type":"user","mess` + "\n",
		`{"type":"from-the-future"}` + "\n",
		ran(after(2), "big", "cat big", strings.Repeat(`"é\`+"\x01", 2<<20)),
		`{"a":[` + strings.Repeat("1,", 10<<20) + "1]}\n",
		`{"message":{"con` + prompted(after(4), "Second"),
		last[:40],
	}
	box.Write(name, strings.Join(lines, ""))
	box.Write(agenttest.Transcript("empty"), "")
	c, sessions := imported(box, 1)
	const start = `prompted First; tool-started cat big → tool-finished "é\` + "\x01" + `"é…; prompted Second`
	untilStory(c, sessions[0].ID, start)

	c.Quit()
	box.Append(name, strings.TrimSpace(last[40:]))
	c, _ = imported(box, 1)
	untilStory(c, sessions[0].ID, start+"; replied Whole at last; turn-done")

	c.Quit()
	box.Write(name, prompted(after(1), "First")+prompted(after(9), "Written anew"))
	c, _ = imported(box, 1)
	untilStory(c, sessions[0].ID, start+"; replied Whole at last; turn-done; prompted Written anew")
}

func TestATranscriptFillsInALiveSessionWithoutRepeatingItsHooks(t *testing.T) {
	box := agenttest.NewBox(t)
	name := agenttest.Transcript("one")
	box.Write(name, prompted(after(1), "Long ago")+replied(after(2), "Quite"))
	c, sessions := imported(box, 1)
	id := sessions[0].ID
	agenttest.Must(t, c.Do(core.Rename{Session: id[:6], Title: "My own name"}))
	agent := box.Actor("claude-code", "one", "")
	agent.Base["transcript_path"] = box.Path(name)
	for range 2 { // the transcript is ahead of the hook for the prompt, and behind it for the rest
		call := core.NewID()
		box.Append(name, prompted(time.Now(), "Again"))
		agenttest.Eventually(t, "it is read or the session is not live", func() bool {
			return c.Hub.Session(id) == nil || strings.HasSuffix(story(c, id), "Again")
		})
		agent.Prompt("Again")
		looking := fields{"id": "m", "content": []fields{{"type": "text", "text": "Looking"}}}
		between := agenttest.Record("assistant", time.Now(), looking) + ran(time.Now(), call, "ls", "as written")
		agent.Send("PreToolUse", agenttest.Bash("ls"), fields{"tool_use_id": call})
		result := fields{"tool_use_id": call, "tool_response": fields{"stdout": "hooked"}}
		agent.Send("PostToolUse", agenttest.Bash("ls"), result)
		agent.Finish("Fine")
		box.Append(name, between+replied(time.Now(), "Fine"))
	}
	const turn = "; prompted Again; replied Looking; tool-started ls → tool-finished hooked; replied Fine; turn-done Fine"
	untilStory(c, id, "prompted Long ago; replied Quite; turn-done"+turn+turn)
	agenttest.Eventually(t, "the tokens are in", func() bool {
		return c.Session("one").Usage.Input == 3*agenttest.InputTokens
	})
	s := c.Session("one")
	past := agenttest.Query(c, core.History{Limit: 9})
	if s.ID != id || s.Title != "My own name" || len(past) != 0 {
		t.Errorf("the resumed session is %+v", s)
	}
}

func TestSearchTakesAnyTextAsText(t *testing.T) {
	c := agenttest.StartCore(t, agents.All{})
	prompts := []string{
		`say "hi" AND go*`,
		"修复登录错误",
		"ÜBER 100% a_b",
		strings.Repeat("filler ", 500) + "needle in it",
	}
	for _, prompt := range prompts {
		c.Tell("other", "s", "UserPromptSubmit", fields{"prompt": prompt})
	}
	// Each search finds one hit with this text in its excerpt, or no hit for "".
	excerpts := map[string]string{
		`"hi" AND`:  "say",
		"go*":       "say",
		"NOT":       "",
		"登录":        "修复",
		"登录错":       "修复",
		"über":      "ÜBER",
		"0% _":      "ÜBER",
		"%%":        "",
		"üb":        "ÜBER",
		`"h`:        "say",
		"needle zz": "",
		"needle it": "needle in it",
		"text:(":    "",
	}
	for text, want := range excerpts {
		hits := agenttest.Query(c, core.Search{Text: text, Limit: 9})
		if len(hits) != min(len(want), 1) || want != "" && !strings.Contains(hits[0].Excerpt, want) {
			t.Errorf("%q finds %+v", text, hits)
		}
	}
	for _, text := range []string{" ", strings.Repeat("x", 501)} {
		if _, err := core.Ask(t.Context(), c.Hub, core.Search{Text: text}); err == nil {
			t.Errorf("a search of %d characters was not refused", len(text))
		}
	}
}

func TestADayCountsASessionsRenameAsOneFile(t *testing.T) {
	c := agenttest.StartCore(t, agents.All{})
	now := time.Now()
	changed := core.Call{Files: []string{"/api/a.go", "/api/old.go", "/api/new.go"}}
	_, err := c.Hub.Report(
		core.Event{Kind: core.Prompted, Session: "s", At: now, Text: "Rename it"},
		core.Event{Kind: core.FilesChanged, Session: "s", At: now, Call: changed, Renames: 1},
	)
	agenttest.Must(t, err)
	if files := agenttest.Query(c, core.DayOf(now)).Sessions[0].Files; files != 2 {
		t.Errorf("it counts %d files", files)
	}
}

func TestADayHasItsOwnTasksApprovalsFilesAndShareOfAWait(t *testing.T) {
	c := agenttest.StartCore(t, agents.All{})
	first := core.DayOf(time.Now().AddDate(0, 0, -2))
	at := func(minutes int) time.Time { return first.To.Add(time.Duration(minutes) * time.Minute) }
	edit := core.Call{Tool: "Edit", Kind: core.CallEdit, Target: "a.go", Files: []string{"/api/a.go"}}
	events := []core.Event{
		{Kind: core.Prompted, At: at(-30), Text: "Late work"},
		{Kind: core.Asked, At: at(-10), Request: "r", Call: edit, Wait: core.WaitDialogShown},
		{Kind: core.ToolFinished, At: at(5), Call: edit},
		{Kind: core.TurnDone, At: at(70), Text: "Past midnight"},
	}
	for i := range events {
		events[i].Session = "s"
	}
	_, err := c.Hub.Report(events...)
	agenttest.Must(t, err)
	before := agenttest.Query(c, first)
	next := agenttest.Query(c, core.DayOf(at(600)))
	if before.Waited != 600 || len(before.Approvals) != 1 || len(before.Tasks)+len(before.Files) != 0 ||
		before.Sessions[0].Prompts != 1 {
		t.Errorf("the first day is %+v", before)
	}
	if next.Waited != 300 || next.Hours[0].Waited != 300 {
		t.Errorf("the next day has the wrong share of the wait: %+v", next)
	}
	if len(next.Approvals) != 0 || next.Files[0].Path != "/api/a.go" || next.Tasks[0].Prompt != "Late work" {
		t.Errorf("the next day is %+v", next)
	}
}

func TestWhatAForkHasFromItsParentCountsOnce(t *testing.T) {
	box := agenttest.NewBox(t)
	parent := prompted(after(1), "Shared start") + replied(after(2), "## Summary\n**Fine**, see [this](http://x)")
	box.Write(agenttest.Transcript("parent"), parent)
	box.Write(agenttest.Transcript("fork"), parent)
	c, _ := imported(box, 2)
	tasks := agenttest.Query(c, core.DayOf(after(2))).Tasks
	hits := agenttest.Query(c, core.Search{Text: "shared", Limit: 9})
	if len(tasks) != 1 || tasks[0].Result != "Fine, see this" || len(hits) != 1 {
		t.Errorf("the tasks are %+v, and the hits %+v", tasks, hits)
	}
}
