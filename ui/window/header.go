package window

import (
	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/kit"
	"skerry/ui/meter"
	"skerry/ui/plain"
	"skerry/ui/theme"
	"skerry/ui/words"
)

// header says what a session is and how it stands. Its buttons last, so that the keyboard stays on them.
type header struct {
	*frame
	content, top, facts, standing, tags, chip *fyne.Container
	title, about, status, usage, proof        *kit.Text
	mark, ring, proofMark                     *kit.Icon
	evidence, details                         *fyne.Container
	carry                                     *carryRow
	hosted                                    *hostedRow
	stop, mute, unmute, changes, jump, resume kit.Button

	session          core.Session
	shownTags, way   string
	compact, swapped bool

	// On a phone.
	where *kit.Text
	views *kit.Choices
}

func newHeader(f *frame, toggleChanges func(), look func(way string)) *header {
	p := f.palette
	text := func(face kit.Face) *kit.Text { return kit.NewText("", face, p.Dim) }
	h := &header{
		frame: f, tags: kit.Row(4), chip: kit.Stack(), title: text(kit.Title), about: text(kit.Detail), status: text(kit.Body), usage: text(kit.Detail), proof: text(kit.Body), where: text(kit.Detail),
		mark: kit.NewIcon(kit.Ring, p.Faint), ring: kit.NewIcon(kit.Ring, p.Faint), proofMark: kit.NewIcon(kit.Ring, p.Faint),
	}
	muting := func(muted bool) func() {
		return func() { f.env.Send(core.Mute{Session: h.session.ID, Muted: muted}, f.report) }
	}
	h.stop = kit.NewButton(p, translations.T("session.stop"), kit.Ordinary, func() { f.env.Send(core.Stop{Session: h.session.ID}, f.report) })
	h.mute = kit.NewIconButton(p, translations.T("session.mute"), kit.Bell, kit.Quiet, muting(true))
	h.unmute = kit.NewIconButton(p, translations.T("session.unmute"), kit.BellOff, kit.Ordinary, muting(false))
	h.changes = kit.NewButton(p, translations.T("session.changes"), kit.Ordinary, toggleChanges)
	h.jump = kit.NewButton(p, translations.T("session.jump"), kit.Ordinary, func() { f.env.Jump(h.session.ID, f.report) })
	h.resume = kit.NewButton(p, translations.T("session.resume"), kit.Ordinary, func() {
		h.resume.Enable(false)
		f.resume(h.session.ID, func() { h.resume.Enable(true) })
	})
	h.hosted, h.carry = newHostedRow(f, &h.session, look), newCarryRow(f, &h.session)
	rename := kit.NewIconButton(p, translations.T("session.rename"), kit.Pencil, kit.Quiet, func() { f.rename(h.session) })
	h.top = kit.Row(4, h.chip, kit.Grow(kit.Pad(0, 4, h.title)), rename.Tile, h.mute.Tile, h.unmute.Tile, h.changes.Tile, h.jump.Tile, h.resume.Tile, h.stop.Tile)
	h.facts = kit.Row(8, kit.Grow(h.about), h.tags)
	h.standing, h.evidence = kit.Row(6, h.mark, kit.Grow(h.status)), kit.Row(6, h.proofMark, kit.Grow(h.proof))
	h.details = kit.Column(6, kit.AtLeast(0, 18, h.facts), kit.Row(6, h.ring, kit.Grow(h.usage)))
	h.content = kit.Column(6, h.top, h.hosted.content, h.details, h.standing, h.evidence, h.carry.content)
	if theme.Touch {
		h.forTouch(rename, look)
	}
	return h
}

func (h *header) draw(s *core.Session, not core.Inabilities) {
	p := h.palette
	h.session = *s
	if mode := words.Mode(s.Mode); s.Chip+mode != h.shownTags {
		h.shownTags = s.Chip + mode
		kit.Fill(h.chip, kit.Chip(p, plain.Line(s.Chip)))
		if kit.Fill(h.tags); mode != "" {
			kit.Fill(h.tags, kit.Tag(p, mode))
		}
	}
	h.title.Set(words.Title(s), p.Text)
	h.about.Set(words.Join(s.Machine, s.Label, s.Model, s.Branch, words.PathTail(s.Cwd)), p.Dim)
	h.where.Set(words.Place(s), p.Dim)
	h.ring.Set(meter.Ring(p, s.Usage))
	h.usage.Set(words.Join(words.Fill(s.Usage), words.Spent(s.Usage)), p.Dim)
	h.mark.Set(kit.ShapeOf(s.Outlook()), p.Of(s.Outlook()))
	status := []string{words.Status(h.snapshot, s, h.env.Now()), s.Question}
	parts, worrying := words.Evidence(s.Evidence)
	switch {
	case s.State == core.Done:
		status = append(status, parts[0])
	case !s.Live():
		status = append(status, words.Moment(s.HeardAt))
	case s.Stopping && not.Halts:
		status = append(status, translations.T("stop.halts"))
	case s.Busy() && not.Stop != nil && !not.Stop.Is(core.ErrNotBusy):
		status = append(status, not.Stop.Error())
	}
	h.status.Set(words.Join(status...), p.Wording(s.Outlook()))
	h.drawTests(s.Evidence, words.Sentence(words.Join(parts[1:]...)), worrying)
	kit.ShowIf(s.State == core.Done && h.way == asTimeline, h.evidence) // a terminal must keep its size
	kit.ShowIf(h.env.Jump != nil && s.HasTerminal() && s.Hosting.Terminal == "", h.jump.Tile)
	kit.ShowIf(!s.Live() && not.Resume == nil && not.Send != nil, h.resume.Tile)
	h.hosted.draw(s, h.way, not.Worktree)
	kit.ShowIf(!h.compact && (!h.short() || !h.snapshot.Asks(s.ID)), h.details)
	h.carry.draw(s)
	kit.ShowIf(h.details.Visible() || len(s.Ties) > 0 || s.AtLimit, h.carry.content)
	kit.ShowIf(s.Busy() && not.Stop == nil, h.stop.Tile)
	kit.ShowIf(s.Live() && !s.Muted, h.mute.Tile)
	kit.ShowIf(s.Live() && s.Muted, h.unmute.Tile)
	if theme.Touch {
		h.drawForTouch(s)
	}
	for _, c := range []*fyne.Container{h.content, h.top, h.facts} {
		kit.Arrange(c)
	}
}

func (h *header) drawTests(e core.Evidence, text string, worrying bool) {
	p := h.palette
	shape, mark, ink := kit.Ring, p.Faint, p.Dim
	switch {
	case worrying:
		shape, mark, ink = kit.Triangle, p.Amber, p.Amber
	case e.Result == core.TestsPassed:
		shape, mark = kit.Tick, p.Green
	}
	h.proofMark.Set(shape, mark)
	h.proof.Set(text, ink)
}
