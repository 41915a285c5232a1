package view

import (
	"strings"
	"time"

	"skerry/core"
	"skerry/ui/present"
)

// A Page is a part of a session's timeline.
type Page struct {
	Entries []Entry
	More    bool
}

// An Entry is a prompt, a reply in Markdown, or a line that the user may be able to open.
type Entry struct {
	Seq        int64
	Kind       core.EventKind
	Text, When string
	Failed     bool
	// Parts are what the entry shows when it is opened.
	Parts []Part
}

// A Part has either its Lines or, in Body, the Seq of the entry whose body the page must ask for.
type Part struct {
	Lines []Line
	Body  int64
}

func pageOf(p core.TimelinePage) Page {
	page := Page{Entries: []Entry{}, More: p.More}
	for i, e := range p.Entries {
		if i+1 < len(p.Entries) && present.RepeatedByRequest(e, p.Entries[i+1].Kind) {
			continue
		}
		page.Entries = append(page.Entries, entryOf(e))
	}
	return page
}

func entryOf(e core.Entry) Entry {
	message, folded := present.FoldBrief(e.Text)
	turnWarns := e.Kind == core.TurnDone && e.Warning != nil
	shown := Entry{
		Seq:    e.Seq,
		Kind:   e.Kind,
		When:   present.When(e.At, time.Now()),
		Failed: present.Failed(e) || turnWarns,
		Parts:  partsOf(e, folded),
	}
	if present.IsMessage(e) {
		shown.Text = present.SafeText(message)
	} else {
		shown.Text = present.Summary(e, true)
	}
	return shown
}

// partsOf gives an entry's own details, and then those of its result.
func partsOf(e core.Entry, folded bool) []Part {
	parts := []Part{}
	switch {
	case e.HasBody || folded || e.Relation.Session != "":
		parts = append(parts, textPart(e))
	case e.Call.Kind != "" || e.Kind == core.FilesChanged:
		body := core.Body{Call: e.Call, Text: strings.Join(e.Call.Files, "\n")}
		parts = append(parts, Part{Lines: bodyOf(body)})
	}
	if e.Result != nil {
		parts = append(parts, textPart(*e.Result))
	}
	return parts
}

func textPart(e core.Entry) Part {
	if e.HasBody {
		return Part{Body: e.Seq}
	}
	return Part{Lines: bodyOf(core.Body{Text: e.Text})}
}

func bodyOf(body core.Body) []Line {
	call := present.CallLines(body.Call, "", nil)
	text := present.TextLines(present.WithoutMarks(body.Text), present.ProseLine)
	return linesOf(append(call, text...))
}
