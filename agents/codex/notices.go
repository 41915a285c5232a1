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

// A shell elsewhere could be the model's own program, so it stays in the command.
var systemShell = lazy.Regexp(`^(/usr|/usr/local|/opt/homebrew)?/bin/(ba|z)?sh$`)

// A stream gathers the pieces of what is arriving, so that screens are told a few times a second.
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

// end gives the event that clears the screen of an item, or for "" of any.
func (s *stream) end(item string) []core.Event {
	if s.item == "" || item != "" && item != s.item {
		return nil
	}
	*s = stream{}
	return []core.Event{s.flush()}
}

// notificationEvents gives what a notification means. Tokens and limits come from the transcript, as for any session.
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
			plan[i].Status = cmp.Or(
				map[core.PlanStatus]core.PlanStatus{"inProgress": core.PlanActive}[plan[i].Status],
				plan[i].Status,
			)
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

// subagentEvents follows the other threads of a server that is Skerry's own, so that their requests come here.
func (c *conversation) subagentEvents(ctx context.Context, thread string, m appserver.Message) (events []core.Event) {
	switch item, active := m.Params.Object("item"), m.Params.Object("status").Text("type") == "active"; {
	case thread == "":
	case m.Method == "thread/status/changed" && active:
		about, _ := c.conn.Call(ctx, "thread/read", payload.Fields{"threadId": thread})
		if !about.Object("thread").Flag("ephemeral") && c.setSubagentActive(thread, true) {
			_, _ = c.conn.Call(
				ctx,
				"thread/resume",
				payload.Fields{"threadId": thread, "excludeTurns": true},
			) // it may be followed already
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
	return []core.Event{{Kind: core.Prompted, Text: text}} // from its own screen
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

// callOf gives an item as a call, or the zero Call for one that is none.
func callOf(item payload.Fields) core.Call {
	id := item.ID("id")
	plain := func(name string, input any) core.Call {
		return toolCall(payload.Hook{Fields: payload.Fields{"tool_use_id": id, "tool_name": name, "tool_input": input}})
	}
	switch item.Text("type") {
	case "commandExecution":
		return commandCall(id, unwrapShell(item.Text("command")))
	case "fileChange":
		return fileChangeCall(id, item.Objects("changes"))
	case "mcpToolCall":
		return plain("mcp__"+item.Text("server")+"__"+item.Text("tool"), item["arguments"])
	case "collabAgentToolCall":
		return plain(
			cmp.Or(map[string]string{"spawnAgent": "spawn_agent"}[item.Text("tool")], item.Text("tool")),
			map[string]any{"message": item["prompt"]},
		)
	case "webSearch":
		return core.Call{ID: id, Tool: "web_search", Kind: core.CallSearch, Target: core.Headline(item.Text("query"))}
	case "imageView":
		return core.Call{
			ID:     id,
			Tool:   "view_image",
			Kind:   core.CallRead,
			Target: core.Headline(filepath.Base(item.Text("path"))),
			Files:  []string{item.Text("path")},
		}
	}
	return core.Call{}
}

// unwrapShell gives the line that the system's shell is asked to run, as a hook would have it.
func unwrapShell(command string) string {
	split := func(value string) []string {
		args, _ := words.Fields(command, func(name string) string { return map[bool]string{false: value}[name == "IFS"] })
		return args
	}
	// One that depends on variables is not what it seems.
	if args := split(
		"",
	); slices.Equal(args, split("x")) && len(args) == 3 && systemShell.MatchString(args[0]) &&
		(args[1] == "-lc" || args[1] == "-c") {
		return args[2]
	}
	return command
}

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
