package agenttest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// A Reply is one answer of the scripted model: text, a tool call, a failure or silence.
type Reply struct {
	Text      string
	Tool      string
	Namespace string  // of the tool, for OpenAI
	Input     any     // or a string for a free-form tool, or a function from the request to either
	Beside    []Reply // more calls in the same answer
	Fail      bool
	Reject    bool // with an error that agents do not retry
	Hang      bool // until the agent gives up
	// Held keeps the end of the reply back until it is closed.
	Held <-chan struct{}
}

// A Model is a server on loopback that speaks Anthropic's, OpenAI's and Google's streaming formats from a script.
type Model struct {
	URL string
	// HangUp closes the connections that are open.
	HangUp  func()
	started time.Time
	hanging atomic.Int64

	mu           sync.Mutex
	scripts      map[string][]Reply
	heard        [][]byte
	conversation []byte
	aside        Reply
	serial       int
	responses    int
	paused       chan struct{}
}

// StartModel runs a model for the length of the test.
func StartModel(t testing.TB) *Model {
	m := &Model{started: time.Now(), scripts: map[string][]Reply{}, aside: Reply{Text: "{}"}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", m.serve(anthropic))
	mux.HandleFunc("POST /v1/responses", m.serve(openAI))
	mux.HandleFunc("POST /v1/chat/completions", m.serve(chatCompletions))
	mux.HandleFunc("POST /v1beta/models/", m.serve(google))
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	m.URL = server.URL
	m.HangUp = server.CloseClientConnections
	return m
}

// On gives these replies, in turn, to a conversation whose latest known prompt is this one. The last repeats.
func (m *Model) On(prompt string, replies ...Reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scripts[prompt] = replies
}

// OnTheSide gives this reply to requests without tools.
func (m *Model) OnTheSide(reply Reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.aside = reply
}

// Pause leaves every request without a reply until resume is called.
func (m *Model) Pause() (resume func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	paused := make(chan struct{})
	m.paused = paused
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.paused = nil
		close(paused)
	}
}

func (m *Model) waitWhilePaused(r *http.Request) {
	m.mu.Lock()
	paused := m.paused
	m.mu.Unlock()
	if paused == nil {
		return
	}
	m.hanging.Add(1)
	defer m.hanging.Add(-1)
	select {
	case <-paused:
	case <-r.Context().Done():
	}
}

// Forget drops the scripts and all that has been heard.
func (m *Model) Forget() {
	m.mu.Lock()
	defer m.mu.Unlock()
	clear(m.scripts)
	m.heard = nil
	m.conversation = nil
}

// Heard reports whether any request has held this text.
func (m *Model) Heard(text string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return bytes.Contains(bytes.Join(m.heard, nil), []byte(text))
}

// Hanging counts the requests that are being left without a reply.
func (m *Model) Hanging() int { return int(m.hanging.Load()) }

// Holds counts a text in the latest request that offered tools, which is the conversation as it stands.
func (m *Model) Holds(text string) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return bytes.Count(m.conversation, []byte(text))
}

// LastToolResult gives the latest result of a tool that the model was sent, as JSON.
func (m *Model) LastToolResult() (result string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var search func(value any)
	search = func(value any) {
		switch value := value.(type) {
		case []any:
			for _, item := range value {
				search(item)
			}
		case Fields:
			if value["type"] == "tool_result" || value["type"] == "function_call_output" {
				result = asJSON(value)
			}
			search([]any{value["messages"], value["input"], value["content"]})
		}
	}
	for _, body := range m.heard {
		var request any
		_ = json.Unmarshal(body, &request)
		search(request)
	}
	return result
}

// Responses gives how many it has begun in conversations, without those on the side.
func (m *Model) Responses() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.responses
}

func (m *Model) next(body []byte) (Reply, string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.heard = append(m.heard, body)
	m.serial++
	id := fmt.Sprintf("%06d", m.serial)
	var request struct {
		Messages, Input, Contents json.RawMessage
		Tools                     []any
		Text                      struct{ Format any }
	}
	// Agents also ask for titles and the like on the side.
	if json.Unmarshal(body, &request) != nil || len(request.Tools) == 0 || request.Text.Format != nil {
		return m.aside, id
	}
	conversation := string(request.Messages) + string(request.Input) + string(request.Contents)
	m.conversation = []byte(conversation)
	m.responses++
	latest, at := "", -1
	for prompt := range m.scripts {
		if i := strings.LastIndex(conversation, prompt); i > at {
			latest = prompt
			at = i
		}
	}
	replies := m.scripts[latest]
	if len(replies) == 0 {
		return Reply{Text: "There is no script for this."}, id
	}
	if len(replies) > 1 {
		m.scripts[latest] = replies[1:]
	}
	return replies[0], id
}

func (m *Model) serve(format func(Reply, string) []Fields) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		m.waitWhilePaused(r)
		reply, id := m.next(body)
		if compute, ok := reply.Input.(func(request string) any); ok {
			reply.Input = compute(string(body))
		}
		switch {
		case reply.Hang:
			m.hanging.Add(1)
			<-r.Context().Done()
			m.hanging.Add(-1)
		case reply.Fail:
			http.Error(
				w,
				`{"type":"error","error":{"type":"api_error","message":"scripted failure"}}`,
				http.StatusInternalServerError,
			)
		case reply.Reject:
			const rejection = `{"type":"error","error":{"type":"invalid_request_error","message":"scripted failure"}}`
			http.Error(w, rejection, http.StatusBadRequest)
		case strings.HasSuffix(r.URL.Path, ":generateContent"):
			fmt.Fprint(w, asJSON(format(reply, id)[0]))
		default:
			m.reportLimits(w.Header())
			w.Header().Set("Content-Type", "text/event-stream")
			for i, event := range format(reply, id) {
				if i == 3 && reply.Held != nil {
					_ = http.NewResponseController(w).Flush()
					select {
					case <-reply.Held:
					case <-r.Context().Done():
					}
				}
				if event["type"] != nil {
					fmt.Fprintf(w, "event: %s\n", event["type"])
				}
				fmt.Fprintf(w, "data: %s\n\n", map[bool]string{false: asJSON(event), true: "[DONE]"}[event == nil])
			}
		}
	}
}

// What the model reports with every reply.
const (
	InputTokens     = 1000
	OutputTokens    = 50
	FiveHourPercent = 23
	WeekPercent     = 41
)

func (m *Model) reportLimits(header http.Header) {
	header.Set("anthropic-ratelimit-unified-status", "allowed")
	for _, window := range []struct {
		anthropic, openAI string
		percent, minutes  int
	}{{"5h", "primary", FiveHourPercent, 300}, {"7d", "secondary", WeekPercent, 10080}} {
		reset := fmt.Sprint(m.Resets(window.minutes).Unix())
		header.Set("anthropic-ratelimit-unified-"+window.anthropic+"-utilization", fmt.Sprint(float64(window.percent)/100))
		header.Set("anthropic-ratelimit-unified-"+window.anthropic+"-reset", reset)
		header.Set("x-codex-"+window.openAI+"-used-percent", fmt.Sprint(window.percent))
		header.Set("x-codex-"+window.openAI+"-window-minutes", fmt.Sprint(window.minutes))
		header.Set("x-codex-"+window.openAI+"-reset-at", reset)
	}
}

// Resets gives the time at which the model says that a limit of this length starts again.
func (m *Model) Resets(minutes int) time.Time {
	return m.started.Add(time.Duration(minutes/2) * time.Minute).Truncate(time.Second)
}

func asJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}
