package timeline

import (
	"slices"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
)

// details are what an opened action shows: the bodies of its entries or, until those have come, their short forms.
type details struct {
	present.Bodies
	hasResult bool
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
	load(a.Entry, func(d *details) *core.Body { return &d.Call })
	load(a.Request, func(d *details) *core.Body { return &d.Request })
	load(a.Result, func(d *details) *core.Body { return &d.Result })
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
	shown := a.Details(d.Bodies, v.session.Root)
	lines = append(v.document(shown.Document), v.callDetail(shown, left)...)
	if e.Relation.Session != "" && v.OpenSession != nil {
		link := textview.Text(translations.T("tie.open"), widgets.Body, p.Text)
		link.Indent = left
		link.Roomy = true
		link.Tap = func() { v.OpenSession(e.Relation.Session) }
		lines = append(lines, link)
	}
	about := textview.Text(shown.Source, widgets.Detail, p.Dim)
	about.Indent = left
	about.Gap = detailGap
	return append(lines, about)
}

func (v *View) callDetail(d present.Details, left float32) (lines []textview.Line) {
	p := v.palette
	add := func(part []textview.Line) { lines = append(lines, textview.Boxed(part, p.Panel, left, detailGap)...) }
	verbatim := func(text string) []textview.Line { return textview.Language{}.Lines(p, text, p.Dim) }
	command := textview.LanguageNamed("bash").Lines(p, d.Command, p.Text)
	command = textview.WithCopy(command, present.Copyable(d.WholeCommand))
	add(slices.Concat(command, verbatim(d.Input)))
	for _, change := range d.Changes {
		heading := textview.Text(present.FileHeading(change), widgets.Detail, p.Dim)
		diff := textview.NewDiff(p, textview.LanguageOf(change.Path), change.Diff, p.Panel)
		add(append([]textview.Line{heading}, diff.All()...))
	}
	add(verbatim(d.Files))
	add(verbatim(d.Output))
	return lines
}
