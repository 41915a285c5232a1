package outbox_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
)

// traces names the query results and the files of Skerry's that contain a word.
func (s *scene) traces(word string) (places []string) {
	answers := map[string]any{
		"search":   agenttest.Query(s.Core, core.Search{Text: word, Limit: 9}),
		"timeline": agenttest.Query(s.Core, core.Timeline{Session: s.id, Limit: 99}),
		"row":      agenttest.Query(s.Core, core.FindSession{Session: s.id}),
		"changes":  agenttest.Query(s.Core, core.ChangedFiles{Scope: core.Scope{Session: s.id}}),
	}
	for name, answer := range answers {
		if data, _ := json.Marshal(answer); bytes.Contains(data, []byte(word)) {
			places = append(places, name)
		}
	}
	_ = filepath.WalkDir(s.Path(".skerry"), func(path string, entry fs.DirEntry, _ error) error {
		if !entry.Type().IsRegular() || entry.Name() == "skerry-hook" {
			return nil
		}
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(word)) {
			places = append(places, entry.Name())
		}
		return nil
	})
	return places
}

func TestErasingContextLeavesNoTraceOfADeliveredMessage(t *testing.T) {
	// Three rare letters are also a term in the search index.
	const secret, typed = "蟋蟀蛙", "鯨鰐鶴"
	for name, afterwards := range map[string]func(*scene){
		"in its turn":       func(*scene) {},
		"after its session": func(s *scene) { s.agent.Finish("Done."); s.agent.Send("SessionEnd") },
		"off the list": func(s *scene) {
			for _, item := range s.items() {
				agenttest.Must(s.T, s.Do(core.Withdraw{Item: item.ID, Sent: true}))
			}
			s.Quit()
			s.Core = s.StartCore(agents.All{})
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := agenttest.StartCore(t, agents.All{})
			c.Commit("api")
			s := &scene{Core: c, agent: c.Actor("claude-code", "s", "api")}
			s.agent.Send("SessionStart")
			s.id = c.Session("s").ID
			deliver := func(text string) {
				agenttest.Must(t, s.Do(core.SendMessage{Session: s.id, Text: text}))
				s.Cleaner.Outbox.Received(s.id, s.agent.Finish("Done."), time.Now())
				s.agent.Run("echo more >> a.txt")
			}
			deliver("/title " + secret + "\nand again " + secret)
			s.agent.Finish("Done.")
			s.agent.Prompt("Typed " + typed)
			deliver(secret + agenttest.Log(20000))
			deliver("last " + secret)
			afterwards(s)
			before := strings.Join(s.traces(secret), " ")
			for _, place := range []string{"search", "timeline", "row", "changes", "skerry.db", "checkpoints.db"} {
				s.says(before, place)
			}

			agenttest.Must(t, s.Do(core.Erase{Kind: core.ContextData}))
			s.agent.Finish("Done.")
			if places := s.traces(secret); len(places) > 0 {
				t.Errorf("it is still in %q", places)
			}
			s.says(s.traces(typed), "search")
		})
	}
}
