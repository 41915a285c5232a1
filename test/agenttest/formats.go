package agenttest

import "fmt"

// A streamFormat turns a reply into the events of one provider's stream. The id is unique to the reply.
// A nil event stands for the line "[DONE]".
type streamFormat func(reply Reply, id string) []Fields

// toolCalls returns the reply's own tool call, followed by the calls beside it.
func (r Reply) toolCalls() []Reply { return append([]Reply{r}, r.Beside...) }

// chatCompletionEvents is the format of OpenAI's Chat Completions API.
func chatCompletionEvents(reply Reply, id string) []Fields {
	delta := Fields{"role": "assistant", "content": reply.Text}
	finish := "stop"
	if reply.Tool != "" {
		var calls []Fields
		for i, call := range reply.toolCalls() {
			calls = append(calls, Fields{
				"index":    i,
				"id":       fmt.Sprint("call_", id, "_", i),
				"type":     "function",
				"function": Fields{"name": call.Tool, "arguments": asJSON(call.Input)},
			})
		}
		delta = Fields{"role": "assistant", "tool_calls": calls}
		finish = "tool_calls"
	}
	chunk := func(choice Fields) Fields {
		return Fields{
			"id":      "chat_" + id,
			"object":  "chat.completion.chunk",
			"created": 1,
			"model":   "fake",
			"choices": []Fields{choice},
		}
	}
	first := chunk(Fields{"index": 0, "delta": delta})
	last := chunk(Fields{"index": 0, "delta": Fields{}, "finish_reason": finish})
	last["usage"] = Fields{
		"prompt_tokens":     InputTokens,
		"completion_tokens": OutputTokens,
		"total_tokens":      InputTokens + OutputTokens,
	}
	return []Fields{first, last, nil}
}

// googleEvents is the format of Google's Gemini API.
func googleEvents(reply Reply, _ string) []Fields {
	parts := []Fields{{"text": reply.Text}}
	if reply.Tool != "" {
		parts = nil
		for _, call := range reply.toolCalls() {
			parts = append(parts, Fields{"functionCall": Fields{"name": call.Tool, "args": call.Input}})
		}
	}
	candidate := Fields{"content": Fields{"role": "model", "parts": parts}, "finishReason": "STOP"}
	usage := Fields{
		"promptTokenCount":     InputTokens,
		"candidatesTokenCount": OutputTokens,
		"totalTokenCount":      InputTokens + OutputTokens,
	}
	return []Fields{{"candidates": []Fields{candidate}, "usageMetadata": usage}}
}

// anthropicEvents is the format of Anthropic's Messages API.
func anthropicEvents(reply Reply, id string) []Fields {
	block := Fields{"type": "text", "text": ""}
	delta := Fields{"type": "text_delta", "text": reply.Text}
	stop := "end_turn"
	if reply.Tool != "" {
		block = Fields{"type": "tool_use", "id": "toolu_" + id, "name": reply.Tool, "input": Fields{}}
		delta = Fields{"type": "input_json_delta", "partial_json": asJSON(reply.Input)}
		stop = "tool_use"
	}
	usage := Fields{"input_tokens": InputTokens, "output_tokens": OutputTokens}
	return []Fields{
		{"type": "message_start", "message": Fields{
			"id":      "msg_" + id,
			"type":    "message",
			"role":    "assistant",
			"model":   "claude-sonnet-5-5",
			"content": []any{},
			"usage":   usage,
		}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": Fields{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

// openAIResponseEvents is the format of OpenAI's Responses API.
func openAIResponseEvents(reply Reply, id string) []Fields {
	item := openAIOutputItem(reply, id)
	events := []Fields{{"type": "response.created", "response": Fields{"id": "resp_" + id}}}
	if reply.Tool == "" {
		emptyMessage := Fields{"type": "message", "role": "assistant", "id": item["id"], "content": []Fields{}}
		events = append(events, Fields{"type": "response.output_item.added", "item": emptyMessage})
		events = append(events, Fields{"type": "response.output_text.delta", "delta": reply.Text})
	}
	usage := Fields{
		"input_tokens":  InputTokens,
		"output_tokens": OutputTokens,
		"total_tokens":  InputTokens + OutputTokens,
	}
	events = append(events, Fields{"type": "response.output_item.done", "item": item})
	return append(events, Fields{"type": "response.completed", "response": Fields{"id": "resp_" + id, "usage": usage}})
}

// openAIOutputItem returns a reply as a call of a free-form tool, a function call or a message.
func openAIOutputItem(reply Reply, id string) Fields {
	if text, freeForm := reply.Input.(string); freeForm {
		return Fields{"type": "custom_tool_call", "call_id": "call_" + id, "name": reply.Tool, "input": text}
	}
	if reply.Tool == "" {
		content := []Fields{{"type": "output_text", "text": reply.Text}}
		return Fields{"type": "message", "role": "assistant", "id": "msg_" + id, "content": content}
	}
	item := Fields{"type": "function_call", "call_id": "call_" + id, "name": reply.Tool, "arguments": asJSON(reply.Input)}
	if reply.Namespace != "" {
		item["namespace"] = reply.Namespace
	}
	return item
}
