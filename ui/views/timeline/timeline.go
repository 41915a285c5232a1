// Package timeline shows all that has happened in a session.
package timeline

import (
	"math"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

const (
	pageSize = 150
	mostKept = 1000 // while it is followed
	// The next page is fetched when the view comes this near the end of what is there.
	nearEdge = 20
)

// A View is one session's timeline. It holds a run of entries, and fetches more as it is scrolled.
type View struct {
	Content *fyne.Container
	Text    *textview.View
	// OpenSession turns to another one.
	OpenSession func(id string)

	env     widgets.Env
	palette *theme.Palette
	note    *widgets.Text
	latest  widgets.Button

	session      core.Session
	seen         version
	entries      []core.Entry
	older, newer bool // there are entries before and after these
	found        int64
	opened       map[int64]*details
	end, edge    widgets.Fetch[core.TimelinePage]
}

// version changes whenever a session's log may have.
type version struct {
	heard, changed     time.Time
	revision, requests int
}

// details are what an opened entry shows, once they have come.
type details struct{ call, result core.Body }

// New makes a view of no session.
func New(env widgets.Env, p *theme.Palette, side float32) *View {
	v := &View{
		env:     env,
		palette: p,
		Text:    textview.New(p, side),
		note:    widgets.NewText("", widgets.Body, p.Dim).Whole().AtMost(400),
	}
	v.Text.Follows = true
	v.Text.OnScrolled = v.scrolled
	v.Text.OnHome = v.toStart
	v.latest = widgets.NewButton(p, translations.T("timeline.latest"), widgets.Ordinary, v.ToEnd)
	v.latest.Hide()
	v.Content = widgets.Stack(
		v.Text,
		container.NewCenter(v.note),
		widgets.Column(0, widgets.Space(), widgets.Pad(4, side, widgets.Row(0, widgets.Space(), v.latest.Tile))),
	)
	return v
}

// Open turns to a session: to its end, or to the entry with this Seq.
func (v *View) Open(session core.Session, seq int64) {
	v.session = session
	v.entries = nil
	v.found = seq
	v.opened = map[int64]*details{}
	v.older = seq != 0
	v.newer = seq != 0
	v.end.Stop()
	v.edge.Stop()
	v.Text.Open(v)
	v.say("")
	v.latest.Hide()
	if seq == 0 {
		v.fetchEnd()
		return
	}
	v.fetch(&v.edge, core.Timeline{From: seq}, func(page core.TimelinePage) {
		v.entries = page.Entries
		v.newer = page.More
		v.Text.ScrollTo(0)
		v.fetchOlder(func() { v.Text.ScrollTo(max(v.indexOf(seq)-1, 0)) })
	})
}

// ToEnd turns to the latest, and follows it again.
func (v *View) ToEnd() {
	if v.newer {
		v.Open(v.session, 0)
		return
	}
	v.Text.ScrollTo(len(v.entries) - 1)
	v.Text.ScrollBy(math.MaxInt32)
}

func (v *View) toStart() {
	if v.older {
		v.end.Stop()
		v.fetch(&v.edge, core.Timeline{First: true}, func(page core.TimelinePage) {
			v.entries = page.Entries
			v.older = false
			v.newer = page.More
			v.Text.ScrollTo(0)
		})
	}
}

// Follow fetches what is new in the session.
func (v *View) Follow(session core.Session, requests int) {
	now := version{session.HeardAt, session.ChangedAt, session.Revision, requests}
	streamed := session.Streaming != v.session.Streaming
	v.session = session
	if streamed {
		v.Text.Update(v, 0)
	}
	if now != v.seen && !v.newer {
		v.seen = now
		v.fetchEnd()
	}
}

func (v *View) say(text string) {
	v.note.Set(text, v.palette.Dim)
	v.Content.Refresh()
}

func (v *View) fetch(through *widgets.Fetch[core.TimelinePage], q core.Timeline, take func(core.TimelinePage)) {
	q.Session = v.session.ID
	q.Limit = pageSize
	through.Ask(v.env, q, func(page core.TimelinePage, err error) {
		note := ""
		if err != nil {
			note = present.Problem(err)
		} else {
			take(page)
			if len(v.entries) == 0 {
				note = translations.T("timeline.empty")
			}
		}
		if note != v.note.String() {
			v.say(note)
		}
		widgets.ShowIf(len(v.entries) > 0 && (v.newer || !v.Text.AtEnd()), v.latest.Tile)
	})
}

func (v *View) indexOf(seq int64) int {
	return slices.IndexFunc(v.entries, func(e core.Entry) bool { return e.Seq == seq })
}

// replace keeps what is in view where it is.
func (v *View) replace(entries []core.Entry) {
	shift := 0
	top, _ := v.Text.InView()
	before := v.entries
	v.entries = entries
	if top < len(before) && v.indexOf(before[top].Seq) >= 0 {
		shift = v.indexOf(before[top].Seq) - top
	}
	v.Text.Update(v, shift)
}

func (v *View) fetchEnd() {
	v.fetch(&v.end, core.Timeline{}, func(page core.TimelinePage) {
		joins := -1
		if len(page.Entries) > 0 {
			joins = v.indexOf(page.Entries[0].Seq)
		}
		switch {
		case joins > mostKept && v.Text.AtEnd():
			v.older = true
			v.replace(page.Entries)
		case joins >= 0:
			v.older = v.older || joins == 0 && page.More
			v.replace(slices.Concat(v.entries[:joins], page.Entries))
		case len(v.entries) > 0 && page.More && !v.Text.AtEnd():
			v.newer = true // more has happened than a page holds, while the user reads
		default:
			v.older = page.More
			v.replace(page.Entries)
		}
		v.refreshOpened()
	})
}

func (v *View) fetchOlder(then func()) {
	if len(v.entries) > 0 {
		v.fetch(&v.edge, core.Timeline{Before: v.entries[0].Seq}, func(page core.TimelinePage) {
			v.older = page.More
			v.replace(slices.Concat(page.Entries, v.entries))
			then()
		})
	}
}

func (v *View) scrolled() {
	widgets.ShowIf(v.newer || !v.Text.AtEnd(), v.latest.Tile)
	switch first, last := v.Text.InView(); {
	case v.edge.Pending() || len(v.entries) == 0:
	case v.older && first < nearEdge:
		v.fetchOlder(func() {})
	case v.newer && last >= len(v.entries)-nearEdge:
		v.fetch(&v.edge, core.Timeline{From: v.entries[len(v.entries)-1].Seq}, func(page core.TimelinePage) {
			v.entries = slices.Concat(v.entries[:len(v.entries)-1], page.Entries)
			v.newer = page.More
			first, _ := v.Text.InView()
			v.Text.ScrollTo(first)
		})
	}
}

func (v *View) toggle(e core.Entry) {
	if v.opened[e.Seq] != nil {
		delete(v.opened, e.Seq)
		v.Text.Refresh()
		return
	}
	v.open(e, v.reveal(e))
}

// reveal gives what brings an entry that has grown into view.
func (v *View) reveal(e core.Entry) func() {
	return func() { v.Text.Reveal(v.indexOf(e.Seq)) }
}

// open shows what the entry has at once, and its bodies when they come.
func (v *View) open(e core.Entry, grown func()) {
	opened := v.opened
	opened[e.Seq] = &details{call: core.Body{Text: e.Text, Call: e.Call}}
	load := func(from *core.Entry, into func(*details) *core.Body) {
		if from == nil {
			return
		}
		*into(opened[e.Seq]) = core.Body{Text: from.Text, Call: from.Call}
		if from.HasBody {
			widgets.Ask(v.env, core.EntryBody{Session: v.session.ID, Seq: from.Seq}, func(body core.Body, err error) {
				if now := opened[e.Seq]; now != nil && err == nil { // or the entry's own short form stays
					fuller := *now
					*into(&fuller) = body
					opened[e.Seq] = &fuller
					grown()
				}
			})
		}
	}
	load(&e, func(d *details) *core.Body { return &d.call })
	load(e.Result, func(d *details) *core.Body { return &d.result })
	grown()
}

// refreshOpened fetches the result of a tool that was opened while it ran.
func (v *View) refreshOpened() {
	for seq, d := range v.opened {
		at := v.indexOf(seq)
		lacksResult := d.result.Call.Tool == "" && d.result.Text == "" && d.result.Call.Changes == nil
		if at >= 0 && v.entries[at].Result != nil && lacksResult {
			v.open(v.entries[at], v.Text.Refresh)
		}
	}
}
