package agenttest

import (
	"os"
	"path/filepath"
	"time"
)

// Record makes a line of a Claude Code transcript.
func Record(kind string, at time.Time, message Fields) string {
	return asJSON(
		Fields{
			"type":      kind,
			"timestamp": at.UTC().Format(time.RFC3339Nano),
			"cwd":       "/work/api",
			"gitBranch": "main",
			"message":   message,
		},
	) + "\n"
}

// Prompted makes the line for a prompt.
func Prompted(at time.Time, text string) string {
	return Record("user", at, Fields{"role": "user", "content": text})
}

// Replied makes the line for the reply that ends a turn.
func Replied(at time.Time, text string) string {
	return Record("assistant", at, Fields{
		"id":          "msg_" + at.Format(time.RFC3339Nano),
		"model":       "claude-sonnet-5-5",
		"stop_reason": "end_turn",
		"content": []Fields{
			{"type": "text", "text": text},
		},
		"usage": Fields{"input_tokens": InputTokens, "output_tokens": OutputTokens},
	})
}

// Ran makes the lines for a command and its output.
func Ran(at time.Time, id, command, output string) string {
	return Record(
		"assistant",
		at,
		Fields{
			"id":      "msg_" + id,
			"content": []Fields{{"type": "tool_use", "id": id, "name": "Bash", "input": Fields{"command": command}}},
		},
	) +
		Record(
			"user",
			at,
			Fields{"content": []Fields{{"type": "tool_result", "tool_use_id": id, "content": output}}},
		)
}

// Transcript gives the name, in the home, of a Claude Code session's transcript.
func Transcript(native string) string { return ".claude/projects/-work-api/" + native + ".jsonl" }

// Append adds to a file in the home.
func (b *Box) Append(name, content string) {
	b.T.Helper()
	Must(b.T, os.MkdirAll(filepath.Dir(b.Path(name)), 0o700))
	file, err := os.OpenFile(b.Path(name), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	Must(b.T, err)
	defer file.Close()
	_, err = file.WriteString(content)
	Must(b.T, err)
}
