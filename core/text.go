package core

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
	"unicode/utf8"

	"skerry/platform/lazy"
)

const idBytes = 8

// NewID makes an id that is unique across machines.
func NewID() string {
	id := make([]byte, idBytes)
	_, _ = rand.Read(id) // documented never to fail
	return hex.EncodeToString(id)
}

// SessionID returns Skerry's id for a session. It is the same whenever one agent's conversation is seen on one
// machine.
func SessionID(machine, agent, native string) string {
	return Digest(machine, agent, native)[:2*idBytes]
}

// Digest returns a hash of a list of texts. It includes each text's length, so different lists do not run together.
func Digest(parts ...string) string {
	text := make([]byte, 0, 256)
	for _, part := range parts {
		text = strconv.AppendInt(text, int64(len(part)), 10)
		text = append(text, ':')
		text = append(text, part...)
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}

// Clip shortens text to about limit bytes and marks the cut. A shortened text is a copy, so it does not keep the
// original in memory.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

// FirstLine returns the first line of text that is not blank, clipped to fit a row.
func FirstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.Clone(Clip(strings.TrimSpace(line), 240))
}

// Abridge shortens text to about limit bytes by leaving out its middle, since output says the most at its ends.
func Abridge(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return Clip(text, limit/2) + "\n…" + strings.ToValidUTF8(text[len(text)-limit/2:], "")
}

var (
	markdownLink = lazy.Regexp(`!?\[([^\]]*)\]\([^)]*\)`)
	markdownMark = lazy.Regexp("^(?:#+|[-*>]) +|\\*\\*|`")
)

// ReplySummary is [FirstLine] for a reply in Markdown: its first line of prose, without the marks.
func ReplySummary(reply string) string {
	const maxRead = 4 << 10
	prose := reply
	for line := range strings.Lines(Clip(reply, maxRead)) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "```") {
			prose = line
			break
		}
	}
	prose = Clip(strings.TrimSpace(prose), maxRead)
	prose = markdownLink.ReplaceAllString(prose, "$1")
	prose = markdownMark.ReplaceAllString(prose, "")
	return FirstLine(prose)
}
