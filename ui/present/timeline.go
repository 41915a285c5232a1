package present

import (
	"strings"

	"skerry/core"
	"skerry/translations"
)

// IsMessage reports whether an entry is a prompt or a reply. A timeline shows those in full, and any other entry as
// its [Summary].
func IsMessage(e core.Entry) bool { return e.Kind == core.Prompted || e.Kind == core.Replied }

// FoldBrief gives what a timeline shows of a message until it is opened. Of a message that carries a brief from
// another session, that is only the first paragraph.
func FoldBrief(text string) (shown string, folded bool) {
	if !strings.Contains(text, core.BriefMark) {
		return text, false
	}
	shown, _, _ = strings.Cut(text, "\n\n")
	return shown, true
}

// Summary gives an entry's one line in a timeline. The end of a turn does not repeat a reply that is shown above it.
func Summary(e core.Entry, replyShown bool) string {
	switch {
	case e.Kind == core.TurnDone && e.Warning != nil:
		return Problem(e.Warning)
	case e.Kind == core.TurnDone && replyShown:
		return translations.T("entry.turn-done")
	}
	return Entry(e)
}
