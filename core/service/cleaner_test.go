package service_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"skerry/agents"
	"skerry/core"
	"skerry/core/store"
	"skerry/test/agenttest"
)

// holders returns the files in Skerry's folder that hold a word. The tests use words
// of three rare letters, because such a word is also a whole term in the search index.
func holders(c *agenttest.Core, word string) (names []string) {
	_ = filepath.WalkDir(c.Path(".skerry"), func(path string, entry fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(path)
		isData := entry.Type().IsRegular() && entry.Name() != "skerry-hook"
		if isData && bytes.Contains(data, []byte(word)) {
			names = append(names, entry.Name())
		}
		return nil
	})
	return names
}

func hits(c *agenttest.Core, text string) int {
	return len(agenttest.Query(c, core.Search{Text: text, Limit: 9}))
}

func TestErasingLeavesNoTraceOfOneKindOfDataAndAllOfTheOthers(t *testing.T) {
	words := map[core.DataKind]string{
		core.HistoryData:   "鯨鰐鶴",
		core.ChatData:      "麒麟鸚",
		core.RecordingData: "鼬鼠獺",
		core.ContextData:   "蟋蟀蛙",
	}
	box := agenttest.NewBox(t)
	box.Commit("api", "a.txt", "a\n")
	box.Write(agenttest.Transcript("old"), agenttest.Prompted(time.Now().Add(-time.Hour), words[core.HistoryData]))
	unanswered, _, _ := strings.Cut(agenttest.Ran(time.Now().Add(-time.Hour), "call", words[core.HistoryData], ""), "\n")
	box.Append(agenttest.Transcript("old"), unanswered+"\n")
	box.Write(".skerry/recordings/x.cast", words[core.RecordingData])
	box.Write("given.txt", words[core.ContextData])
	db, err := store.Open(box.Path(".skerry/skerry.db"))
	agenttest.Must(t, err)
	agenttest.Must(t, db.SaveChat(core.Chat{ID: "c", At: time.Now(), Title: words[core.ChatData]}))
	agenttest.Must(t, db.Close())
	c := box.StartCore(agents.All{})
	ended := c.Actor("claude-code", "ended", "api")
	ended.Prompt(words[core.HistoryData])
	ended.Run("echo " + words[core.HistoryData] + " > /dev/null; echo b > a.txt")
	ended.Finish(strings.Repeat(words[core.HistoryData], 9000))
	agenttest.Query(c, core.ChangedFiles{Scope: core.Scope{Session: c.Session("ended").ID}})
	ended.Send("SessionEnd")
	c.Tell("claude-code", "live", "UserPromptSubmit", agenttest.Fields{"prompt": "Its title"})
	c.Tell("claude-code", "live", "Stop", agenttest.Fields{"last_assistant_message": words[core.HistoryData]})
	agenttest.Must(t, c.Do(core.SendFiles{Session: c.Session("live").ID, Paths: []string{c.Path("given.txt")}}))
	_, err = c.Hub.Report(core.Event{
		Kind:     core.Briefed,
		Session:  c.Session("live").ID,
		At:       time.Now(),
		Text:     words[core.ContextData],
		Relation: core.Relation{Kind: core.Briefed, Session: "other"},
	})
	agenttest.Must(t, err)
	agenttest.Eventually(t, "the transcript is imported", func() bool {
		return len(agenttest.Query(c, core.History{Limit: 9})) == 2 && hits(c, words[core.HistoryData]) > 0
	})

	order := []core.DataKind{core.ContextData, core.ChatData, core.RecordingData, core.HistoryData}
	for n, erased := range order {
		agenttest.Must(t, c.Do(core.Erase{Kind: erased}))
		for kind, word := range words {
			found := holders(c, word)
			wantGone := slices.Contains(order[:n+1], kind)
			if gone := len(found) == 0; gone != wantGone {
				t.Errorf("after erasing %s, %s is in %q", erased, kind, found)
			}
		}
	}

	c.Quit()
	box.Append(agenttest.Transcript("old"), agenttest.Prompted(time.Now().Add(time.Second), "afterwards"))
	oldPrompt := agenttest.Prompted(time.Now().Add(-time.Hour), words[core.HistoryData])
	box.Write(agenttest.Transcript("unread"), oldPrompt+unanswered+"\n")
	c = box.StartCore(agents.All{})
	agenttest.Eventually(t, "what came afterwards is found", func() bool {
		return hits(c, "afterwards") == 1 && c.Hub.Latest().Import.Total == 0
	})
	if found := holders(c, words[core.HistoryData]); len(found) > 0 || len(c.Hub.Latest().Sessions) != 1 {
		t.Errorf("it has come back in %q, with %+v", found, c.Hub.Latest().Sessions)
	}
}

func TestOnlyWhatIsPastItsTimeIsSweptAndNothingWhileTheSettingsAreBroken(t *testing.T) {
	box := agenttest.NewBox(t)
	box.Write(agenttest.Transcript("ancient"), agenttest.Prompted(time.Now().AddDate(0, 0, -40), "鯨鰐鶴 ancient"))
	box.Write(agenttest.Transcript("recent"), agenttest.Prompted(time.Now().AddDate(0, 0, -20), "recent"))
	c := box.StartCore(agents.All{})
	agenttest.Eventually(t, "both are imported", func() bool { return hits(c, "ancient")+hits(c, "recent") == 2 })
	left := func(want int) {
		t.Helper()
		agenttest.Must(t, c.Cleaner.Sweep(t.Context(), time.Now()))
		past := agenttest.Query(c, core.History{Limit: 9})
		if len(past) != want || hits(c, "ancient") != want-1 || hits(c, "recent") != 1 {
			t.Errorf("want %d, got %+v", want, past)
		}
	}
	left(2)
	agenttest.Must(t, c.Do(core.SetSetting{Key: "keep_history_days", Value: "30"}))
	box.Write(".skerry/config.toml", "keep_history_days = 300 0")
	agenttest.Eventually(t, "the file is seen to be broken", func() bool {
		return c.Hub.Latest().HasProblem(core.ConfigTopic)
	})
	left(2)
	box.Write(".skerry/config.toml", "keep_history_days = 30")
	agenttest.Eventually(t, "it is mended", func() bool { return !c.Hub.Latest().HasProblem(core.ConfigTopic) })
	left(1)
	c.Quit()
	if found := holders(c, "鯨鰐鶴"); len(found) > 0 {
		t.Errorf("it is still in %q", found)
	}
}

func TestWhatAClockThatWasAheadHasDatedIsErasedToo(t *testing.T) {
	const moved, left = "鯨鰐鶴", "麒麟鸚"
	box := agenttest.NewBox(t)
	ahead := time.Now().Add(time.Hour)
	box.Write(".skerry/config.toml", "")
	db, err := store.Open(box.Path(".skerry/skerry.db"))
	agenttest.Must(t, err)
	agenttest.Must(t, db.Save(core.StoreBatch{Entries: []core.Entry{
		{Session: "moved", Kind: core.Prompted, At: ahead, Text: moved},
		{Session: "left", Kind: core.Prompted, At: ahead, Text: left},
	}}))
	_, err = db.Index(t.Context())
	agenttest.Must(t, err)
	agenttest.Must(t, db.Save(core.StoreBatch{Rewinds: []core.Rewind{{Session: "moved", To: time.Now()}}}))
	agenttest.Must(t, db.Close())
	c := box.StartCore(agents.All{})
	if hits(c, moved) != 1 || hits(c, left) != 1 {
		t.Error("they are not found once each")
	}
	agenttest.Must(t, c.Do(core.Erase{Kind: core.HistoryData}))
	if found := slices.Concat(holders(c, moved), holders(c, left)); len(found) > 0 {
		t.Errorf("they are still in %q", found)
	}
}
