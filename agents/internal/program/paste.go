package program

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"skerry/core/adapter"
	"skerry/platform/lazy"
)

var (
	// joinedEmoji matches a symbol together with the invisible characters that make it part of an emoji.
	joinedEmoji = lazy.Regexp(`[\p{So}\p{Sk}]\x{fe0f}?\x{200d}?`)
	// unpastable matches what prompts change or drop: tabs, carriage returns and all else that cannot be seen.
	unpastable = lazy.Regexp(`[^\n\pL\pM\pN\pP\pS\p{Zs}]|[\x{34f}\x{fe00}-\x{fe0f}\x{e0100}-\x{e01ef}]`)
)

// Pastable reports whether a prompt takes a pasted text unchanged. The text has to be in composed form too, because
// Claude Code joins accents to their letters.
func Pastable(text string) bool {
	return norm.NFC.IsNormalString(text) && !unpastable.MatchString(joinedEmoji.ReplaceAllString(text, ""))
}

// GeminiPreserves implements [adapter.TextPreserver] for Gemini CLI and its fork Qwen Code. Their prompts rewrite the
// words around an "@", and they escape angle brackets in context.
func GeminiPreserves(delivery adapter.DeliveryPath, text string) bool {
	switch delivery {
	case adapter.AsPrompt:
		return Pastable(text) && !strings.Contains(text, "@")
	case adapter.AsContext:
		return !strings.ContainsAny(text, "<>")
	default:
		return true
	}
}
