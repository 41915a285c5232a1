package claudecode

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"skerry/agents/payload"
	"skerry/agents/program"
	"skerry/agents/transcript"
	"skerry/core"
)

// A reply's lines stand together, so only the last few ids need remembering.
const maxCounted = 8

var (
	// machineMade starts a user record that nobody typed.
	machineMade  = regexp.MustCompile(`^\s*<(command-|local-command-|task-notification>|bash-|system-reminder>|ide_)`)
	subagentFile = regexp.MustCompile(`^agent-(.+)\.jsonl$`)
)

// Transcripts implements [core.Historian].
func (Agent) Transcripts(host core.Host) []string {
	folder, _ := program.Folder(host, "CLAUDE_CONFIG_DIR", ".claude")
	return transcript.Find(folder, "projects/*/*.jsonl")
}

// Companions implements [core.Historian].
func (Agent) Companions(path string) []string {
	return transcript.Find(strings.TrimSuffix(path, ".jsonl"), "subagents/agent-*.jsonl")
}

// ReadOn implements [core.Historian]. The file's name says whose it is, since a fork copies its parent's records.
func (Agent) ReadOn(path string, from core.Bookmark) (core.Chapter, error) {
	s := &scribe{path: path}
	if match := subagentFile.FindStringSubmatch(filepath.Base(path)); match != nil {
		s.subagent = match[1]
	} else {
		s.Facts.Native = strings.TrimSuffix(filepath.Base(path), ".jsonl")
	}
	return transcript.ReadOn(path, from, s)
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
	responses []core.Response
}

// counted is what one reply has added to the totals. Each of its blocks has a line that repeats it.
type counted struct {
	ID            string
	Input, Output int64
}

func (s *scribe) Close(chapter *core.Chapter) {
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

func (s *scribe) Note(record payload.Fields, at time.Time, chapter *core.Chapter) {
	s.Facts.Native = cmp.Or(s.Facts.Native, record.ID("sessionId"))
	s.Facts.Cwd, s.Facts.Branch = cmp.Or(s.Facts.Cwd, record.Text("cwd")), cmp.Or(record.Text("gitBranch"), s.Facts.Branch)
	subagent := s.subagent
	if subagent == "" && record.Flag("isSidechain") { // as older versions wrote them
		subagent = cmp.Or(record.ID("agentId"), "sidechain")
	}
	var events []core.Event
	switch record.Text("type") {
	case "user":
		events = s.user(record)
	case "assistant":
		events = s.assistant(record, at, subagent == "")
	case "attachment":
		events = attached(record.Object("attachment"))
	case "system":
		events = s.system(record)
	case "custom-title":
		s.Facts.Title, s.Named = core.Headline(record.Text("customTitle")), true
	case "ai-title":
		if !s.Named {
			s.Facts.Title = core.Headline(record.Text("aiTitle"))
		}
	case "cost-state":
		s.Usage.Cost = record.Number("totalCostUSD")
		s.Fork.lookUpCost(s.path)
		s.Fork.checkCost(record)
	}
	for _, e := range events {
		if e.Subagent, e.Cwd = subagent, record.Text("cwd"); subagent == "" || e.Call.ID != "" {
			chapter.Events = append(chapter.Events, e)
		}
	}
}

func (s *scribe) user(record payload.Fields) (events []core.Event) {
	message := record.Object("message")
	texts := []string{message.Text("content")}
	for _, block := range message.Objects("content") {
		if block.Text("type") == "tool_result" {
			events = append(events, s.result(block, record.Object("toolUseResult")))
		} else if text := block.Text("text"); !strings.HasPrefix(text, "<ide_") {
			texts = append(texts, text)
		}
	}
	text := strings.TrimSpace(strings.Join(texts, "\n"))
	switch {
	case text == "" || record.Flag("isCompactSummary"):
		return events
	case strings.HasPrefix(text, interruptMarker):
		return append(events, core.Event{Kind: core.Interrupted})
	case record.Flag("isMeta") || machineMade.MatchString(text):
		return append(events, core.Event{Kind: core.Received, Text: text})
	}
	return append(events, core.Event{Kind: core.Prompted, Text: text})
}

func (s *scribe) result(block, details payload.Fields) core.Event {
	call, _ := s.Calls.Take(block.ID("tool_use_id"))
	e := core.Event{Kind: core.ToolFinished, Call: call, Text: payload.Output(block["content"]), Unsure: runsOn(details)}
	if block.Flag("is_error") {
		e.Kind, e.Unsure = core.ToolFailed, !strings.HasPrefix(e.Text, "Exit code") // or it may never have run
	} else if call.Kind == core.CallEdit && details.Text("filePath") != "" {
		input := payload.Fields{"old_string": details["oldString"], "new_string": details["newString"], "content": details["content"]}
		e.Text, e.Call.Files = "", nil
		e.Call.Changes = []core.FileChange{{Kind: core.FileEdited, Path: details.Text("filePath"), Diff: made(details, input)}}
	}
	return e
}

func (s *scribe) assistant(record payload.Fields, at time.Time, own bool) (events []core.Event) {
	message := record.Object("message")
	if record.Flag("isApiErrorMessage") {
		s.Ended = true
		return []core.Event{{Kind: core.TurnFailed, Text: payload.Output(message["content"])}}
	}
	if message.Text("model") == "<synthetic>" {
		return nil
	}
	fresh := s.count(record, at, own)
	if own {
		s.Ended = s.Ended && !fresh
		s.Facts.Model = cmp.Or(message.Text("model"), s.Facts.Model)
	}
	if text := message.Text("content"); text != "" {
		events = append(events, core.Event{Kind: core.Replied, Text: text})
	}
	for _, block := range message.Objects("content") {
		switch text := block.Text("text"); {
		case block.Text("type") == "tool_use":
			call := toolCall(payload.Hook{Fields: payload.Fields{"tool_use_id": block["id"], "tool_name": block["name"], "tool_input": block["input"]}})
			s.Calls.Add(call)
			events = append(events, core.Event{Kind: core.ToolStarted, Call: call})
		case strings.TrimSpace(text) != "":
			events = append(events, core.Event{Kind: core.Replied, Text: text})
		}
	}
	if own && len(events) > 0 && message.Text("stop_reason") == "end_turn" {
		events = append(events, s.end()...)
	}
	return events
}

// count reports whether the message is a new one.
func (s *scribe) count(record payload.Fields, madeAt time.Time, own bool) bool {
	message := record.Object("message")
	usage := message.Object("usage")
	now := counted{
		ID: message.ID("id"), Output: usage.Int("output_tokens"),
		Input: usage.Int("input_tokens") + usage.Int("cache_creation_input_tokens") + usage.Int("cache_read_input_tokens"),
	}
	var before counted
	at := slices.IndexFunc(s.Counted, func(c counted) bool { return c.ID == now.ID && now.ID != "" })
	if at >= 0 {
		before, s.Counted[at] = s.Counted[at], now
	} else {
		s.Counted = append(s.Counted[max(len(s.Counted)-maxCounted+1, 0):], now)
	}
	// A subagent's file keeps the id of the session that started it.
	if s.subagent != "" || !s.Fork.copied(record, madeAt, s.Facts.Native) {
		s.add(core.Response{ID: now.ID, At: madeAt, Input: now.Input - before.Input, Output: now.Output - before.Output})
	}
	if own && now.Input > 0 {
		s.Usage.Context = now.Input
	}
	return at < 0
}

func (s *scribe) add(response core.Response) {
	s.Usage.Input += response.Input
	s.Usage.Output += response.Output
	if response.ID != "" && (response.Input != 0 || response.Output != 0) {
		// Some gateways give every response the same id, and a copy keeps its time too.
		response.ID += response.At.Format(time.RFC3339Nano)
		s.responses = append(s.responses, response)
	}
}

func (s *scribe) end() []core.Event {
	if s.Ended {
		return nil
	}
	s.Ended = true
	return []core.Event{{Kind: core.TurnDone}}
}

func (s *scribe) system(record payload.Fields) []core.Event {
	switch record.Text("subtype") {
	case "turn_duration":
		return s.end()
	case "compact_boundary":
		s.Usage.Context = cmp.Or(record.Object("compactMetadata").Int("postTokens"), s.Usage.Context)
		return []core.Event{{Kind: core.Compacted}}
	}
	return nil
}

func attached(attachment payload.Fields) []core.Event {
	switch attachment.Text("type") {
	case "hook_additional_context":
		return []core.Event{{Kind: core.Received, Text: payload.Output(attachment["content"])}}
	case "queued_command":
		e := core.Event{Kind: core.Prompted, Text: payload.Output(attachment["prompt"])}
		if e.Text == "" || machineMade.MatchString(e.Text) {
			e.Kind = core.Received
		}
		return []core.Event{e}
	}
	return nil
}
