package window

import (
	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// header says what a session is and how it stands. Its buttons last, so that the keyboard stays on them.
type header struct {
	*frame
	content, top, facts, stateRow, tags, chip *fyne.Container
	title, about, status, usage, proof        *widgets.Text
	mark, ring, proofMark                     *widgets.Icon
	evidence, details                         *fyne.Container
	carry                                     *carryRow
	hosted                                    *hostedRow
	stop, mute, unmute, changes, jump, resume widgets.Button

	session          core.Session
	shownTags, way   string
	compact, swapped bool

	// On a phone.
	where *widgets.Text
	views *widgets.Choices
}

func newHeader(f *frame, toggleChanges func(), look func(way string)) *header {
	p := f.palette
	text := func(face widgets.Face) *widgets.Text { return widgets.NewText("", face, p.Dim) }
	h := &header{
		frame:     f,
		tags:      widgets.Row(4),
		chip:      widgets.Stack(),
		title:     text(widgets.Title),
		about:     text(widgets.Detail),
		status:    text(widgets.Body),
		usage:     text(widgets.Detail),
		proof:     text(widgets.Body),
		where:     text(widgets.Detail),
		mark:      widgets.NewIcon(widgets.Ring, p.Faint),
		ring:      widgets.NewIcon(widgets.Ring, p.Faint),
		proofMark: widgets.NewIcon(widgets.Ring, p.Faint),
	}
	muting := func(muted bool) func() {
		return func() { f.env.Send(core.Mute{Session: h.session.ID, Muted: muted}, f.report) }
	}
	h.stop = widgets.NewButton(p, translations.T("session.stop"), widgets.Ordinary, func() {
		f.env.Send(core.Stop{Session: h.session.ID}, f.report)
	})
	h.mute = widgets.NewIconButton(p, translations.T("session.mute"), widgets.Bell, widgets.Quiet, muting(true))
	h.unmute = widgets.NewIconButton(p, translations.T("session.unmute"), widgets.BellOff, widgets.Ordinary, muting(false))
	h.changes = widgets.NewButton(p, translations.T("session.changes"), widgets.Ordinary, toggleChanges)
	h.jump = widgets.NewButton(p, translations.T("session.jump"), widgets.Ordinary, func() {
		f.env.Jump(h.session.ID, f.report)
	})
	h.resume = widgets.NewButton(p, translations.T("session.resume"), widgets.Ordinary, func() {
		h.resume.Enable(false)
		f.resume(h.session.ID, func() { h.resume.Enable(true) })
	})
	h.hosted = newHostedRow(f, &h.session, look)
	h.carry = newCarryRow(f, &h.session)
	rename := widgets.NewIconButton(p, translations.T("session.rename"), widgets.Pencil, widgets.Quiet, func() {
		f.rename(h.session)
	})
	h.top = widgets.Row(4,
		h.chip,
		widgets.Grow(widgets.Pad(0, 4, h.title)),
		rename.Tile,
		h.mute.Tile,
		h.unmute.Tile,
		h.changes.Tile,
		h.jump.Tile,
		h.resume.Tile,
		h.stop.Tile,
	)
	h.facts = widgets.Row(8, widgets.Grow(h.about), h.tags)
	h.stateRow = widgets.Row(6, h.mark, widgets.Grow(h.status))
	h.evidence = widgets.Row(6, h.proofMark, widgets.Grow(h.proof))
	h.details = widgets.Column(6, widgets.AtLeast(0, 18, h.facts), widgets.Row(6, h.ring, widgets.Grow(h.usage)))
	h.content = widgets.Column(6, h.top, h.hosted.content, h.details, h.stateRow, h.evidence, h.carry.content)
	if theme.Touch {
		h.forTouch(rename, look)
	}
	return h
}

func (h *header) draw(s *core.Session, not core.DisabledReasons) {
	p := h.palette
	h.session = *s
	if mode := present.Mode(s.Mode); s.Badge+mode != h.shownTags {
		h.shownTags = s.Badge + mode
		widgets.Fill(h.chip, widgets.Chip(p, present.SafeLine(s.Badge)))
		widgets.Fill(h.tags)
		if mode != "" {
			widgets.Fill(h.tags, widgets.Tag(p, mode))
		}
	}
	h.title.Set(present.Title(s), p.Text)
	h.about.Set(present.Join(s.Machine, s.Label, s.Model, s.Branch, present.PathTail(s.Cwd)), p.Dim)
	h.where.Set(present.Place(s), p.Dim)
	h.ring.Set(widgets.ContextRing(p, s.Usage))
	h.usage.Set(present.Join(present.Fill(s.Usage), present.Spent(s.Usage)), p.Dim)
	h.mark.Set(widgets.ShapeOf(s.DisplayState()), p.Of(s.DisplayState()))
	status := []string{present.Status(h.snapshot, s, h.env.Now()), s.Question}
	parts, worrying := present.Evidence(s.Evidence)
	switch {
	case s.State == core.Done:
		status = append(status, parts[0])
	case !s.Live():
		status = append(status, present.Moment(s.HeardAt))
	case s.Stopping && not.StopsAtNextTool:
		status = append(status, translations.T("stop.halts"))
	case s.Busy() && not.Stop != nil && !not.Stop.Is(core.ErrNotBusy):
		status = append(status, not.Stop.Error())
	}
	h.status.Set(present.Join(status...), p.Wording(s.DisplayState()))
	h.drawTests(s.Evidence, present.Sentence(present.Join(parts[1:]...)), worrying)
	widgets.ShowIf(s.State == core.Done && h.way == asTimeline, h.evidence) // a terminal must keep its size
	widgets.ShowIf(h.env.Jump != nil && s.HasTerminal() && s.Hosting.Terminal == "", h.jump.Tile)
	widgets.ShowIf(!s.Live() && not.Resume == nil && not.Send != nil, h.resume.Tile)
	h.hosted.draw(s, h.way, not.Worktree)
	widgets.ShowIf(!h.compact && (!h.short() || !h.snapshot.Asks(s.ID)), h.details)
	h.carry.draw(s)
	widgets.ShowIf(h.details.Visible() || len(s.Relations) > 0 || s.AtLimit, h.carry.content)
	widgets.ShowIf(s.Busy() && not.Stop == nil, h.stop.Tile)
	widgets.ShowIf(s.Live() && !s.Muted, h.mute.Tile)
	widgets.ShowIf(s.Live() && s.Muted, h.unmute.Tile)
	if theme.Touch {
		h.drawForTouch(s)
	}
	for _, c := range []*fyne.Container{h.content, h.top, h.facts} {
		widgets.Arrange(c)
	}
}

func (h *header) drawTests(e core.Evidence, text string, worrying bool) {
	p := h.palette
	shape := widgets.Ring
	mark := p.Faint
	ink := p.Dim
	switch {
	case worrying:
		shape = widgets.Triangle
		mark = p.Amber
		ink = p.Amber
	case e.Result == core.TestsPassed:
		shape = widgets.Tick
		mark = p.Green
	}
	h.proofMark.Set(shape, mark)
	h.proof.Set(text, ink)
}
