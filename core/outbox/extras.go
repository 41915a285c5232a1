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

// room is how many bytes one hook can add to a conversation before an agent cuts them.
const room = 9500

// roomBeside gives the room that a message leaves. An agent that takes a longer one than any hook has no such limit.
func roomBeside(words string) int {
	if len(words) > core.MaxMessage {
		return room
	}
	return room - len(words)
}

// extras are the notes, files and folders that go with a turn, and the words for them.
type extras struct {
	parcels []core.OutboxItem
	text    string
}

// extrasFor gives those of a session's that there is room for. Keeps says which files can be quoted unchanged.
// It needs the lock.
func (o *Outbox) extrasFor(session string, room int, keeps func(text string) bool) extras {
	notes, noted := o.notesThatFit(session, room)
	waiting := o.queued(session, core.OutboxFile, core.OutboxFolder)
	attachments, list := fitting(waiting, room-len(noted), keeps)
	if len(attachments) == 0 {
		return extras{parcels: notes, text: noted}
	}
	return extras{parcels: append(notes, attachments...), text: paragraphs(noted, list)}
}

// events tell the timeline of the files and folders.
func (x extras) events(at time.Time) []core.Event {
	var names []string
	for _, parcel := range x.parcels {
		if parcel.Kind != core.OutboxNote {
			names = append(names, parcel.Text)
		}
	}
	if len(names) == 0 {
		return nil
	}
	return []core.Event{{Kind: core.Given, Session: x.parcels[0].Session, At: at, Text: strings.Join(names, ", ")}}
}

// givenAsFile tells the timeline what a message was about, if its prompt only names a file.
func givenAsFile(message core.OutboxItem, at time.Time) []core.Event {
	if !message.InFile() {
		return nil
	}
	return []core.Event{{Kind: core.Given, Session: message.Session, At: at, Text: message.Text}}
}

// markSent needs the lock.
func (o *Outbox) markSent(parcels ...core.OutboxItem) error {
	sent := slices.Clone(parcels)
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

// fitting names as many parcels as there is room for.
// It then quotes the small texts among them, which saves the agent a tool.
func fitting(parcels []core.OutboxItem, room int, keeps func(text string) bool) (taken []core.OutboxItem, list string) {
	list = translations.T("talk.attached")
	for _, parcel := range parcels {
		line := "\n- " + parcel.Path
		if parcel.Kind == core.OutboxFolder {
			line += "/"
		}
		if parcel.Window != "" {
			line += " " + translations.T("talk.fromWindow", "Title", fmt.Sprintf("%q", parcel.Window))
		}
		if len(list)+len(line) > room {
			break
		}
		taken = append(taken, parcel)
		list += line
	}
	for _, parcel := range taken {
		data, err := files.Read(parcel.Path, int64(room-len(list)))
		_, content := files.CutMark(data)
		if err != nil || len(content) == 0 || !utf8.Valid(content) || slices.Contains(content, 0) {
			continue
		}
		longer := paragraphs(list, quote(parcel.Path, strings.TrimRight(string(content), "\r\n")))
		if bytes.ContainsAny(content, "<>&") && !keeps(string(content)) {
			longer += "\n" + translations.T("talk.escaped")
		}
		if len(longer) <= room {
			list = longer
		}
	}
	return taken, list
}
