// Package providers speaks to model servers, in the three formats that they use.
package providers

import (
	"cmp"
	"encoding/json"
	"slices"

	"skerry/core"
	"skerry/core/adapter"
)

// All gives one for each format.
func All() map[core.ChatFormat]adapter.ChatAPI {
	return map[core.ChatFormat]adapter.ChatAPI{
		core.AnthropicFormat: anthropicFormat{},
		core.OpenAIFormat:    openAIFormat{},
		core.GoogleFormat:    googleFormat{},
	}
}

// fields is an object in a request's JSON.
type fields = map[string]any

// roleOf says who wrote the n-th message of a prompt: the user and the model take turns.
func roleOf(n int, model string) string {
	if n%2 == 0 {
		return "user"
	}
	return model
}

// modelList is how Anthropic and OpenAI list their models.
type modelList struct{ Data []struct{ ID string } }

func (l modelList) names() []string {
	var names []string
	for _, model := range l.Data {
		names = append(names, model.ID)
	}
	return names
}

// refusal takes the message out of the usual JSON for an error.
func refusal(status int, body string) *adapter.ChatError {
	var parsed struct {
		Message string
		Code    any // Google repeats the status here, which is the only place for it in a stream
		Error   json.RawMessage
	}
	_ = json.Unmarshal([]byte(body), &parsed) // or the body is the message
	if parsed.Error != nil {
		return refusal(status, string(parsed.Error))
	}
	if code, isNumber := parsed.Code.(float64); isNumber && status == 0 {
		status = int(code)
	}
	return &adapter.ChatError{Status: status, Text: cmp.Or(parsed.Message, body)}
}

// errorForEnding gives the error for the reason that a stream gave for its end, if it gave one.
func errorForEnding(reason, atLimit string, whole ...string) error {
	switch {
	case reason == "":
		return core.ErrCutShort
	case reason == atLimit:
		return core.ErrLongReply
	case !slices.Contains(whole, reason):
		return core.NewMessage("chat.ended", "Cause", core.Headline(reason))
	}
	return nil
}
