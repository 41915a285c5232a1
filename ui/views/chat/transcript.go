package chat

import (
	"strings"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

// A transcript is a [textview.Source] with a block for each exchange.
type transcript struct {
	palette   *theme.Palette
	exchanges []core.Exchange
}

func (t transcript) Len() int { return len(t.exchanges) }

func (t transcript) Key(i int) any {
	e := t.exchanges[i]
	failure := ""
	if e.Failure != nil {
		failure = e.Failure.Key
		e.Failure = nil
	}
	return [3]any{i, e, failure}
}

func (t transcript) Lines(i int) (lines []textview.Line) {
	p := t.palette
	e := t.exchanges[i]
	for line := range strings.Lines(e.Question) {
		line = strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")
		lines = append(lines, textview.Text(present.SafeLine(line), widgets.Body, p.Text))
	}
	lines = textview.Boxed(lines, p.Raised, 0, 16)
	if reply := textview.Markdown(p, e.Reply); len(reply) > 0 {
		reply[0].Gap = 10
		lines = append(lines, reply...)
	}
	last := textview.Text(present.Join(e.By), widgets.Detail, p.Dim)
	switch {
	case e.Failure != nil:
		last = textview.Text(present.Join(present.Problem(e.Failure)), widgets.Body, p.Coral)
		last.Indent = 20
		last.Mark = widgets.Triangle
		last.MarkInk = p.Coral
	case e.Stopped:
		last.Spans[0].Text = present.Join(translations.T("chat.stopped"), e.By)
	case e.Open:
		last.Spans[0].Text = present.Join(translations.T("chat.answering"), e.By)
		last.Indent = 20
		last.Mark = widgets.Dot
		last.MarkInk = p.Blue
	}
	last.Gap = 8
	return append(lines, last)
}
