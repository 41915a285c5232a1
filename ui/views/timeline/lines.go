package timeline

import (
	"image/color"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
)

const (
	indent     = 20
	promptGap  = 20
	replyGap   = 8
	detailGap  = 4
	liveOutput = 8
)

// key is all that a block's lines depend on.
type key struct {
	present.Action
	opened       *details
	run          int
	open, inRun  bool
	afterMessage core.EventKind // the kind of the block above, if that is a prompt or a reply
	running      bool
	newestPlan   bool
}

// Len implements [textview.Source].
func (v *View) Len() int {
	if v.session.Streaming.Text != "" && !v.newer {
		return len(v.blocks) + 1
	}
	return len(v.blocks)
}

// Key implements [textview.Source].
func (v *View) Key(i int) any {
	if i == len(v.blocks) {
		return v.session.Streaming
	}
	k := v.keyOf(i)
	if k.run > 0 { // one short line, which any of its actions may change
		return k
	}
	lasting := lastingKey{
		key:     k,
		seq:     k.Entry.Seq,
		kind:    k.Entry.Kind,
		text:    k.Entry.Text,
		outcome: k.Settlement().Outcome,
	}
	lasting.Action = present.Action{}
	if k.Result != nil {
		lasting.kind = k.Result.Kind
		lasting.output = k.Result.Text
		lasting.ended = true
	}
	return lasting
}

// A lastingKey has values in place of the entries' addresses, which change with each fetch. So a long reply or an
// opened diff is not laid out again while its session works.
type lastingKey struct {
	key
	seq          int64
	kind         core.EventKind
	text, output string
	outcome      core.Outcome
	ended        bool
}

func (v *View) keyOf(i int) key {
	b := v.blocks[i]
	k := key{Action: b.Action, opened: v.opened[b.Entry.Seq], run: len(b.Run), open: b.Open, inRun: b.InRun}
	if i > 0 && present.IsMessage(*v.blocks[i-1].Entry) {
		k.afterMessage = v.blocks[i-1].Entry.Kind
	}
	k.running = b.Running(&v.session)
	isPlan := func(later present.Block) bool { return later.Entry.Kind == core.PlanSet }
	k.newestPlan = isPlan(b) && !v.newer && !slices.ContainsFunc(v.blocks[i+1:], isPlan)
	return k
}

// Lines implements [textview.Source].
func (v *View) Lines(i int) (lines []textview.Line) {
	if i == len(v.blocks) {
		return v.arriving(v.session.Streaming)
	}
	b := v.blocks[i]
	k := v.keyOf(i)
	switch {
	case present.IsMessage(*b.Entry):
		lines = v.said(k)
	case b.Run != nil:
		lines = []textview.Line{v.runLine(b, k)}
	default:
		lines = v.action(k)
	}
	if b.Has(v.found) && len(lines) > 0 {
		lines[0].Flag = v.palette.Text
	}
	return lines
}

// arriving shows a reply as far as it has come, or the last lines of a command's output.
func (v *View) arriving(s core.Streaming) []textview.Line {
	if s.Call == "" {
		return v.document(s.Text)
	}
	lines := textview.Language{}.Lines(v.palette, s.Text, v.palette.Dim)
	return textview.Boxed(lines[max(len(lines)-liveOutput, 0):], v.palette.Panel, indent, detailGap)
}

// document shows a reply or a plan, with a button that copies its Markdown.
func (v *View) document(text string) []textview.Line {
	lines := textview.Markdown(v.palette, text)
	if len(lines) > 0 {
		lines[0].Gap = replyGap
	}
	return textview.WithCopy(lines, present.Copyable(text))
}

func (v *View) said(k key) (lines []textview.Line) {
	e := k.Entry
	text := e.Text
	folded := false
	if e.Kind == core.Prompted {
		text, folded = present.FoldBrief(text)
	}
	label := "timeline.showAll"
	if k.opened != nil {
		text = k.opened.Call.Text
		label = "timeline.showLess"
	}
	if folded {
		text = present.WithoutMarks(text)
	}
	if e.Kind == core.Replied {
		lines = v.document(text)
	} else {
		lines = v.prompt(text, e.At)
	}
	if e.HasBody || folded {
		more := textview.Text(translations.T(label), widgets.Body, v.palette.Dim)
		more.Tap = func() { v.toggle(k.Action) }
		more.Roomy = true
		lines = append(lines, more)
	}
	return lines
}

// prompt sets the user's words on a panel, under a line that says whose they are.
func (v *View) prompt(text string, at time.Time) []textview.Line {
	p := v.palette
	who := textview.Text(translations.T("timeline.you"), widgets.Caption, p.Dim)
	who.Trail = present.When(at, v.env.Now())
	lines := []textview.Line{who}
	for line := range strings.Lines(text) {
		line = strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")
		lines = append(lines, textview.Text(present.SafeLine(line), widgets.Body, p.Text))
	}
	return textview.Boxed(lines, p.Raised, 0, promptGap)
}

// step gives the dim line of an action or a run.
func (v *View) step(text, trail string, k key) textview.Line {
	line := textview.Text(text, widgets.Body, v.palette.Dim)
	line.Trail = trail
	line.Indent = indent
	line.OneRow = true
	line.Roomy = true
	if k.afterMessage != "" {
		line.Gap = detailGap
	}
	return line
}

func (v *View) runLine(b present.Block, k key) textview.Line {
	text, decisions := present.RunLine(b.Run)
	line := v.step(text, decisions, k)
	line.Mark = widgets.Right
	if b.Open {
		line.Mark = widgets.Down
	}
	line.MarkInk = v.palette.Dim
	line.Tap = func() { v.toggleRun(b) }
	return line
}

func (v *View) action(k key) []textview.Line {
	line := v.summary(k)
	lines := []textview.Line{line}
	if k.IsQuestion() {
		lines = v.exchanges(line, k)
	}
	if k.Entry.Kind == core.PlanSet && k.newestPlan == (k.opened == nil) {
		return append(lines, v.plan(k.Entry.Plan, line.Indent)...)
	}
	if k.opened != nil {
		return append(lines, v.detail(k.Action, k.opened, line.Indent)...)
	}
	return lines
}

// exchanges gives a line like the summary for each question, with its answer after it.
func (v *View) exchanges(summary textview.Line, k key) (lines []textview.Line) {
	p := v.palette
	output := ""
	if k.opened != nil {
		output = k.opened.Result.Text
	} else if k.Result != nil {
		output = k.Result.Text
	}
	summary.OneRow = false
	summary.Roomy = false
	summary.Gap = detailGap
	for _, exchange := range k.Exchanges(output) {
		summary.Spans = []textview.Span{
			{Text: exchange.Question + "  ", Face: widgets.Body, Ink: p.Dim},
			{Text: exchange.Answer, Face: widgets.Strong, Ink: p.Text},
		}
		lines = append(lines, summary)
		summary.Mark = ""
		summary.Trail = ""
	}
	return lines
}

func (v *View) summary(k key) textview.Line {
	block := present.Block{Action: k.Action, InRun: k.inRun}
	worded := block.StepLine(k.running, k.afterMessage == core.Replied, v.env.Now())
	line := v.step(worded.Text, worded.Trail, k)
	line.Mark, line.MarkInk = v.mark(worded.Mark, (k.opened != nil) != k.newestPlan)
	line.Indent += float32(worded.Depth) * indent
	if worded.Bright {
		line.Spans[0].Ink = v.palette.Text
	}
	if worded.Whole {
		line.OneRow = false
		line.Roomy = false
		line.Gap = detailGap
	}
	if worded.Opens {
		line.Tap = func() { v.toggle(k.Action) }
	}
	return line
}

func (v *View) mark(mark present.StepMark, open bool) (widgets.Shape, color.NRGBA) {
	p := v.palette
	switch mark {
	case present.RunningMark:
		return widgets.Dot, p.Blue
	case present.FailedMark:
		return widgets.Triangle, p.Coral
	case present.WarningMark:
		return widgets.Triangle, p.Amber
	case present.DoneMark:
		return widgets.Tick, p.Green
	case present.WaitingMark:
		return widgets.Diamond, p.Amber
	case present.AskedMark:
		return widgets.Diamond, p.Faint
	case present.OpensMark:
		if open {
			return widgets.Down, p.Faint
		}
		return widgets.Right, p.Faint
	default:
		return widgets.Speck, p.Faint
	}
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
