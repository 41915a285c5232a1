//go:build agents

package real_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"skerry/core"
	"skerry/test/agenttest"
	"skerry/test/soak"
)

// A messageSession is a session of one agent. Its model keeps the texts of the latest request, and can be made to wait.
type messageSession struct {
	*world
	id     string
	client core.Client

	mu       sync.Mutex
	heard    string // the texts of the latest request
	requests int
	held     chan struct{} // if it is not nil, the model waits until it is closed
}

// A messageAgent says how to start one of the eight agents in the tests of messages.
type messageAgent struct {
	agentSpec
	// vim turns on the agent's vim keys. It is nil if the agent has none.
	vim func(w *world)
	// command is one of the agent's own slash commands, and shown is a text that the command puts on its screen.
	command, shown string
}

func messageAgents() []messageAgent {
	return []messageAgent{
		{
			agentSpec: agentSpec{name: "claude-code", flags: []string{"--mode", "default"}},
			vim:       func(w *world) { w.setJSON(".claude/settings.json", "vim", "editorMode") },
			command:   "/context", shown: "Context usage",
		},
		{
			agentSpec: agentSpec{name: "codex", flags: []string{"--raw", "--mode", "readOnly"}},
			vim: func(w *world) {
				w.Write(".codex/config.toml", "tui.vim_mode_default = true\n"+w.Read(".codex/config.toml"))
			},
			command: "/status", shown: "Session:",
		},
		{
			agentSpec: gemini,
			vim:       func(w *world) { w.setJSON(".gemini/settings.json", true, "general", "vimMode") },
			command:   "/about", shown: "CLI Version",
		},
		{
			agentSpec: qwen,
			vim:       func(w *world) { w.setJSON(".qwen/settings.json", true, "general", "vimMode") },
			command:   "/about", shown: "Memory Usage",
		},
		{agentSpec: copilot, command: "/context", shown: "Context Usage"},
		{agentSpec: opencode, command: "/models", shown: "Select model"},
		{agentSpec: pi, command: "/session", shown: "Session Info"},
		{agentSpec: cline, command: "/help", shown: "Toggle auto-approve"},
	}
}

// setJSON sets the member at path in a JSON file of the home.
func (w *world) setJSON(name string, value any, path ...string) {
	var settings fields
	agenttest.Must(w.T, json.Unmarshal([]byte(w.Read(name)), &settings))
	object := settings
	for _, key := range path[:len(path)-1] {
		object = object[key].(fields)
	}
	object[path[len(path)-1]] = value
	w.writeJSON(name, settings)
}

// begin starts a session of the agent, and returns after its first turn.
func (a messageAgent) begin(t *testing.T, vim bool) *messageSession {
	s := &messageSession{}
	if a.program != "" {
		s.world, _ = worldWith(t, a.agentSpec)
	} else {
		s.world = newWorld(t)
		s.Succeed("skerry", "connect", a.name)
		s.StartSkerry("serve")
	}
	if vim && a.vim != nil {
		a.vim(s.world)
	}
	s.Write("api/notes.txt", "Some notes.\n")
	s.WritePicture("api/shot.png")
	s.client = s.Dial()
	s.model.On("", reply{Text: "Noted.", Input: s.hear})
	t.Cleanup(s.release)
	s.id = s.start(a.agentSpec, "hello")
	if a.name == "codex" {
		s.SkerryTerminalShows("Hooks need review")
		s.press("Down", "Enter")
	}
	s.untilState(core.Done)
	return s
}

// hear records each request to the model. It is passed as a reply's Input only so that the model calls it.
func (s *messageSession) hear(request string) any {
	var body struct{ Messages, Input, Contents any }
	_ = json.Unmarshal([]byte(request), &body)
	s.mu.Lock()
	s.heard = strings.Join(textsIn([]any{body.Messages, body.Input, body.Contents}), "\x00")
	s.requests++
	held := s.held
	s.mu.Unlock()
	if held != nil {
		<-held
	}
	return nil
}

// textsIn returns all the texts in a conversation's JSON, in any provider's format.
func textsIn(value any) (texts []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			texts = append(texts, textsIn(item)...)
		}
	case fields:
		return textsIn([]any{value["content"], value["parts"], value["text"]})
	}
	return texts
}

func (s *messageSession) latest() (heard string, requests int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.heard, s.requests
}

// think starts a turn in which the model waits until release is called.
func (s *messageSession) think() {
	s.mu.Lock()
	s.held = make(chan struct{})
	before := s.requests
	s.mu.Unlock()
	s.tell("think")
	s.untilModelIsAsked(before)
	s.untilState(core.Working)
}

func (s *messageSession) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.held != nil {
		close(s.held)
		s.held = nil
	}
}

func (s *messageSession) untilModelIsAsked(after int) {
	s.T.Helper()
	agenttest.Eventually(s.T, "the model is asked", func() bool {
		_, requests := s.latest()
		return requests > after
	})
}

func (s *messageSession) untilState(state core.State) {
	s.T.Helper()
	agenttest.Eventually(s.T, "it is "+string(state), func() bool {
		now, _ := core.Ask(s.T.Context(), s.client, core.CurrentSnapshot{})
		return len(now.Sessions) == 1 && now.Sessions[0].State == state
	})
}

func (s *messageSession) tell(text string) (id string) {
	id = core.NewID()
	agenttest.Must(s.T, core.Do(s.T.Context(), s.client, core.SendMessage{Session: s.id, ID: id, Text: text}))
	return id
}

// arrives sends a message, to an idle agent or in mid-turn, and checks that the model gets it once and unchanged.
// It reports whether the message had to go in a file, with only the file's path sent to the model.
func (s *messageSession) arrives(text string, midTurn bool) (inFile bool) {
	s.T.Helper()
	if midTurn {
		s.think()
	}
	before, requests := s.latest()
	id := s.tell(text)
	s.release()
	var item core.OutboxItem
	agenttest.Eventually(s.T, "the message is confirmed", func() bool {
		items, _ := core.Ask(s.T.Context(), s.client, core.OutboxItems{})
		item = items[len(items)-1]
		return item.ID == id && (item.State == core.Delivered || !item.FailedAt.IsZero())
	})
	if item.State != core.Delivered {
		s.T.Fatalf("%.200q is %s: %v", text, item.State, item.Why)
	}
	s.untilModelIsAsked(requests)
	// An agent can record a follow-up before it sends it, so the model may not have the message yet.
	sent := cmp.Or(item.Path, text)
	deadline := time.Now().Add(5 * time.Second)
	for time.Now().Before(deadline) {
		now, _ := s.latest()
		if strings.Count(now, sent) > strings.Count(before, sent) {
			break
		}
		time.Sleep(50 * time.Millisecond)
	}
	s.untilState(core.Done)

	now, _ := s.latest()
	added := func(part string) int { return strings.Count(now, part) - strings.Count(before, part) }
	if item.InFile() && added(text) == 0 {
		content, _ := os.ReadFile(item.Path)
		if string(content) == text && added(item.Path) == 1 {
			return true
		}
	}
	if added(text) != 1 || s.Has("api/ran") {
		news := now[min(len(before), len(now)):]
		s.T.Errorf("in mid-turn %v, %.100q arrived %d times, in %.300q", midTurn, text, added(text), news)
	}
	return false
}

// stops checks that "skerry stop" ends a turn in which the model says nothing.
func (s *messageSession) stops(a messageAgent) {
	s.think()
	s.Succeed("skerry", "stop", s.id)
	if a.name != cline.name && s.Status().Sessions[0].State != string(core.Idle) { // Cline stops between its steps
		s.T.Errorf("after a stop that succeeded, it is %s", s.Status().Sessions[0].State)
	}
	s.release()
	s.Until("it is at rest", func(now agenttest.Status) bool { return now.Sessions[0].State != string(core.Working) })
}

func TestWithVimKeysOnEachAgentTakesTextAsTextStopsAndRunsACommand(t *testing.T) {
	for _, a := range messageAgents()[:soak.Rounds(1, 8)] {
		t.Run(a.name, func(t *testing.T) {
			s := a.begin(t, true)
			s.arrives("/clear is the route that fails:\n\né 👩‍👩‍👧 שלום <b>&amp; \\", false)
			s.arrives(" !touch ran\t@notes.txt\r\n\x1b[201~\u202e ", true)
			s.stops(a)
			if inFile := s.arrives("# "+agenttest.Log(20000), false); inFile {
				t.Error("a plain log went as a file")
			}
			code := "@Override\tList<String> all()"
			if inFile := s.arrives(code, false); inFile {
				t.Error("a short text was not quoted")
			}
			if inFile := s.arrives(code+agenttest.Log(100000), false); inFile && a.name == gemini.name {
				t.Error("it went as a file, which Gemini CLI would not read")
			}
			agenttest.Eventually(t, "its prompt takes a command", func() bool {
				return s.Run("skerry", "command", s.id, a.command).Status == 0
			})
			s.SkerryTerminalShows(a.shown)
		})
	}
}

func TestEveryHardTextReachesEachAgentsModelOnceAndUnchanged(t *testing.T) {
	if soak.Rounds(0, 1) == 0 {
		t.Skip("this runs under make soak")
	}
	for _, a := range messageAgents() {
		for _, midTurn := range []bool{false, true} {
			t.Run(fmt.Sprint(a.name, "/mid-turn=", midTurn), func(t *testing.T) {
				s := a.begin(t, false)
				texts := agenttest.EveryHardText()
				for round := range 10 {
					texts = append(texts, agenttest.AnyText(soak.Random(round), fmt.Sprint("number ", round)))
				}
				for _, text := range texts {
					s.arrives(text, midTurn)
				}
			})
		}
	}
}
