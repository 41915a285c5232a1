package window

import (
	"image/color"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/diffview"
	"skerry/ui/kit"
	"skerry/ui/theme"
	"skerry/ui/words"
)

const (
	pageSize = 200
	bodyRows = 10
)

// activity is a session's log, newest first. Selecting a line opens the whole of it.
type activity struct {
	env     kit.Env
	palette *theme.Palette

	content, opened *fyne.Container
	list            *widget.List
	note            *kit.Text

	seen     version
	entries  []core.Entry
	hasOlder bool
	loading  bool
	stale    bool
	openSeq  int64
}

// version changes whenever a session's log may have.
type version struct {
	session        string
	heard, changed time.Time
	requests       int
}

func newActivity(env kit.Env, p *theme.Palette) *activity {
	a := &activity{env: env, palette: p, opened: kit.Column(4), note: kit.NewText("", kit.Body, p.Dim).Whole()}
	a.list = widget.NewList(func() int { return len(a.entries) }, func() fyne.CanvasObject { return newEntryRow(p) }, a.drawRow)
	a.list.HideSeparators = true
	a.list.OnSelected = a.open
	a.opened.Hide()
	a.content = kit.Column(8, kit.NewText(translations.T("activity.title"), kit.Caption, p.Dim),
		kit.Grow(container.NewStack(kit.Pad(0, -8, a.list), container.NewCenter(a.note))), a.opened)
	return a
}

func (a *activity) follow(s *core.Session, requests int) {
	now := version{session: s.ID, heard: s.HeardAt, changed: s.ChangedAt, requests: requests}
	if now == a.seen {
		return
	}
	if now.session != a.seen.session {
		a.entries, a.hasOlder = nil, false
		a.close()
		a.list.ScrollToTop()
		a.list.Refresh()
	}
	a.seen = now
	a.load(0)
}

// load fetches the page before a Seq, or the newest. One is on its way at a time.
func (a *activity) load(before int64) {
	if a.loading {
		a.stale = a.stale || before == 0
		return
	}
	a.loading, a.stale = true, false
	session := a.seen.session
	kit.Ask(a.env, core.Activity{Session: session, Before: before, Limit: pageSize}, func(page []core.Entry, err error) {
		a.loading = false
		if session == a.seen.session {
			a.take(page, before, err)
		}
		if a.stale {
			a.load(0)
		}
	})
}

func (a *activity) take(page []core.Entry, before int64, err error) {
	a.note.Set("", a.palette.Dim)
	joins := -1
	if len(page) > 0 {
		joins = slices.IndexFunc(a.entries, func(e core.Entry) bool { return e.Seq == page[len(page)-1].Seq })
	}
	switch {
	case err != nil:
		a.note.Set(words.Problem(err), a.palette.Coral)
	case before != 0:
		a.entries, a.hasOlder = append(a.entries, page...), len(page) == pageSize
	case joins >= 0:
		a.entries = slices.Concat(page, a.entries[joins+1:])
	default:
		a.entries, a.hasOlder = page, len(page) == pageSize
	}
	if err == nil && len(a.entries) == 0 {
		a.note.Set(translations.T("activity.empty"), a.palette.Dim)
	}
	a.content.Refresh()
}

func (a *activity) drawRow(i widget.ListItemID, row fyne.CanvasObject) {
	row.(*entryRow).draw(a.palette, a.entries[i], a.entries[i].Seq == a.openSeq)
	if i == len(a.entries)-1 && a.hasOlder {
		a.load(a.entries[i].Seq)
	}
}

// open goes by Seq, since the list's own selection would slide as lines arrive above it.
func (a *activity) open(i widget.ListItemID) {
	entry := a.entries[i]
	wasOpen := entry.Seq == a.openSeq
	a.list.UnselectAll()
	if a.close(); wasOpen {
		return
	}
	a.openSeq = entry.Seq
	if !entry.HasBody {
		a.showBody(entry, core.Body{Text: words.Entry(entry)})
		return
	}
	kit.Ask(a.env, core.EntryBody{Seq: entry.Seq}, func(body core.Body, err error) {
		if err != nil {
			body.Text = words.Problem(err)
		}
		if a.openSeq == entry.Seq {
			a.showBody(entry, body)
		}
	})
}

func (a *activity) showBody(entry core.Entry, body core.Body) {
	p := a.palette
	lines := append(diffview.OfCall(body.Call, entry.Cwd, nil), diffview.OfText(body.Text, diffview.Plain)...)
	lines = append(lines, diffview.OfText(words.Provenance(entry.Settlement), diffview.Aside)...)
	a.opened.Show()
	kit.Fill(a.opened,
		kit.Row(8, kit.Grow(kit.NewText(words.Join(entry.At.Format(time.DateTime), entry.Call.Tool), kit.Caption, p.Dim)),
			kit.NewIconButton(p, translations.T("activity.close"), kit.Cross, kit.Quiet, a.close).Tile),
		diffview.New(p, lines, a.content.Size().Width, bodyRows))
	a.content.Refresh()
}

func (a *activity) close() {
	a.openSeq = 0
	a.opened.Hide()
	a.content.Refresh()
}

type entryRow struct {
	widget.BaseWidget
	mark       *kit.Icon
	time, text *kit.Text
}

func newEntryRow(p *theme.Palette) *entryRow {
	r := &entryRow{mark: kit.NewIcon(kit.Speck, p.Faint), time: kit.NewText("", kit.Detail, p.Faint), text: kit.NewText("", kit.Body, p.Dim)}
	r.ExtendBaseWidget(r)
	return r
}

func (r *entryRow) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(kit.Pad(3, 8, kit.Row(8, kit.AtLeast(56, 0, r.time), r.mark, kit.Grow(r.text))))
}

func (r *entryRow) draw(p *theme.Palette, e core.Entry, open bool) {
	shape, mark, ink := look(p, e)
	clock := p.Faint
	if open {
		ink, clock = p.Text, p.Text
	}
	r.time.Set(e.At.Format(time.TimeOnly), clock)
	r.mark.Set(shape, mark)
	r.text.Set(words.Entry(e), ink)
}

func look(p *theme.Palette, e core.Entry) (shape kit.Shape, mark, ink color.NRGBA) {
	switch e.Kind {
	case core.Prompted, core.Noted:
		return kit.Right, p.Text, p.Text
	case core.TurnDone:
		return kit.Tick, p.Green, p.Text
	case core.TurnFailed, core.ToolFailed:
		return kit.Triangle, p.Coral, p.Text
	case core.Asked, core.AskedInTerminal:
		if e.Settlement != nil && e.Settlement.Outcome == core.Open {
			return kit.Diamond, p.Amber, p.Text
		}
		return kit.Diamond, p.Faint, p.Text
	default:
		return kit.Speck, p.Faint, p.Dim
	}
}
