package claudecode

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/program"
	"skerry/agents/internal/transcript"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/lazy"
)

// A reply's lines stand together, so only the last few ids need remembering.
const maxCounted = 8

var (
	// machineMade starts a user record that nobody typed.
	machineMade  = lazy.Regexp(`^\s*<(command-|local-command-|task-notification>|bash-|system-reminder>|ide_)`)
	subagentFile = lazy.Regexp(`^agent-(.+)\.jsonl$`)
)

// Transcripts implements [adapter.TranscriptReader].
func (Agent) Transcripts(host adapter.Host) []string {
	folder, _ := program.Folder(host, "CLAUDE_CONFIG_DIR", ".claude")
	return transcript.Find(folder, "projects/*/*.jsonl")
}

// Companions implements [adapter.TranscriptReader].
func (Agent) Companions(path string) []string {
	return transcript.Find(strings.TrimSuffix(path, ".jsonl"), "subagents/agent-*.jsonl")
}

// ReadOn implements [adapter.TranscriptReader].
func (Agent) ReadOn(path string, from adapter.Bookmark) (adapter.TranscriptPart, error) {
	return transcript.ReadOn(path, from, newScribe(path))
}

// Skim implements [adapter.TranscriptReader].
func (Agent) Skim(path string) (adapter.TranscriptPart, error) {
	s := newScribe(path)
	s.skimming = true
	return transcript.Skim(path, s)
}

// newScribe takes from the file's name whose it is, since a fork copies its parent's records.
func newScribe(path string) *scribe {
	s := &scribe{path: path}
	if match := subagentFile.FindStringSubmatch(filepath.Base(path)); match != nil {
		s.subagent = match[1]
	} else {
		s.Facts.Native = strings.TrimSuffix(filepath.Base(path), ".jsonl")
	}
	return s
}

type scribe struct {
	Facts   core.Facts
	Usage   core.Usage
	Named   bool // by the user
	Ended   bool // the end of this turn has been told
	Counted []counted
	Calls   transcript.Calls
	Fork    fork `json:",omitzero"`

	path      string
	subagent  string
	responses []adapter.Response
	// skimming leaves out what tools were given and gave back, which is most of a file.
	skimming bool
	// events are those of the present record.
	events []core.Event
}

// counted is what one reply has added to the totals. Each of its blocks has a line that repeats it.
type counted struct {
	ID            string
	Input, Output int64
}

func (s *scribe) Close(chapter *adapter.TranscriptPart) {
	chapter.Responses = s.responses
	if s.subagent != "" {
		chapter.Facts = core.Facts{Native: s.Facts.Native}
		chapter.Usage = core.Usage{Input: s.Usage.Input, Output: s.Usage.Output}
		return
	}
	if !chapter.More {
		s.Fork.lookUpCost(s.path)
	}
	chapter.Facts = s.Facts
	chapter.Usage = s.Usage.With(core.Usage{Inherited: s.Fork.Cost})
}

func (s *scribe) Note(record transcript.Record, at time.Time, chapter *adapter.TranscriptPart) {
	if s.Facts.Native == "" {
		s.Facts.Native = record.ID("sessionId")
	}
	cwd := record.Text("cwd")
	s.Facts.Cwd = cmp.Or(s.Facts.Cwd, cwd)
	s.Facts.Branch = cmp.Or(record.Text("gitBranch"), s.Facts.Branch)
	subagent := s.subagent
	if subagent == "" && record.Flag("isSidechain") { // as older versions wrote them
		subagent = cmp.Or(record.ID("agentId"), "sidechain")
	}
	s.events = s.events[:0]
	switch record.Text("type") {
	case "user":
		s.user(record)
	case "assistant":
		s.assistant(record, at, subagent == "")
	case "attachment":
		s.attached(record.Field("attachment"))
	case "system":
		s.system(record)
	case "custom-title":
		s.Facts.Title = core.Headline(record.Text("customTitle"))
		s.Named = true
	case "ai-title":
		if !s.Named {
			s.Facts.Title = core.Headline(record.Text("aiTitle"))
		}
	case "cost-state":
		state := record.Fields()
		s.Usage.Cost = state.Number("totalCostUSD")
		s.Fork.lookUpCost(s.path)
		s.Fork.checkCost(state)
	}
	for i := range s.events {
		e := &s.events[i]
		e.Subagent = subagent
		e.Cwd = cwd
		if subagent == "" || e.Call.ID != "" {
			chapter.Events = append(chapter.Events, *e)
		}
	}
}

func (s *scribe) tell(e core.Event) { s.events = append(s.events, e) }

func (s *scribe) user(record transcript.Record) {
	message := record.Field("message")
	texts := []string{message.Text("content")}
	for _, block := range message.Items("content") {
		if block.Is("type", "tool_result") {
			s.tell(s.result(block, record.Field("toolUseResult")))
		} else if text := block.Text("text"); !strings.HasPrefix(text, "<ide_") {
			texts = append(texts, text)
		}
	}
	text := strings.TrimSpace(strings.Join(texts, "\n"))
	switch {
	case text == "" || record.Flag("isCompactSummary"):
	case strings.HasPrefix(text, interruptMarker):
		s.tell(core.Event{Kind: core.Interrupted})
	case record.Flag("isMeta") || machineMade.MatchString(text):
		s.tell(core.Event{Kind: core.Received, Text: text})
	default:
		s.tell(core.Event{Kind: core.Prompted, Text: text})
	}
}

func (s *scribe) result(block, details transcript.Record) core.Event {
	call, _ := s.Calls.Take(block.ID("tool_use_id"))
	e := core.Event{Kind: core.ToolFinished, Call: call}
	if s.skimming {
		return e
	}
	e.Text = payload.Output(block.Field("content").Decode())
	e.Unsure = runsOn(details.Pick("backgroundTaskId", "interrupted"))
	if block.Flag("is_error") {
		e.Kind = core.ToolFailed
		e.Unsure = !strings.HasPrefix(e.Text, "Exit code") // or it may never have run
	} else if call.Kind == core.CallEdit && details.Text("filePath") != "" {
		input := payload.Fields{
			"old_string": details.Text("oldString"),
			"new_string": details.Text("newString"),
			"content":    details.Text("content"),
		}
		diff := made(details.Pick("structuredPatch"), input)
		e.Text = ""
		e.Call.Files = nil
		e.Call.Changes = []core.FileChange{{Kind: core.FileEdited, Path: details.Text("filePath"), Diff: diff}}
	}
	return e
}

func (s *scribe) assistant(record transcript.Record, at time.Time, own bool) {
	message := record.Field("message")
	if record.Flag("isApiErrorMessage") {
		s.Ended = true
		s.tell(core.Event{Kind: core.TurnFailed, Text: payload.Output(message.Field("content").Decode())})
		return
	}
	if message.Is("model", "<synthetic>") {
		return
	}
	fresh := s.count(record, at, own)
	if own {
		s.Ended = s.Ended && !fresh
		s.Facts.Model = cmp.Or(message.Text("model"), s.Facts.Model)
	}
	if text := message.Text("content"); text != "" {
		s.tell(core.Event{Kind: core.Replied, Text: text})
	}
	for _, block := range message.Items("content") {
		switch text := block.Text("text"); {
		case block.Is("type", "tool_use"):
			s.tell(core.Event{Kind: core.ToolStarted, Call: s.call(block)})
		case strings.TrimSpace(text) != "":
			s.tell(core.Event{Kind: core.Replied, Text: text})
		}
	}
	if own && len(s.events) > 0 && message.Is("stop_reason", "end_turn") {
		s.end()
	}
}

func (s *scribe) call(block transcript.Record) core.Call {
	if s.skimming {
		return core.Call{ID: block.ID("id")}
	}
	call := toolCall(payload.Hook{Fields: payload.Fields{
		"tool_use_id": block.ID("id"),
		"tool_name":   block.Text("name"),
		"tool_input":  block.Field("input").Decode(),
	}})
	s.Calls.Add(call)
	return call
}

// count reports whether the message is a new one.
func (s *scribe) count(record transcript.Record, madeAt time.Time, own bool) bool {
	message := record.Field("message")
	usage := message.Field("usage")
	now := counted{
		ID: message.ID("id"), Output: usage.Int("output_tokens"),
		Input: usage.Int("input_tokens") + usage.Int("cache_creation_input_tokens") + usage.Int("cache_read_input_tokens"),
	}
	var before counted
	at := slices.IndexFunc(s.Counted, func(c counted) bool { return c.ID == now.ID && now.ID != "" })
	if at >= 0 {
		before = s.Counted[at]
		s.Counted[at] = now
	} else {
		s.Counted = append(s.Counted[max(len(s.Counted)-maxCounted+1, 0):], now)
	}
	// A subagent's file keeps the id of the session that started it.
	if s.subagent != "" || !s.Fork.copied(record, madeAt, s.Facts.Native) {
		s.add(adapter.Response{ID: now.ID, At: madeAt, Input: now.Input - before.Input, Output: now.Output - before.Output})
	}
	if own && now.Input > 0 {
		s.Usage.Context = now.Input
	}
	return at < 0
}

func (s *scribe) add(response adapter.Response) {
	s.Usage.Input += response.Input
	s.Usage.Output += response.Output
	if response.ID != "" && (response.Input != 0 || response.Output != 0) {
		// Some gateways give every response the same id, and a copy keeps its time too.
		response.ID += response.At.Format(time.RFC3339Nano)
		s.responses = append(s.responses, response)
	}
}

func (s *scribe) end() {
	if !s.Ended {
		s.Ended = true
		s.tell(core.Event{Kind: core.TurnDone})
	}
}

func (s *scribe) system(record transcript.Record) {
	switch record.Text("subtype") {
	case "turn_duration":
		s.end()
	case "compact_boundary":
		s.Usage.Context = cmp.Or(record.Field("compactMetadata").Int("postTokens"), s.Usage.Context)
		s.tell(core.Event{Kind: core.Compacted})
	}
}

func (s *scribe) attached(attachment transcript.Record) {
	switch attachment.Text("type") {
	case "hook_additional_context":
		s.tell(core.Event{Kind: core.Received, Text: payload.Output(attachment.Field("content").Decode())})
	case "queued_command":
		e := core.Event{Kind: core.Prompted, Text: payload.Output(attachment.Field("prompt").Decode())}
		if e.Text == "" || machineMade.MatchString(e.Text) {
			e.Kind = core.Received
		}
		s.tell(e)
	}
}
