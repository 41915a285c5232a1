package history_test

import (
	"errors"
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"skerry/agents"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/store/database"
	"skerry/test/agenttest"
	"skerry/test/corpus"
)

// readAll joins a file's chapters, and leaves out the events that are not logged.
func readAll(t *testing.T, reader adapter.TranscriptReader, path string) (whole adapter.TranscriptPart) {
	whole.More = true
	for whole.More {
		chapter, err := reader.ReadFromBookmark(path, whole.Next)
		agenttest.Must(t, err)
		events := whole.Events
		for _, e := range chapter.Events {
			if e.Kind != core.Received {
				events = append(events, e)
			}
		}
		chapter.Events = events
		chapter.Responses = append(whole.Responses, chapter.Responses...)
		whole = chapter
	}
	return whole
}

// gist returns what a session's row is made from.
func gist(chapter adapter.TranscriptPart) string {
	var earliest, latest int64
	var prompts []string
	for i, e := range chapter.Events {
		if i == 0 {
			earliest = e.At.UnixMilli()
		}
		earliest = min(earliest, e.At.UnixMilli())
		latest = max(latest, e.At.UnixMilli())
		if e.Kind == core.Prompted {
			prompts = append(prompts, e.Text)
		}
	}
	if len(prompts) > 0 {
		prompts = []string{prompts[0], prompts[len(prompts)-1]}
	}
	return fmt.Sprint(chapter.Facts, chapter.Usage, chapter.Responses, chapter.Next.Offset, earliest, latest, prompts)
}

func writeCorpus(box *agenttest.Box) []corpus.Conversation {
	mix := corpus.Talking(build.Default.GOROOT)
	mix.Sources = filepath.Join(build.Default.GOROOT, "src", "bufio")
	mix.Forks = 0.3
	mix.Subagents = 0.1
	conversations, err := mix.Write(box.Path(".claude"), 1<<20)
	agenttest.Must(box.T, err)
	return conversations
}

func TestASkimSaysOfAFileWhatReadingItDoes(t *testing.T) {
	box := agenttest.NewBox(t)
	writeCorpus(box)
	files := map[string]string{}
	for _, pattern := range []string{"*/*.jsonl", "*/*/subagents/*.jsonl"} {
		paths, _ := filepath.Glob(box.Path(".claude/projects/" + pattern))
		if len(paths) < 3 {
			t.Fatalf("only %q are like %s", paths, pattern)
		}
		for _, path := range paths {
			files[path] = "claude-code"
		}
	}
	files[agenttest.Root()+"/agents/claudecode/testdata/transcript.jsonl"] = "claude-code"
	files[agenttest.Root()+"/agents/codex/testdata/transcript.jsonl"] = "codex"
	for path, agent := range files {
		reader := agents.All{}.Named(agent).(adapter.TranscriptReader)
		skimmed, err := reader.Skim(path)
		agenttest.Must(t, err)
		if got, want := gist(skimmed), gist(readAll(t, reader, path)); got != want {
			t.Errorf("%s is skimmed as\n%s, and read as\n%s", path, got, want)
		}
	}
}

func TestAnImportCountsEachConversationsOwnTokensAndLogsEveryEventOnce(t *testing.T) {
	box := agenttest.NewBox(t)
	conversations := writeCorpus(box)
	c, sessions := imported(box, len(conversations))
	rows := map[string]core.Session{}
	for _, session := range sessions {
		rows[session.NativeID] = session
	}
	reader := agents.All{}.Named("claude-code").(adapter.TranscriptReader)
	for _, want := range conversations {
		row := rows[want.ID]
		ownFile := filepath.Base(row.Transcript) == want.ID+".jsonl"
		if row.Task != want.LastPrompt || row.Usage.Output != want.Output || !ownFile {
			t.Fatalf("the row of %+v is %+v", want, row)
		}
		steps := 0
		for _, path := range append(reader.Companions(row.Transcript), row.Transcript) {
			for _, e := range readAll(t, reader, path).Events {
				if e.Kind != core.ToolFinished && e.Kind != core.ToolFailed { // a tool's end is folded into its start
					steps++
				}
			}
		}
		page := agenttest.Query(c, core.Timeline{Session: row.ID, Limit: core.MaxPage})
		if len(page.Entries) != min(steps, core.MaxPage) {
			t.Errorf("%s has %d of %d steps", want.ID, len(page.Entries), steps)
		}
		if len(agenttest.Query(c, core.Search{Text: want.Word, Limit: 1})) == 0 {
			t.Errorf("%s is not found", want.Word)
		}
	}
}

// leaveSkimmed changes the database of a stopped core to the state that a quit between the two passes leaves.
func leaveSkimmed(box *agenttest.Box) {
	db := database.Connect(box.Path(".skerry/skerry.db"), "")
	defer db.Close()
	_, err := db.Exec(`DELETE FROM bodies; DELETE FROM events;
		UPDATE transcripts
		SET data = json_set(json_remove(data, '$.through'), '$.size', 0, '$.bookmark', json('{"offset":0}'))`)
	agenttest.Must(box.T, err)
}

func TestAConversationThatWasOnlySkimmedIsLoggedLaterAndCountedOnce(t *testing.T) {
	first := prompted(after(1), "First") + replied(after(2), "Quite")
	const told = "prompted First; replied Quite; turn-done"
	for name, test := range map[string]struct {
		later, story, task string
		responses          int64
	}{
		"unchanged": {first, told, "First", 1},
		"grown": {
			first + prompted(after(3), "More") + replied(after(4), "Yes"),
			told + "; prompted More; replied Yes; turn-done", "More", 2,
		},
		"written anew": {replied(after(5), "New"), "replied New; turn-done", "First", 1},
	} {
		t.Run(name, func(t *testing.T) {
			box := agenttest.NewBox(t)
			box.Write(agenttest.Transcript("one"), first)
			c, _ := imported(box, 1)
			c.Quit()
			leaveSkimmed(box)
			box.Write(agenttest.Transcript("one"), test.later)
			c, sessions := imported(box, 1)
			row := sessions[0]
			if got := story(c, row.ID); got != test.story || row.Task != test.task {
				t.Errorf("its task is %q, and its story %s", row.Task, got)
			}
			if row.Usage.Output != test.responses*agenttest.OutputTokens {
				t.Errorf("its usage is %+v", row.Usage)
			}
		})
	}
}

func TestOpeningASkimmedConversationReadsItAtOnce(t *testing.T) {
	t.Run("for its timeline", func(t *testing.T) {
		openSkimmed(t, func(c *agenttest.Core, id string) { story(c, id) })
	})
	t.Run("for anything else", func(t *testing.T) {
		openSkimmed(t, func(c *agenttest.Core, id string) { agenttest.Query(c, core.FindSession{Session: id}) })
	})
}

func openSkimmed(t *testing.T, open func(c *agenttest.Core, id string)) {
	box := agenttest.NewBox(t)
	box.Write(agenttest.Transcript("one"), prompted(after(1), "First")+ran(after(2), "c", "ls", "notes"))
	c, before := imported(box, 1)
	c.Quit()
	leaveSkimmed(box)
	// No import finds the transcript once it is outside the agent's folder.
	agenttest.Must(t, os.Rename(box.Path(".claude"), box.Path("elsewhere")))
	db := database.Connect(box.Path(".skerry/skerry.db"), "")
	moved := strings.Replace(before[0].Transcript, ".claude", "elsewhere", 1)
	_, err := db.Exec("UPDATE transcripts SET path = ?", moved)
	agenttest.Must(t, errors.Join(err, db.Close()))

	c = box.StartCore(agents.All{})
	search := core.Search{Text: "First", Limit: 9}
	unopened := agenttest.Query(c, search)
	open(c, before[0].ID)
	if opened := agenttest.Query(c, search); len(unopened) != 0 || len(opened) != 1 {
		t.Errorf("a search found %+v, and then %+v", unopened, opened)
	}
	if got := story(c, before[0].ID); got != "prompted First; tool-started ls → tool-finished notes" {
		t.Errorf("its story is %q", got)
	}
	if now := agenttest.Query(c, core.History{Limit: 9}); !reflect.DeepEqual(now, before) {
		t.Errorf("its row was %+v, and is %+v", before, now)
	}
}
