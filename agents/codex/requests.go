package codex

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"skerry/agents/codex/appserver"
	"skerry/agents/internal/payload"
	"skerry/agents/internal/tools"
	"skerry/agents/internal/transcript"
	"skerry/core"
	"skerry/translations"
)

// A request is one of the server's, with the way to word its answer.
type request struct {
	core.Event
	answer func(core.Decision) payload.Fields
}

func (c *conversation) ask(ctx context.Context, m appserver.Message) {
	r, known := c.requestIn(m)
	switch {
	case c.openRequests[keyOf(m.ID)] != nil:
		return
	case !known && c.attached:
		c.sink.Tell(core.Event{Kind: core.AskedInTerminal})
		return
	case !known:
		_ = c.conn.Refuse(m.ID) // or the turn would wait for ever
		c.sink.Tell(core.Event{Kind: core.Warned, Warning: core.NewMessage("codex.unknownRequest", "Method", m.Method)})
		return
	}
	r.Kind = core.Asked
	r.Wait = core.WaitAlone
	if c.attached {
		r.Wait = core.WaitBeside
	}
	if thread := m.Params.Text("threadId"); thread != c.thread {
		r.Subagent = thread
	}
	decided := c.sink.Ask(r.Event)
	waiting, resolved := context.WithCancel(ctx)
	c.openRequests[keyOf(m.ID)] = resolved
	go func() {
		d := decided(waiting)
		if d.Verdict == core.Neutral {
			return
		}
		// A refusal has no room for a reason, so that goes ahead of it, for the model to read next.
		if d.Verdict == core.Denied && d.Reason != "" {
			input := []payload.Fields{{"type": "text", "text": translations.T("codex.denied") + " " + d.Reason}}
			c.mu.Lock()
			c.unechoed = append(c.unechoed, input[0].Text("text"))
			c.mu.Unlock()
			_, _ = c.conn.Call(
				ctx,
				"turn/steer",
				payload.Fields{"threadId": m.Params["threadId"], "expectedTurnId": m.Params["turnId"], "input": input},
			)
		}
		_ = c.conn.Answer(m.ID, r.answer(d)) // a new connection is asked again
	}()
}

func (c *conversation) closeRequest(id any) {
	if resolved := c.openRequests[keyOf(id)]; resolved != nil {
		resolved()
		delete(c.openRequests, keyOf(id))
	}
}

func ifAllowed(d core.Decision, yes, no payload.Fields) payload.Fields {
	if d.Verdict == core.Allowed {
		return yes
	}
	return no
}

func approval(d core.Decision) payload.Fields {
	return ifAllowed(d, payload.Fields{"decision": "accept"}, payload.Fields{"decision": "decline"})
}

// requestIn knows a request only if all of it can be shown.
func (c *conversation) requestIn(m appserver.Message) (r request, known bool) {
	p := m.Params
	r.Cwd = p.Text("cwd")
	r.answer = approval
	switch m.Method {
	case "item/commandExecution/requestApproval":
		r.Call = commandCall(p.ID("itemId"), unwrapShell(p.Text("command")))
		r.Call.Reason = p.Text("reason")
		addExtraParams(&r.Call, p, "networkApprovalContext", "additionalPermissions")
		r.Call.AsksMore = r.Call.AsksMore || p.Text("kind") != "" && p.Text("kind") != "command"
		return r, r.Call.Command != "" || r.Call.AsksMore
	case "item/fileChange/requestApproval":
		r.Call = c.patchOf(p.ID("itemId"))
		r.Call.Reason = p.Text("reason")
		addExtraParams(&r.Call, p, "grantRoot")
		return r, r.Call.Tool != ""
	case "item/permissions/requestApproval":
		r.Call, _ = payload.ToolCall(
			payload.Fields{"tool_use_id": p["itemId"], "tool_name": "request_permissions", "tool_input": p["permissions"]},
		)
		r.Call.Reason = p.Text("reason")
		r.Call.AsksMore = true
		r.answer = func(d core.Decision) payload.Fields {
			return payload.Fields{"scope": "turn", "permissions": ifAllowed(d, p.Object("permissions"), payload.Fields{})}
		}
		return r, true
	case "mcpServer/elicitation/request":
		r.Call = c.mcpCallAt(p.Text("serverName"))
		r.answer = func(d core.Decision) payload.Fields {
			return ifAllowed(
				d,
				payload.Fields{"action": "accept", "content": payload.Fields{}},
				payload.Fields{"action": "decline"},
			)
		}
		return r, p.Object("_meta").Text("codex_approval_kind") == "mcp_tool_call" && r.Call.Tool != ""
	case "item/tool/requestUserInput":
		return questionsIn(p)
	}
	return r, false
}

func addExtraParams(call *core.Call, params payload.Fields, names ...string) {
	more := payload.Fields{}
	for _, name := range names {
		if params[name] != nil {
			more[name] = params[name]
		}
	}
	if len(more) > 0 {
		call.Input = strings.TrimSpace(call.Input + "\n" + more.Listing())
		call.AsksMore = true
	}
}

// patchOf falls back on the transcript, for a change that began before this connection did.
func (c *conversation) patchOf(item string) core.Call {
	call, seen := c.startedCalls[item]
	for _, record := range (&transcript.Tail{Path: c.transcript}).Next(strconv.Quote(item)) {
		if body := record.Object("payload"); !seen && body.ID("call_id") == item && body.Text("name") == "apply_patch" {
			call = functionCall(item, body)
		}
	}
	call.Changes = slices.Clone(call.Changes)
	for i := range call.Changes {
		tools.ResolvePaths(payload.Hook{Base: core.Event{Cwd: c.cwd}}, &call.Changes[i])
	}
	return call
}

// mcpCallAt gives the one MCP call that is under way at a server. Its request does not name it.
func (c *conversation) mcpCallAt(server string) (found core.Call) {
	for _, call := range c.startedCalls {
		if strings.HasPrefix(call.Tool, "mcp__"+server+"__") {
			if found.Tool != "" {
				return core.Call{}
			}
			found = call
		}
	}
	return found
}

func questionsIn(p payload.Fields) (r request, known bool) {
	asked := p.Objects("questions")
	for _, q := range asked {
		question := core.Question{Text: q.Text("question"), FreeText: q.Flag("isOther") || len(q.Objects("options")) == 0}
		for _, option := range q.Objects("options") {
			question.Options = append(
				question.Options,
				core.Option{Label: option.Text("label"), Description: option.Text("description")},
			)
		}
		r.Questions = append(r.Questions, question)
		if q.Flag("isSecret") {
			return r, false // an answer is logged
		}
	}
	r.Text, r.Call = payload.FirstQuestion(
		p,
	), core.Call{
		ID:     p.ID("itemId"),
		Tool:   "request_user_input",
		Kind:   core.CallOther,
		Target: "request_user_input",
	}
	r.answer = func(d core.Decision) payload.Fields {
		answers := payload.Fields{}
		for i, answer := range d.Answers {
			answers[asked[i].Text("id")] = payload.Fields{"answers": []string{answer}}
		}
		return payload.Fields{"answers": answers}
	}
	return r, len(asked) > 0
}

// keyOf takes any JSON as an id, also what could not be a map's key.
func keyOf(id any) string { return fmt.Sprintf("%#v", id) }
