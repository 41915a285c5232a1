package corpus

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

const timeLayout = "2006-01-02T15:04:05.000Z"

// A session writes one transcript. Its records have their fields in Claude Code's order.
type session struct {
	*texts
	Conversation
	mix       Mix
	file      bytes.Buffer
	cwd       string
	agent     string // the subagent's id, if the session is a subagent
	subagents []*session
	previous  string    // the uuid of the last record
	at        time.Time // the time of the last record
	context   int       // the tokens in the model's context
	live      bool      // the records are left unstamped
}

func newSession(mix Mix, texts *texts) *session {
	s := &session{texts: texts, mix: mix, context: 20_000}
	s.ID = texts.uuid()
	s.cwd = fmt.Sprint("/home/dev/project", texts.random.IntN(12))
	age := time.Duration(texts.random.Int64N(int64(mix.Days) * int64(24*time.Hour)))
	s.at = time.Now().Add(-24*time.Hour - age)
	return s
}

// forkFrom copies a conversation as --fork-session does: its responses still name the session that made them.
func (s *session) forkFrom(parent *session) {
	own := func(id string) []byte { return fmt.Appendf(nil, `"sessionId":%q`, id) }
	s.file.Write(bytes.ReplaceAll(parent.file.Bytes(), own(parent.ID), own(s.ID)))
	s.cwd = parent.cwd
	s.at = parent.at
}

// converse writes turns until the transcript has grown by size bytes.
func (s *session) converse(size int) {
	s.line(`{"type":"permission-mode","permissionMode":"default","sessionId":%q}`, s.ID)
	for end := s.file.Len() + size; s.file.Len() < end; {
		s.turn()
	}
	s.line(`{"type":"ai-title","aiTitle":%s,"sessionId":%q}`, quoted(s.sentence()), s.ID)
	s.line(`{"type":"cost-state","sessionId":%q,"totalCostUSD":%g,"startTime":%d}`,
		s.ID, float64(s.Output)/1e4, s.at.UnixMilli())
}

func (s *session) turn() {
	s.Word = "ticket" + strings.ToLower(s.token(10))
	s.LastPrompt = s.sentence() + " " + s.Word
	s.line(`{"type":"file-history-snapshot","messageId":%q,"snapshot":{"trackedFileBackups":{}}}`, s.uuid())
	s.user(quoted(s.LastPrompt+"\n"+s.prose(1)), "")
	for range min(around(s.random, s.mix.Tools, 1), 80) {
		s.useTool()
	}
	s.respond("end_turn", textBlock(s.prose(s.mix.Sentences)))
	s.record(`"type":"system","subtype":"turn_duration","durationMs":%d`, s.random.IntN(90_000))
	s.line(`{"type":"last-prompt","lastPrompt":%s,"leafUuid":%q,"sessionId":%q}`,
		quoted(s.LastPrompt), s.previous, s.ID)
}

func (s *session) line(format string, args ...any) { fmt.Fprintf(&s.file, format+"\n", args...) }

// record writes one record: the given fields, amid the fields that every record of a conversation has.
func (s *session) record(format string, args ...any) {
	id := s.uuid()
	s.at = s.at.Add(time.Duration(1+s.random.IntN(8000)) * time.Millisecond)
	stamp := s.at.UTC().Format(timeLayout)
	if s.live {
		stamp = unstamped
	}
	chain := `"isSidechain":false`
	if s.agent != "" {
		chain = fmt.Sprintf(`"isSidechain":true,"agentId":%q`, s.agent)
	}
	s.line(`{"parentUuid":%q,%s,%s,"uuid":%q,"timestamp":%q,"userType":"external","entrypoint":"cli","cwd":%q,`+
		`"sessionId":%q,"version":"2.1.328","gitBranch":"main"}`,
		s.previous, chain, fmt.Sprintf(format, args...), id, stamp, s.cwd, s.ID)
	s.previous = id
}

func (s *session) user(content, more string) {
	s.record(`"promptId":%q,"type":"user","message":{"role":"user","content":%s}%s`, s.uuid(), content, more)
}

const usage = `{"input_tokens":%d,"cache_creation_input_tokens":800,"cache_read_input_tokens":%d,"output_tokens":%d,` +
	`"output_tokens_details":{"thinking_tokens":0},` +
	`"server_tool_use":{"web_search_requests":0,"web_fetch_requests":0},` +
	`"service_tier":"standard","cache_creation":{"ephemeral_1h_input_tokens":0,"ephemeral_5m_input_tokens":800},` +
	`"inference_geo":"","iterations":[],"speed":"standard"}`

// respond writes a line for each block of one response, and each line repeats its usage.
func (s *session) respond(stop string, blocks ...string) {
	if s.random.IntN(3) == 0 {
		thinking := fmt.Sprintf(`{"type":"thinking","thinking":%s,"signature":%q}`, quoted(s.prose(3)), s.token(400))
		blocks = append([]string{thinking}, blocks...)
	}
	id := s.token(24)
	output := 20 + s.random.IntN(900)
	s.Output += int64(output)
	s.context = 20_000 + (s.context+output)%150_000
	used := fmt.Sprintf(usage, 1+s.random.IntN(9), s.context, output)
	for i, block := range blocks {
		s.record(`"message":{"id":"msg_%s","type":"message","role":"assistant","model":"claude-sonnet-5-5",`+
			`"content":[%s],"stop_reason":%q,"usage":%s,"stop_details":null},"apiBlockIndex":%d,"requestId":"req_%s",`+
			`"requestSessionId":%q,"requestedModel":"claude-sonnet-5-5","type":"assistant","effort":"medium"`,
			id, block, stop, used, i, id, s.ID)
	}
}

func textBlock(text string) string { return `{"type":"text","text":` + quoted(text) + "}" }

// quoted returns a value as JSON, in the way that JavaScript writes it.
func quoted(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Plain data always encodes.
	return strings.TrimSuffix(text.String(), "\n")
}

// save writes the transcripts of the session and its subagents, and returns their size in bytes.
func (s *session) save(folder string) (int, error) {
	stem := filepath.Join(folder, "projects", strings.ReplaceAll(s.cwd, "/", "-"), s.ID)
	size := s.file.Len()
	for _, subagent := range s.subagents {
		size += subagent.file.Len()
		path := filepath.Join(stem, "subagents", "agent-"+subagent.agent+".jsonl")
		if err := writeFile(path, subagent.file.Bytes(), subagent.at); err != nil {
			return 0, err
		}
	}
	return size, writeFile(stem+".jsonl", s.file.Bytes(), s.at)
}
