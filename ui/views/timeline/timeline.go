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
	// A page may fold into very few lines, so more are fetched until there are this many blocks to fill the view.
	leastBlocks = 40
	// measure is the widest that the text gets, since longer lines are hard to read.
	measure = 760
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
	blocks       []present.Block // of those entries
	older, newer bool            // there are entries before and after these
	found        int64
	opened       map[int64]*details // by the Seq of an action's entry
	unfolded     map[int64]bool     // the actions whose runs are open
	end, edge    widgets.Fetch[core.TimelinePage]
}

// version changes whenever a session's log may have.
type version struct {
	heard, changed     time.Time
	revision, requests int
}

// New makes a view of no session.
func New(env widgets.Env, p *theme.Palette, side float32) *View {
	v := &View{
		env:     env,
		palette: p,
		Text:    textview.New(p, side),
		note:    widgets.NewText("", widgets.Body, p.Dim).Whole().AtMost(400),
	}
	v.Text.Follows = true
	v.Text.Widest = measure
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

// Open turns to a session: to its end, or to the entry with this Seq. It marks the words of the search that found it.
func (v *View) Open(session core.Session, seq int64, words string) {
	v.session = session
	v.found = seq
	v.opened = map[int64]*details{}
	v.unfolded = map[int64]bool{}
	v.setEntries(nil)
	v.older = seq != 0
	v.newer = seq != 0
	v.end.Stop()
	v.edge.Stop()
	v.Text.MarkWords(words)
	v.Text.Open(v)
	v.say("")
	v.latest.Hide()
	if seq == 0 {
		v.fetchEnd()
		return
	}
	v.fetch(&v.edge, core.Timeline{From: seq}, func(page core.TimelinePage) {
		v.setEntries(page.Entries)
		v.newer = page.More
		v.Text.ScrollTo(0)
		v.fetchOlder(func() { v.showFound(present.NewWords(words)) })
	})
}

// showFound brings the entry that was asked for into view. It opens the entry if the words are not in sight otherwise.
func (v *View) showFound(words present.Words) {
	at := v.blockOf(v.found)
	if at < 0 {
		return
	}
	v.unfolded[v.blocks[at].Entry.Seq] = true
	v.fold()
	action := v.blocks[v.blockOf(v.found)].Action
	show := func() {
		if at := v.blockOf(v.found); at >= 0 {
			v.Text.ScrollTo(at - 1)
			v.Text.RevealMark(at)
		}
	}
	if action.Hides(words) {
		v.open(action, show)
	} else {
		show()
	}
}

// ToEnd turns to the latest, and follows it again.
func (v *View) ToEnd() {
	if v.newer {
		v.Open(v.session, 0, "")
		return
	}
	v.Text.ScrollTo(len(v.blocks) - 1)
	v.Text.ScrollBy(math.MaxInt32)
}

func (v *View) toStart() {
	if v.older {
		v.end.Stop()
		v.fetch(&v.edge, core.Timeline{First: true}, func(page core.TimelinePage) {
			v.setEntries(page.Entries)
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

// blockOf gives the index of the block that has an entry, or -1.
func (v *View) blockOf(seq int64) int {
	return slices.IndexFunc(v.blocks, func(b present.Block) bool { return b.Has(seq) })
}

func (v *View) setEntries(entries []core.Entry) {
	v.entries = entries
	v.fold()
}

func (v *View) fold() {
	v.blocks = present.Fold(v.entries, func(a present.Action) bool { return v.unfolded[a.Entry.Seq] })
}

// replace keeps what is in view where it is.
func (v *View) replace(entries []core.Entry) {
	top, _ := v.Text.InView()
	before := v.blocks
	v.setEntries(entries)
	shift := 0
	if top < len(before) {
		at := v.blockOf(before[top].Entry.Seq)
		if before[top].Open { // the line of an open run is just above its first action
			at--
		}
		if at >= 0 {
			shift = at - top
		}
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
		case joins > mostKept+pageSize && v.Text.AtEnd():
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
		v.fill()
	})
}

// fill fetches older entries while there are too few blocks to fill the view.
func (v *View) fill() {
	if v.older && len(v.blocks) < leastBlocks && len(v.entries) < mostKept && !v.edge.Pending() {
		v.fetchOlder(v.fill)
	}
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
	case v.newer && last >= len(v.blocks)-nearEdge:
		v.fetch(&v.edge, core.Timeline{From: v.entries[len(v.entries)-1].Seq}, func(page core.TimelinePage) {
			v.setEntries(slices.Concat(v.entries[:len(v.entries)-1], page.Entries))
			v.newer = page.More
			first, _ := v.Text.InView()
			v.Text.ScrollTo(first)
		})
	}
}
