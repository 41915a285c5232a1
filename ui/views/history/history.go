// Package history is the page of the sessions that have ended.
package history

import (
	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present/triage"
	"skerry/ui/views/sessionlist"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	pageSize = 50
	margin   = 16
	moreKind = "more"
)

// A Page lists past sessions, latest first. Its methods run on the loop.
type Page struct {
	Content *fyne.Container

	env     widgets.Env
	palette *theme.Palette
	open    func(session string)
	list    *widgets.List
	empty   *fyne.Container

	snapshot *core.Snapshot
	sessions map[string]*core.Session
	wanted   int
	seen     core.PastVersion
	fetch    widgets.Fetch[[]core.Session]
}

// New makes the page. It calls open with a session that the user has picked.
func New(env widgets.Env, p *theme.Palette, open func(session string)) *Page {
	env.Client = core.WithPaging(env.Client)
	h := &Page{env: env, palette: p, open: open, wanted: pageSize}
	h.list = widgets.NewList(2, margin, h.buildRow)
	h.empty = widgets.Empty(p, translations.T("history.title"), translations.T("history.none"))
	h.empty.Hide()
	title := widgets.Pad(margin, margin+8, widgets.NewText(translations.T("history.title"), widgets.Heading, p.Text))
	h.Content = widgets.Column(0, title, widgets.Grow(widgets.Stack(h.list.Content, h.empty)))
	return h
}

// Render fetches the sessions again if they may have changed.
func (h *Page) Render(snapshot *core.Snapshot) {
	h.snapshot = snapshot
	if version := snapshot.PastVersion(); version != h.seen {
		h.seen = version
		h.load()
	}
}

// Leave stops all fetching, until the next [Page.Render].
func (h *Page) Leave() {
	h.fetch.Stop()
	h.seen = core.PastVersion{}
}

func (h *Page) load() {
	h.fetch.Ask(h.env, core.History{Limit: h.wanted}, func(sessions []core.Session, _ error) {
		h.sessions = make(map[string]*core.Session, len(sessions))
		var keys []widgets.RowKey
		for i := range sessions {
			h.sessions[sessions[i].ID] = &sessions[i]
			keys = append(keys, widgets.RowKey{ID: sessions[i].ID})
		}
		if len(sessions) == h.wanted {
			keys = append(keys, widgets.RowKey{Kind: moreKind})
		}
		widgets.ShowIf(len(keys) == 0, h.empty)
		h.list.Set(keys)
	})
}

func (h *Page) buildRow(key widgets.RowKey) widgets.ListRow {
	if key.Kind == moreKind {
		more := widgets.NewButton(h.palette, translations.T("history.more"), widgets.Quiet, func() {
			h.wanted += max(pageSize, h.wanted/2) // so that the oldest are a few presses away
			h.load()
		})
		return widgets.ListRow{Object: more.Tile}
	}
	row := sessionlist.NewRow(h.palette, h.sessions[key.ID])
	row.Tile.OnTapped = func() { h.open(key.ID) }
	row.Tile.OnFocused = func() { h.list.Reveal(key) }
	return widgets.ListRow{Object: row.Tile, Update: func() {
		row.Draw(h.snapshot, triage.RowOf(h.snapshot, h.sessions[key.ID]), h.env)
	}}
}
