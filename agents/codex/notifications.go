package codex

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	words "mvdan.cc/sh/v3/shell"

	"skerry/agents/codex/appserver"
	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/platform/lazy"
)

const (
	streamEvery = 80 * time.Millisecond
	maxReply    = 16 << 10
	maxOutput   = 2 << 10
)

// systemShell matches the shells that unwrapShell removes from a command. A shell in any other place could be the
// model's own program, so it stays in the command.
var systemShell = lazy.Regexp(`^(/usr|/usr/local|/opt/homebrew)?/bin/(ba|z)?sh$`)

// A stream gathers the pieces of a reply or an output as they arrive, so that screens are updated only a few times a
// second.
type stream struct {
	core.Streaming
	item string
	due  <-chan time.Time
}

func (s *stream) add(item, piece string, isOutput bool) {
	limit := maxReply
	if item != s.item {
		s.item = item
		s.Streaming = core.Streaming{}
	}
	if isOutput {
		s.Call = item
		limit = maxOutput
	}
	s.Text += piece
	if len(s.Text) > limit {
		s.Text = strings.ToValidUTF8(s.Text[len(s.Text)-limit:], "")
	}
	if s.due == nil {
		s.due = time.After(streamEvery)
	}
}

func (s *stream) flush() core.Event {
	s.due = nil
	return core.Event{Kind: core.Streamed, Streaming: s.Streaming}
}

// end returns the event that clears an item from the screens. An empty item means whichever is streaming.
func (s *stream) end(item string) []core.Event {
	if s.item == "" || item != "" && item != s.item {
		return nil
	}
	*s = stream{}
	return []core.Event{s.flush()}
}

// notificationEvents returns the events that a notification means. Tokens and limits come from the transcript, as for
// any session.
func (c *conversation) notificationEvents(ctx context.Context, m appserver.Message) []core.Event {
	thread := m.Params.Text("threadId")
	item := m.Params.Object("item")
	if thread != c.thread {
		return c.subagentEvents(ctx, thread, m)
	}
	switch m.Method {
	case "turn/started":
		c.mu.Lock()
		defer c.mu.Unlock()
		c.turn = m.Params.Object("turn").Text("id")
		c.reply = ""
		c.plan = ""
		c.dropPlan()
		return []core.Event{{Kind: core.Prompted}}
	case "turn/completed":
		c.mu.Lock()
		c.turn = ""
		c.mu.Unlock()
		return append(c.stream.end(""), c.turnEnded(m.Params.Object("turn")))
	case "turn/plan/updated":
		plan := payload.Plan(m.Params.Objects("plan"), "step")
		for i := range plan {
			if plan[i].Status == "inProgress" {
				plan[i].Status = core.PlanActive
			}
		}
		return []core.Event{{Kind: core.PlanSet, Plan: plan}}
	case "item/agentMessage/delta", "item/plan/delta", "item/commandExecution/outputDelta":
		if !c.attached {
			c.stream.add(m.Params.Text("itemId"), m.Params.Text("delta"), strings.HasSuffix(m.Method, "outputDelta"))
		}
	case "item/started":
		return c.itemStarted(item)
	case "item/completed":
		return append(c.itemCompleted(item), c.stream.end(item.Text("id"))...)
	}
	return nil
}

// subagentEvents returns the events for a notification about another thread of a server that Skerry has started. It
// subscribes to each active thread, so that the thread's requests come to Skerry.
func (c *conversation) subagentEvents(ctx context.Context, thread string, m appserver.Message) (events []core.Event) {
	item := m.Params.Object("item")
	active := m.Params.Object("status").Text("type") == "active"
	switch {
	case thread == "":
	case m.Method == "thread/status/changed" && active:
		about, _ := c.conn.Call(ctx, "thread/read", payload.Fields{"threadId": thread})
		if !about.Object("thread").Flag("ephemeral") && c.setSubagentActive(thread, true) {
			// The error is ignored, because Skerry may be subscribed already.
			_, _ = c.conn.Call(ctx, "thread/resume", payload.Fields{"threadId": thread, "excludeTurns": true})
			events = []core.Event{{Kind: core.SubagentStarted}}
		}
	case m.Method == "thread/status/changed" && c.setSubagentActive(thread, false):
		events = []core.Event{{Kind: core.SubagentStopped}}
	case m.Method == "item/started" && callOf(item).Tool != "":
		events = c.itemStarted(item)
	case m.Method == "item/completed" && callOf(item).Tool != "":
		events = c.itemCompleted(item)
	}
	for i := range events {
		events[i].Subagent = thread
	}
	return events
}

func (c *conversation) turnEnded(turn payload.Fields) core.Event {
	switch turn.Text("status") {
	case "interrupted":
		return core.Event{Kind: core.Interrupted}
	case "failed":
		return recordEvent(payload.Fields{"type": "task_complete", "error": turn["error"]})
	}
	for _, item := range turn.Objects("items") {
		if item.Text("type") == "agentMessage" {
			c.reply = item.Text("text")
		}
	}
	return core.Event{Kind: core.TurnDone, Text: c.reply}
}

func (c *conversation) itemStarted(item payload.Fields) []core.Event {
	if call := callOf(item); call.Tool != "" {
		if call.Kind != core.CallRun {
			c.startedCalls[call.ID] = call
		}
		return []core.Event{{Kind: core.ToolStarted, Call: call, Cwd: item.Text("cwd")}}
	}
	if item.Text("type") == "contextCompaction" {
		return []core.Event{{Kind: core.Compacting}}
	}
	if item.Text("type") != "userMessage" {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	text := payload.Output(item["content"])
	if at := slices.Index(c.unechoed, text); at >= 0 {
		c.unechoed = c.unechoed[at+1:]
		return nil
	}
	return []core.Event{{Kind: core.Prompted, Text: text}} // the user typed this in Codex's own screen
}

func (c *conversation) itemCompleted(item payload.Fields) []core.Event {
	switch item.Text("type") {
	case "plan":
		c.plan = item.Text("text")
		fallthrough
	case "agentMessage":
		c.reply = item.Text("text")
		return []core.Event{{Kind: core.Replied, Text: c.reply}}
	case "contextCompaction":
		return []core.Event{{Kind: core.Compacted}}
	}
	call := callOf(item)
	status := item.Text("status")
	delete(c.startedCalls, call.ID)
	if call.Tool == "" {
		return nil
	}
	if status == "declined" {
		return []core.Event{{Kind: core.ToolClosed, Call: call}}
	}
	output := cmp.Or(item.Text("aggregatedOutput"), payload.Output(item["result"]), item.Object("error").Text("message"))
	e := toolEnded(call, output, status == "failed" || item.Int("exitCode") != 0)
	e.Cwd = item.Text("cwd")
	return []core.Event{e}
}

// callOf returns an item as a call, or the zero Call if the item is not a call.
func callOf(item payload.Fields) core.Call {
	id := item.ID("id")
	switch item.Text("type") {
	case "commandExecution":
		return commandCall(id, unwrapShell(item.Text("command")))
	case "fileChange":
		return fileChangeCall(id, item.Objects("changes"))
	case "mcpToolCall":
		return namedCall(id, "mcp__"+item.Text("server")+"__"+item.Text("tool"), item["arguments"])
	case "collabAgentToolCall":
		tool := item.Text("tool")
		if tool == "spawnAgent" {
			tool = "spawn_agent"
		}
		return namedCall(id, tool, map[string]any{"message": item["prompt"]})
	case "webSearch":
		return core.Call{ID: id, Tool: "web_search", Kind: core.CallSearch, Target: core.FirstLine(item.Text("query"))}
	case "imageView":
		return core.Call{
			ID:     id,
			Tool:   "view_image",
			Kind:   core.CallRead,
			Target: core.FirstLine(filepath.Base(item.Text("path"))),
			Files:  []string{item.Text("path")},
		}
	}
	return core.Call{}
}

// unwrapShell returns the line that a command asks the system's shell to run, which is what a hook would report. Any
// other command is returned as it is.
func unwrapShell(command string) string {
	args := splitCommand(command, "")
	if !slices.Equal(args, splitCommand(command, "x")) {
		return command // the arguments depend on variables, so the line that runs is not known
	}
	if len(args) == 3 && systemShell.MatchString(args[0]) && (args[1] == "-lc" || args[1] == "-c") {
		return args[2]
	}
	return command
}

// splitCommand splits a command into its arguments, as if every variable but IFS had the given value.
func splitCommand(command, value string) []string {
	args, _ := words.Fields(command, func(name string) string {
		if name == "IFS" {
			return ""
		}
		return value
	})
	return args
}

// fileChangeCall reads a fileChange item of the server, by putting it into the shape that changeCall reads.
func fileChangeCall(id string, changes []payload.Fields) core.Call {
	byPath := map[string]any{}
	for _, change := range changes {
		kind := change.Object("kind")
		byPath[change.Text("path")] = map[string]any{
			"type":         kind["type"],
			"move_path":    kind["move_path"],
			"unified_diff": change["diff"],
			"content":      change["diff"],
		}
	}
	call := changeCall(payload.Fields{"id": id, "changes": byPath})
	call.Fingerprint = core.Digest(call.Tool, payload.Fields(byPath).Listing())
	return call
}
