package timeline

import (
	"cmp"
	"image/color"
	"strings"
	"time"

	"skerry/core"
	"skerry/platform/files"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
)

const (
	indent    = 20
	promptGap = 16
	replyGap  = 8
	detailGap = 4
	// An opened tool shows this many lines of each of its parts.
	maxDetail  = 2000
	liveOutput = 8
)

// key is all that an entry's lines depend on.
type key struct {
	seq            int64
	kind, result   core.EventKind
	text           string
	opened         *details
	previous, next core.EventKind // the kinds of the entries around it
	running, found bool
	newestPlan     bool
}

// Len implements [textview.Source].
func (v *View) Len() int {
	if v.session.Streaming.Text != "" && !v.newer {
		return len(v.entries) + 1
	}
	return len(v.entries)
}

// Key implements [textview.Source].
func (v *View) Key(i int) any {
	if i == len(v.entries) {
		return v.session.Streaming
	}
	return v.keyOf(i)
}

func (v *View) keyOf(i int) key {
	e := &v.entries[i]
	k := key{seq: e.Seq, kind: e.Kind, text: e.Text, opened: v.opened[e.Seq], found: e.Seq == v.found}
	if e.Result != nil {
		k.result = e.Result.Kind
		k.text = e.Result.Text
	} else if e.Settlement != nil {
		k.text = string(e.Settlement.Outcome)
	}
	if i > 0 {
		k.previous = v.entries[i-1].Kind
	}
	if i+1 < len(v.entries) {
		k.next = v.entries[i+1].Kind
	}
	k.running = e.Kind == core.ToolStarted && e.Result == nil && v.session.State == core.Working &&
		v.session.Step == core.Step{Kind: e.Call.Kind, Target: e.Call.Target}
	k.newestPlan = e.Kind == core.PlanSet && !v.newer
	for j := i + 1; k.newestPlan && j < len(v.entries); j++ {
		k.newestPlan = v.entries[j].Kind != core.PlanSet
	}
	return k
}

// Lines implements [textview.Source].
func (v *View) Lines(i int) []textview.Line {
	if i == len(v.entries) {
		return v.arriving(v.session.Streaming)
	}
	lines := v.linesOf(v.entries[i], v.keyOf(i))
	if v.entries[i].Seq == v.found && len(lines) > 0 {
		lines[0].Flag = v.palette.Text
	}
	return lines
}

// arriving shows a reply as far as it has come, or the last lines of a command's output.
func (v *View) arriving(s core.Streaming) []textview.Line {
	if s.Call == "" {
		return v.said(core.Entry{Kind: core.Replied, Text: s.Text}, key{})
	}
	lines := textview.Language{}.Lines(v.palette, s.Text, v.palette.Dim)
	return textview.Boxed(lines[max(len(lines)-liveOutput, 0):], v.palette.Panel, indent, detailGap)
}

func (v *View) linesOf(e core.Entry, k key) []textview.Line {
	switch {
	case present.IsMessage(e):
		return v.said(e, k)
	case e.Call.Kind == core.CallPlan && k.next == core.PlanSet:
		return nil // the plan says it better
	case present.RepeatedByRequest(e, k.next) && !k.running:
		return nil
	}
	line := v.summary(e, k)
	if k.previous == core.Prompted || k.previous == core.Replied {
		line.Gap = detailGap
	}
	lines := []textview.Line{line}
	if e.Kind == core.PlanSet && k.newestPlan == (k.opened == nil) {
		return append(lines, v.plan(e.Plan, line.Indent)...)
	}
	if k.opened != nil {
		return append(lines, v.detail(e, k.opened, line.Indent)...)
	}
	return lines
}

func (v *View) said(e core.Entry, k key) []textview.Line {
	p := v.palette
	text := e.Text
	folded := false
	if e.Kind == core.Prompted {
		text, folded = present.FoldBrief(text)
	}
	label := "timeline.showAll"
	if k.opened != nil {
		text = k.opened.call.Text
		label = "timeline.showLess"
	}
	if folded {
		text = present.WithoutMarks(text)
	}
	var lines []textview.Line
	if e.Kind == core.Replied {
		lines = textview.Markdown(p, text)
		if len(lines) > 0 {
			lines[0].Gap = replyGap
		}
	} else {
		lines = v.prompt(text, e.At)
	}
	if e.HasBody || folded {
		more := textview.Text(translations.T(label), widgets.Body, p.Dim)
		more.Tap = func() { v.toggle(e) }
		more.Roomy = true
		lines = append(lines, more)
	}
	return lines
}

func (v *View) prompt(text string, at time.Time) []textview.Line {
	var lines []textview.Line
	for line := range strings.Lines(text) {
		line = strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")
		lines = append(lines, textview.Text(present.SafeLine(line), widgets.Body, v.palette.Text))
	}
	lines = textview.Boxed(lines, v.palette.Raised, 0, promptGap)
	if len(lines) > 0 {
		lines[0].Trail = present.When(at, v.env.Now())
	}
	return lines
}

func (v *View) summary(e core.Entry, k key) textview.Line {
	p := v.palette
	text := present.Summary(e, k.previous == core.Replied)
	if k.running {
		text = present.Step(v.session.Step)
	}
	line := textview.Text(text, widgets.Body, p.Dim)
	line.Indent = indent
	line.OneRow = true
	line.Roomy = true
	line.Mark, line.MarkInk = v.mark(e, k)
	if e.Subagent != "" && e.Kind != core.SubagentStarted && e.Kind != core.SubagentStopped {
		line.Indent += indent
	}
	switch e.Kind {
	case core.ToolStarted, core.ToolFinished, core.ToolFailed, core.Asked, core.PlanSet, core.FilesChanged:
		line.Tap = func() { v.toggle(e) }
	case core.Warned, core.NoteLeft, core.TurnFailed:
		line.OneRow = false
		line.Roomy = false
		line.Gap = detailGap
		line.Spans[0].Ink = p.Text
	case core.TurnDone:
		line.Trail = present.When(e.At, v.env.Now())
	default:
	}
	if e.HasBody || e.Relation.Session != "" {
		line.Tap = func() { v.toggle(e) }
	}
	return line
}

func (v *View) mark(e core.Entry, k key) (widgets.Shape, color.NRGBA) {
	p := v.palette
	switch {
	case k.running:
		return widgets.Dot, p.Blue
	case present.Failed(e):
		return widgets.Triangle, p.Coral
	case e.Warning != nil:
		return widgets.Triangle, p.Amber
	case e.Kind == core.TurnDone:
		return widgets.Tick, p.Green
	case e.Settlement != nil && e.Settlement.Outcome == core.OutcomeOpen:
		return widgets.Diamond, p.Amber
	case e.Kind == core.Asked || e.Kind == core.AskedInTerminal:
		return widgets.Diamond, p.Faint
	case (k.opened != nil) != k.newestPlan:
		return widgets.Down, p.Faint
	case e.Call.Kind != "", e.Kind == core.PlanSet, e.Kind == core.FilesChanged, e.HasBody, e.Relation.Session != "":
		return widgets.Right, p.Faint
	}
	return widgets.Speck, p.Faint
}

func (v *View) plan(items []core.PlanItem, left float32) (lines []textview.Line) {
	p := v.palette
	for _, item := range items {
		line := textview.Text(present.SafeLine(item.Text), widgets.Body, p.Dim)
		line.Indent = left + indent
		line.Mark = widgets.Ring
		line.MarkInk = p.Faint
		switch item.Status {
		case core.PlanCompleted:
			line.Mark = widgets.Tick
			line.MarkInk = p.Green
		case core.PlanActive:
			line.Mark = widgets.Right
			line.MarkInk = p.Blue
			line.Spans[0].Ink = p.Text
		default:
		}
		lines = append(lines, line)
	}
	return lines
}

func (v *View) detail(e core.Entry, d *details, left float32) (lines []textview.Line) {
	p := v.palette
	add := func(part []textview.Line) { lines = append(lines, textview.Boxed(part, p.Panel, left, detailGap)...) }
	verbatim := func(text string, ink color.NRGBA) []textview.Line {
		return textview.Language{}.Lines(p, firstLines(text), ink)
	}
	call := d.call.Call
	command := textview.LanguageNamed("bash").Lines(p, firstLines(call.Command), p.Text)
	add(append(command, verbatim(call.Input, p.Dim)...))
	changes := append(append([]core.FileChange{}, call.Changes...), d.result.Call.Changes...)
	for _, change := range changes {
		change.Path = files.NameIn(v.session.Root, change.Path)
		heading := textview.Text(present.FileHeading(change), widgets.Detail, p.Dim)
		diff := textview.NewDiff(p, textview.LanguageOf(change.Path), firstLines(change.Diff), p.Panel)
		add(append([]textview.Line{heading}, diff.All()...))
	}
	if len(changes) == 0 {
		add(verbatim(strings.Join(e.Call.Files, "\n"), p.Dim))
	}
	if e.Relation.Session != "" {
		add(verbatim(present.WithoutMarks(d.call.Text), p.Dim))
	} else if e.Kind != core.PlanSet {
		add(verbatim(cmp.Or(d.result.Text, d.call.Text), p.Dim))
	}
	if e.Relation.Session != "" && v.OpenSession != nil {
		link := textview.Text(translations.T("tie.open"), widgets.Body, p.Text)
		link.Indent = left
		link.Roomy = true
		link.Tap = func() { v.OpenSession(e.Relation.Session) }
		lines = append(lines, link)
	}
	source := present.Join(present.Provenance(e.Settlement), e.Call.Tool, present.Moment(e.At))
	about := textview.Text(source, widgets.Detail, p.Dim)
	about.Indent = left
	about.Gap = detailGap
	return append(lines, about)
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
