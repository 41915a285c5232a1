package agenttest

import "time"

// Record returns one line of a Claude Code transcript.
func Record(kind string, at time.Time, message Fields) string {
	record := Fields{
		"type":      kind,
		"timestamp": at.UTC().Format(time.RFC3339Nano),
		"cwd":       "/work/api",
		"gitBranch": "main",
		"message":   message,
	}
	return asJSON(record) + "\n"
}

// Prompted returns the transcript line of a prompt.
func Prompted(at time.Time, text string) string {
	return Record("user", at, Fields{"role": "user", "content": text})
}

// Replied returns the transcript line of a reply that ends a turn.
func Replied(at time.Time, text string) string {
	return Record("assistant", at, Fields{
		"id":          "msg_" + at.Format(time.RFC3339Nano),
		"model":       "claude-sonnet-5-5",
		"stop_reason": "end_turn",
		"content":     []Fields{{"type": "text", "text": text}},
		"usage":       Fields{"input_tokens": InputTokens, "output_tokens": OutputTokens},
	})
}

// Ran returns the two transcript lines of a command and its output.
func Ran(at time.Time, id, command, output string) string {
	use := Fields{"type": "tool_use", "id": id, "name": "Bash", "input": Fields{"command": command}}
	result := Fields{"type": "tool_result", "tool_use_id": id, "content": output}
	useLine := Record("assistant", at, Fields{"id": "msg_" + id, "content": []Fields{use}})
	resultLine := Record("user", at, Fields{"content": []Fields{result}})
	return useLine + resultLine
}

// Transcript returns the path of a Claude Code session's transcript, relative to the home.
func Transcript(native string) string { return ".claude/projects/-work-api/" + native + ".jsonl" }
