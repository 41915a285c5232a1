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

// A request is a request from the server, with the function that words its answer.
type request struct {
	core.Event
	answer func(core.Decision) payload.Fields
}

// ask opens a request in Skerry, and answers the server in the background once the user has decided.
func (c *conversation) ask(ctx context.Context, m appserver.Message) {
	r, known := c.requestIn(m)
	switch {
	case c.openRequests[keyOf(m.ID)] != nil: // the server has repeated the request
		return
	case !known && c.attached:
		c.sink.Tell(core.Event{Kind: core.AskedInTerminal})
		return
	case !known:
		_ = c.conn.Refuse(m.ID) // without an answer, the turn would wait for ever
		c.sink.Tell(core.Event{Kind: core.Warned, Warning: core.NewMessage("codex.unknownRequest", "Method", m.Method)})
		return
	}
	r.Kind = core.Asked
	r.Wait = core.WaitNoDialog
	if c.attached {
		r.Wait = core.WaitDialogShown
	}
	if thread := m.Params.Text("threadId"); thread != c.thread {
		r.Subagent = thread
	}
	decided := c.sink.Ask(r.Event)
	waiting, cancel := context.WithCancel(ctx)
	c.openRequests[keyOf(m.ID)] = cancel
	go func() {
		d := decided(waiting)
		if d.Verdict == core.Neutral {
			return
		}
		// A refusal has no field for a reason, so the reason is sent first, as a message that the model reads next.
		if d.Verdict == core.Denied && d.Reason != "" {
			text := translations.T("codex.denied") + " " + d.Reason
			c.mu.Lock()
			c.unechoed = append(c.unechoed, text)
			c.mu.Unlock()
			_ = c.steer(ctx, m.Params["threadId"], m.Params["turnId"], textInput(text))
		}
		_ = c.conn.Answer(m.ID, r.answer(d)) // if this fails, the server asks the next connection again
	}()
}

// closeRequest withdraws a request that the server no longer waits for.
func (c *conversation) closeRequest(id any) {
	if cancel := c.openRequests[keyOf(id)]; cancel != nil {
		cancel()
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

// requestIn reads a request from the server. A request counts as known only if Skerry can show all of it.
func (c *conversation) requestIn(m appserver.Message) (r request, known bool) {
	p := m.Params
	r.Cwd = p.Text("cwd")
	r.answer = approval
	switch m.Method {
	case "item/commandExecution/requestApproval":
		r.Call = commandCall(p.ID("itemId"), unwrapShell(p.Text("command")))
		r.Call.Reason = p.Text("reason")
		addExtraParams(&r.Call, p, "networkApprovalContext", "additionalPermissions")
		if kind := p.Text("kind"); kind != "" && kind != "command" {
			r.Call.AsksMore = true
		}
		return r, r.Call.Command != "" || r.Call.AsksMore
	case "item/fileChange/requestApproval":
		r.Call = c.patchOf(p.ID("itemId"))
		r.Call.Reason = p.Text("reason")
		addExtraParams(&r.Call, p, "grantRoot")
		return r, r.Call.Tool != ""
	case "item/permissions/requestApproval":
		r.Call, _ = payload.ToolCall(payload.Fields{
			"tool_use_id": p["itemId"],
			"tool_name":   "request_permissions",
			"tool_input":  p["permissions"],
		})
		r.Call.Reason = p.Text("reason")
		r.Call.AsksMore = true
		r.answer = func(d core.Decision) payload.Fields {
			return payload.Fields{"scope": "turn", "permissions": ifAllowed(d, p.Object("permissions"), payload.Fields{})}
		}
		return r, true
	case "mcpServer/elicitation/request":
		r.Call = c.mcpCallAt(p.Text("serverName"))
		r.answer = func(d core.Decision) payload.Fields {
			accept := payload.Fields{"action": "accept", "content": payload.Fields{}}
			return ifAllowed(d, accept, payload.Fields{"action": "decline"})
		}
		return r, p.Object("_meta").Text("codex_approval_kind") == "mcp_tool_call" && r.Call.Tool != ""
	case "item/tool/requestUserInput":
		return questionsIn(p)
	}
	return r, false
}

// addExtraParams shows those of the named parameters that are set, and marks the call as asking for more.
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

// patchOf returns the call of a file change. A change that began before this connection is read from the transcript.
func (c *conversation) patchOf(item string) core.Call {
	call, seen := c.startedCalls[item]
	if !seen {
		records := transcript.Tail{Path: c.transcript}
		for _, record := range records.Next(strconv.Quote(item)) {
			body := record.Object("payload")
			if body.ID("call_id") == item && body.Text("name") == "apply_patch" {
				call = functionCall(item, body)
			}
		}
	}
	call.Changes = slices.Clone(call.Changes)
	for i := range call.Changes {
		tools.ResolvePaths(payload.Hook{Base: core.Event{Cwd: c.cwd}}, &call.Changes[i])
	}
	return call
}

// mcpCallAt returns the call that is under way at an MCP server, if there is exactly one. The request for approval does
// not name its call.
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
		options := tools.OptionsIn(q)
		r.Questions = append(r.Questions, core.Question{
			Text:     q.Text("question"),
			Options:  options,
			FreeText: q.Flag("isOther") || len(options) == 0,
		})
		if q.Flag("isSecret") {
			return r, false // Skerry would log the secret answer
		}
	}
	const tool = "request_user_input"
	r.Text = payload.FirstQuestion(p)
	r.Call = core.Call{ID: p.ID("itemId"), Tool: tool, Kind: core.CallOther, Target: tool}
	r.answer = func(d core.Decision) payload.Fields {
		answers := payload.Fields{}
		for i, answer := range d.Answers {
			answers[asked[i].Text("id")] = payload.Fields{"answers": []string{answer}}
		}
		return payload.Fields{"answers": answers}
	}
	return r, len(asked) > 0
}

// keyOf turns a request's id into a map key. The id can be any JSON value, even a list or an object.
func keyOf(id any) string { return fmt.Sprintf("%#v", id) }
