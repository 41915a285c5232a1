package codex

import (
	"slices"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/platform/lazy"
)

// These name the forms of a prompt and a reply that were read from the model's traffic.
const (
	trafficPrompt = "traffic-prompt"
	trafficReply  = "traffic-reply"
)

// injected matches what Codex itself sends in the user's name: the project's
// instructions, a tag around an image, or a whole block inside one of its own tags.
var injected = lazy.Regexp(`(?s)^\s*(?:# AGENTS\.md instructions|</?image[ >]|<skill>|Warning: apply_patch was` +
	`|<[a-z]+_[a-z_]+[ >].*</[a-z_]+>\s*$)`)

// message reads a message from the model's traffic. Some transcripts have their prompts and replies nowhere else.
func (d *historyDecoder) message(body payload.Fields) []core.Event {
	role := body.Text("role")
	switch {
	case role == "developer":
		return []core.Event{{Kind: core.Received, Text: payload.Output(body["content"])}}
	case d.HasEvents:
		return nil
	case role == "user":
		return d.said(core.Prompted, typedIn(body), trafficPrompt)
	case role == "assistant":
		return d.said(core.Replied, payload.Output(body["content"]), trafficReply)
	}
	return nil
}

// typedIn returns the part of a user's message that a person wrote. Newer versions say what each block is.
func typedIn(body payload.Fields) string {
	kinds := body.Object("internal_chat_message_metadata_passthrough").Texts("content_item_kinds")
	if len(kinds) > 0 && !slices.Contains(kinds, "user.text") {
		return ""
	}
	var texts []string
	for _, block := range body.Objects("content") {
		if text := block.Text("text"); text != "" && !injected.MatchString(text) {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}
