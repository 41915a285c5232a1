package outbox

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"skerry/core"
	"skerry/platform/files"
	"skerry/translations"
)

// hookRoom is how many bytes one hook can add to a conversation before an agent cuts them.
const hookRoom = 9500

// roomBeside returns how many bytes are left in a hook's reply beside a message.
// An agent that takes a message longer than [core.MaxMessage] has no such limit, so nothing is subtracted.
func roomBeside(message string) int {
	if len(message) > core.MaxMessage {
		return hookRoom
	}
	return hookRoom - len(message)
}

// extras are the notes, files and folders that go with a turn, and the text that presents them to the agent.
type extras struct {
	items []core.OutboxItem
	text  string
}

// extrasFor returns as many of a session's queued extras as fit in room bytes.
// The function keeps reports whether a quoted file would reach the model unchanged. The caller holds the lock.
func (o *Outbox) extrasFor(session string, room int, keeps func(text string) bool) extras {
	notes, notesText := o.notesThatFit(session, room)
	waiting := o.queued(session, core.OutboxFile, core.OutboxFolder)
	attachments, list := listAttachments(waiting, room-len(notesText), keeps)
	if len(attachments) == 0 {
		return extras{items: notes, text: notesText}
	}
	return extras{items: append(notes, attachments...), text: paragraphs(notesText, list)}
}

// events returns the event that shows the files and folders in the timeline, if there are any.
func (e extras) events(at time.Time) []core.Event {
	var names []string
	for _, item := range e.items {
		if item.Kind != core.OutboxNote {
			names = append(names, item.Text)
		}
	}
	if len(names) == 0 {
		return nil
	}
	return []core.Event{{Kind: core.FilesSent, Session: e.items[0].Session, At: at, Text: strings.Join(names, ", ")}}
}

// givenAsFile returns an event that shows a message's text in the timeline, if its prompt only names a file.
func givenAsFile(message core.OutboxItem, at time.Time) []core.Event {
	if !message.InFile() {
		return nil
	}
	return []core.Event{{Kind: core.FilesSent, Session: message.Session, At: at, Text: message.Text}}
}

// markSent stores items as sent. The caller holds the lock.
func (o *Outbox) markSent(items ...core.OutboxItem) error {
	sent := slices.Clone(items)
	for i := range sent {
		sent[i].State = core.Unconfirmed
		sent[i].SentAt = time.Now()
		sent[i].Why = nil
		if sent[i].Kind == core.OutboxNote {
			sent[i].State = core.Delivered // nobody waits for a note to be confirmed
		}
	}
	return o.put(sent...)
}

// listAttachments lists the paths of as many items as fit in room bytes, and returns those items with the list.
// It then quotes the small text files among them, which saves the agent a tool call.
func listAttachments(items []core.OutboxItem, room int, keeps func(string) bool) ([]core.OutboxItem, string) {
	var taken []core.OutboxItem
	list := translations.T("talk.attached")
	for _, item := range items {
		line := "\n- " + item.Path
		if item.Kind == core.OutboxFolder {
			line += "/"
		}
		if item.Window != "" {
			line += " " + translations.T("talk.fromWindow", "Title", fmt.Sprintf("%q", item.Window))
		}
		if len(list)+len(line) > room {
			break
		}
		taken = append(taken, item)
		list += line
	}
	for _, item := range taken {
		data, err := files.Read(item.Path, int64(room-len(list)))
		_, content := files.CutBOM(data)
		if err != nil || !isText(content) {
			continue
		}
		longer := paragraphs(list, quote(item.Path, strings.TrimRight(string(content), "\r\n")))
		if bytes.ContainsAny(content, "<>&") && !keeps(string(content)) {
			longer += "\n" + translations.T("talk.escaped")
		}
		if len(longer) <= room {
			list = longer
		}
	}
	return taken, list
}

// isText reports whether content is UTF-8 that is not empty and has no NUL byte.
func isText(content []byte) bool {
	return len(content) > 0 && utf8.Valid(content) && !slices.Contains(content, 0)
}
