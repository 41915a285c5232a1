package agenttest

import "fmt"

func chatCompletions(reply Reply, id string) []Fields {
	delta := Fields{"role": "assistant", "content": reply.Text}
	finish := "stop"
	if reply.Tool != "" {
		var calls []Fields
		for i, call := range append([]Reply{reply}, reply.Beside...) {
			calls = append(
				calls,
				Fields{
					"index":    i,
					"id":       fmt.Sprint("call_", id, "_", i),
					"type":     "function",
					"function": Fields{"name": call.Tool, "arguments": asJSON(call.Input)},
				},
			)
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
	last := chunk(Fields{"index": 0, "delta": Fields{}, "finish_reason": finish})
	last["usage"] = Fields{
		"prompt_tokens":     InputTokens,
		"completion_tokens": OutputTokens,
		"total_tokens":      InputTokens + OutputTokens,
	}
	return []Fields{chunk(Fields{"index": 0, "delta": delta}), last, nil}
}

func google(reply Reply, _ string) []Fields {
	parts := []Fields{{"text": reply.Text}}
	if reply.Tool != "" {
		parts = nil
		for _, call := range append([]Reply{reply}, reply.Beside...) {
			parts = append(parts, Fields{"functionCall": Fields{"name": call.Tool, "args": call.Input}})
		}
	}
	return []Fields{
		{
			"candidates": []Fields{{"content": Fields{"role": "model", "parts": parts}, "finishReason": "STOP"}},
			"usageMetadata": Fields{
				"promptTokenCount":     InputTokens,
				"candidatesTokenCount": OutputTokens,
				"totalTokenCount":      InputTokens + OutputTokens,
			},
		},
	}
}

func anthropic(reply Reply, id string) []Fields {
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

func openAI(reply Reply, id string) []Fields {
	item := Fields{
		"type":    "message",
		"role":    "assistant",
		"id":      "msg_" + id,
		"content": []Fields{{"type": "output_text", "text": reply.Text}},
	}
	if text, freeForm := reply.Input.(string); freeForm {
		item = Fields{"type": "custom_tool_call", "call_id": "call_" + id, "name": reply.Tool, "input": text}
	} else if reply.Tool != "" {
		item = Fields{"type": "function_call", "call_id": "call_" + id, "name": reply.Tool, "arguments": asJSON(reply.Input)}
		if reply.Namespace != "" {
			item["namespace"] = reply.Namespace
		}
	}
	events := []Fields{{"type": "response.created", "response": Fields{"id": "resp_" + id}}}
	if reply.Tool == "" {
		events = append(
			events,
			Fields{
				"type": "response.output_item.added",
				"item": Fields{"type": "message", "role": "assistant", "id": item["id"], "content": []Fields{}},
			},
			Fields{"type": "response.output_text.delta", "delta": reply.Text},
		)
	}
	return append(
		events,
		Fields{"type": "response.output_item.done", "item": item},
		Fields{"type": "response.completed", "response": Fields{
			"id": "resp_" + id,
			"usage": Fields{
				"input_tokens":  InputTokens,
				"output_tokens": OutputTokens,
				"total_tokens":  InputTokens + OutputTokens,
			},
		}},
	)
}
