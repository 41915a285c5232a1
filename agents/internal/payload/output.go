package payload

import (
	"encoding/json"
	"strings"

	"skerry/core/adapter/hookwire"
)

// Output returns a tool's result as text, whichever of the usual shapes it has.
func Output(result any) string {
	switch result := result.(type) {
	case string:
		return result
	case []any:
		var parts []string
		for _, block := range elements[map[string]any](result) {
			if text := Fields(block).Text("text"); text != "" {
				parts = append(parts, text)
			}
		}
		return strings.Join(append(parts, elements[string](result)...), "\n")
	case map[string]any:
		fields := Fields(result)
		if _, isCommand := fields["stdout"]; isCommand {
			return strings.Trim(fields.Text("stdout")+"\n"+fields.Text("stderr"), "\n")
		}
		if file := fields.Object("file"); file != nil {
			return file.Text("content")
		}
		if content := Output(fields["content"]); content != "" {
			return content
		}
		return fields.Listing()
	}
	return ""
}

// ContextOutput is the output of a hook that adds text to the conversation.
func ContextOutput(event, text string) hookwire.Reply {
	return hookSpecificOutput(Fields{"hookEventName": event, "additionalContext": text})
}

// Reply is the output of a hook that prints these fields.
func Reply(fields Fields) hookwire.Reply {
	data, _ := json.Marshal(fields)
	return hookwire.Reply{Output: append(data, '\n')}
}
