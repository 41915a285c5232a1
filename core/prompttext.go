package core

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"skerry/platform/lazy"
	"skerry/translations"
)

// Limits on a message, in bytes.
const (
	// MaxMessage is the most that fits into every agent's hook. A longer message may have to be sent as a file.
	MaxMessage = 8000
	// MaxLongMessage is the most that can be sent at all. However it is escaped, it fits into one command.
	MaxLongMessage = 128000
)

// CheckMessage says why a text cannot be sent to a session. It returns nil if the text can be sent.
func CheckMessage(text string) error {
	switch {
	case strings.TrimSpace(text) == "":
		return NewMessage("talk.empty")
	case len(text) > MaxLongMessage:
		return NewMessage("talk.tooLong", "Size", len(text), "Limit", MaxLongMessage)
	case !utf8.ValidString(text) || strings.Contains(text, "\x00"):
		return NewMessage("talk.notText")
	}
	return nil
}

// commandLike matches text that some agent's prompt would take for a command, a mode or a menu, or would trim.
var commandLike = lazy.Regexp(`^(?:[/!#@&?$:\s\pZ\pC]|(?i:exit|quit)\s*$)`)

// pathLike matches a lone file name, which a prompt may turn into an attachment.
var pathLike = lazy.Regexp(`^(?:\S+\.\w+|['"].+\.\w+['"])\s*$`)

// AsText makes sure that an agent takes a prompt as plain text. It puts a word in front of a prompt that the agent
// could take for one of its own commands, or for a file.
func AsText(prompt string) string {
	if commandLike.MatchString(prompt) || pathLike.MatchString(prompt) {
		return translations.T("talk.opening") + " " + prompt
	}
	return prompt
}

// AsExactText is [AsText] that also protects the end. If the message ends in space that an agent would
// trim, AsExactText adds a closing line.
func AsExactText(message string) string {
	framed := AsText(message)
	last, _ := utf8.DecodeLastRuneInString(message)
	if unicode.IsSpace(last) || !unicode.IsGraphic(last) {
		return framed + "\n" + translations.T("talk.closing")
	}
	return framed
}

// slashCommand does not match a shell command that begins with "!", which would get past the user's deny rules.
var slashCommand = lazy.Regexp(`^/\pL\PC*$`)

// IsCommand reports whether a text has the form of an agent's own command: one line that begins with a slash.
func IsCommand(text string) bool { return len(text) <= MaxMessage && slashCommand.MatchString(text) }
