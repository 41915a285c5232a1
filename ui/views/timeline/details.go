package timeline

import (
	"cmp"
	"image/color"
	"slices"
	"strings"

	"skerry/core"
	"skerry/platform/files"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
)

// An opened tool shows this many lines of each of its parts.
const maxDetail = 2000

// details are what an opened action shows: the bodies of its entries or, until those have come, their short forms.
type details struct {
	call, request, result core.Body
	hasResult             bool
}

func (v *View) toggle(a present.Action) {
	seq := a.Entry.Seq
	if v.opened[seq] != nil {
		delete(v.opened, seq)
		v.Text.Refresh()
		return
	}
	v.unfolded[seq] = true // so that it stays in sight when it becomes a part of a run
	v.open(a, func() { v.Text.Reveal(v.blockOf(seq)) })
}

func (v *View) toggleRun(run present.Block) {
	for _, a := range run.Run {
		delete(v.unfolded, a.Entry.Seq)
	}
	v.unfolded[run.Entry.Seq] = !run.Open
	v.fold()
	v.Text.Update(v, 0)
}

// open shows what the action has at once, and calls grown then and as each of its bodies comes.
func (v *View) open(a present.Action, grown func()) {
	opened := v.opened
	seq := a.Entry.Seq
	opened[seq] = &details{hasResult: a.Result != nil}
	load := func(from *core.Entry, into func(*details) *core.Body) {
		if from == nil {
			return
		}
		*into(opened[seq]) = core.Body{Text: from.Text, Call: from.Call}
		if !from.HasBody {
			return
		}
		widgets.Ask(v.env, core.EntryBody{Session: v.session.ID, Seq: from.Seq}, func(body core.Body, err error) {
			if now := opened[seq]; now != nil && err == nil { // or the entry's own short form stays
				fuller := *now
				*into(&fuller) = body
				opened[seq] = &fuller
				grown()
			}
		})
	}
	load(a.Entry, func(d *details) *core.Body { return &d.call })
	load(a.Request, func(d *details) *core.Body { return &d.request })
	load(a.Result, func(d *details) *core.Body { return &d.result })
	grown()
}

// refreshOpened fetches the result of a tool that was opened while it ran.
func (v *View) refreshOpened() {
	for _, b := range v.blocks {
		if d := v.opened[b.Entry.Seq]; d != nil && b.Run == nil && b.Result != nil && !d.hasResult {
			v.open(b.Action, v.Text.Refresh)
		}
	}
}

func (v *View) detail(a present.Action, d *details, left float32) (lines []textview.Line) {
	p := v.palette
	e := a.Entry
	switch {
	case a.IsQuestion(): // its answers are shown in any case
	case a.IsWritten():
		lines = v.document(d.request.Text)
	default:
		lines = v.callDetail(a, d, left)
	}
	if e.Relation.Session != "" && v.OpenSession != nil {
		link := textview.Text(translations.T("tie.open"), widgets.Body, p.Text)
		link.Indent = left
		link.Roomy = true
		link.Tap = func() { v.OpenSession(e.Relation.Session) }
		lines = append(lines, link)
	}
	settlement := a.Settlement()
	settlement.Answers = nil
	source := present.Join(present.Provenance(&settlement), e.Call.Tool, present.Moment(e.At))
	about := textview.Text(source, widgets.Detail, p.Dim)
	about.Indent = left
	about.Gap = detailGap
	return append(lines, about)
}

func (v *View) callDetail(a present.Action, d *details, left float32) (lines []textview.Line) {
	p := v.palette
	add := func(part []textview.Line) { lines = append(lines, textview.Boxed(part, p.Panel, left, detailGap)...) }
	verbatim := func(text string, ink color.NRGBA) []textview.Line {
		return textview.Language{}.Lines(p, firstLines(text), ink)
	}
	call := d.call.Call
	if a.Request != nil { // a request has all that the user was shown
		call = d.request.Call
		call.Command = cmp.Or(call.Command, d.call.Call.Command)
	}
	command := textview.LanguageNamed("bash").Lines(p, firstLines(call.Command), p.Text)
	command = textview.WithCopy(command, present.Copyable(call.Command))
	add(slices.Concat(command, verbatim(call.Input, p.Dim)))
	changes := d.result.Call.Changes // the edit as it was really made
	if len(changes) == 0 {
		changes = call.Changes
	}
	for _, change := range changes {
		change.Path = files.NameIn(v.session.Root, change.Path)
		heading := textview.Text(present.FileHeading(change), widgets.Detail, p.Dim)
		diff := textview.NewDiff(p, textview.LanguageOf(change.Path), firstLines(change.Diff), p.Panel)
		add(append([]textview.Line{heading}, diff.All()...))
	}
	if len(changes) == 0 {
		add(verbatim(strings.Join(a.Entry.Call.Files, "\n"), p.Dim))
	}
	if a.Entry.Relation.Session != "" {
		add(verbatim(present.WithoutMarks(d.call.Text), p.Dim))
	} else if a.Entry.Kind != core.PlanSet {
		add(verbatim(cmp.Or(d.result.Text, d.call.Text), p.Dim))
	}
	return lines
}

func firstLines(text string) string {
	count := 0
	end := 0
	for line := range strings.Lines(text) {
		count++
		end += len(line)
		if count == maxDetail && end < len(text) {
			return text[:end] + " " + translations.T("timeline.moreLines", "N", strings.Count(text[end:], "\n"))
		}
	}
	return text
}
