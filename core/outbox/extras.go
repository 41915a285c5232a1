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

// roomBeside gives the room that a message leaves. An agent that takes a longer one than any hook has no such limit.
func roomBeside(words string) int {
	if len(words) > core.MaxMessage {
		return hookRoom
	}
	return hookRoom - len(words)
}

// extras are the notes, files and folders that go with a turn, and the words for them.
type extras struct {
	items []core.OutboxItem
	text  string
}

// extrasFor gives those of a session's that there is room for. Keeps says which files can be quoted unchanged.
// It needs the lock.
func (o *Outbox) extrasFor(session string, room int, keeps func(text string) bool) extras {
	notes, noted := o.notesThatFit(session, room)
	waiting := o.queued(session, core.OutboxFile, core.OutboxFolder)
	attachments, list := listAttachments(waiting, room-len(noted), keeps)
	if len(attachments) == 0 {
		return extras{items: notes, text: noted}
	}
	return extras{items: append(notes, attachments...), text: paragraphs(noted, list)}
}

// events tell the timeline of the files and folders.
func (x extras) events(at time.Time) []core.Event {
	var names []string
	for _, item := range x.items {
		if item.Kind != core.OutboxNote {
			names = append(names, item.Text)
		}
	}
	if len(names) == 0 {
		return nil
	}
	return []core.Event{{Kind: core.Given, Session: x.items[0].Session, At: at, Text: strings.Join(names, ", ")}}
}

// givenAsFile tells the timeline what a message was about, if its prompt only names a file.
func givenAsFile(message core.OutboxItem, at time.Time) []core.Event {
	if !message.InFile() {
		return nil
	}
	return []core.Event{{Kind: core.Given, Session: message.Session, At: at, Text: message.Text}}
}

// markSent needs the lock.
func (o *Outbox) markSent(items ...core.OutboxItem) error {
	sent := slices.Clone(items)
	for i := range sent {
		sent[i].State = core.Unconfirmed
		sent[i].SentAt = time.Now()
		sent[i].Why = nil
		if sent[i].Kind == core.OutboxNote {
			sent[i].State = core.Delivered // nobody waits to hear of it
		}
	}
	return o.put(sent...)
}

// listAttachments names as many items as there is room for.
// It then quotes the small texts among them, which saves the agent a tool.
func listAttachments(items []core.OutboxItem, room int, keeps func(text string) bool) (taken []core.OutboxItem, list string) {
	list = translations.T("talk.attached")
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
		_, content := files.CutMark(data)
		if err != nil || len(content) == 0 || !utf8.Valid(content) || slices.Contains(content, 0) {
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
