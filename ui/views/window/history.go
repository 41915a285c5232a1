package window

import (
	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/widgets"
)

const historyPage = 25

// history is the sessions that have ended, and the import that finds more of them.
type history struct {
	*frame
	sessions []core.Session
	more     widgets.Button
	changed  func()

	progress, bar *fyne.Container
	caption       *widgets.Text
	pause, resume widgets.Button

	wanted int
	seen   [3]int
	shown  core.ImportProgress
	fetch  widgets.Fetch[[]core.Session]
}

func newHistory(f *frame, changed func()) *history {
	p := f.palette
	h := &history{
		frame:   f,
		changed: changed,
		wanted:  historyPage,
		seen:    [3]int{-1},
		bar:     widgets.Stack(),
		caption: widgets.NewText("", widgets.Detail, p.Dim),
	}
	h.more = widgets.NewButton(p, translations.T("history.more"), widgets.Quiet, func() {
		h.wanted += max(historyPage, h.wanted/2) // so that the oldest are a few presses away
		h.load()
	})
	pausing := func(paused bool) func() { return func() { f.env.Send(core.PauseImport{Paused: paused}, f.report) } }
	h.pause = widgets.NewButton(p, translations.T("history.pause"), widgets.Quiet, pausing(true))
	h.resume = widgets.NewButton(p, translations.T("history.resume"), widgets.Quiet, pausing(false))
	h.progress = widgets.Row(4, widgets.Grow(widgets.Column(6, h.caption, h.bar)), h.pause.Tile, h.resume.Tile)
	h.progress.Hide()
	return h
}

func (h *history) hasMore() bool { return len(h.sessions) == h.wanted }

func (h *history) follow() {
	now := [3]int{h.snapshot.HistoryVersion, len(h.snapshot.Sessions)}
	for i := range h.snapshot.Sessions {
		if h.snapshot.Sessions[i].Live() {
			now[2]++
		}
	}
	if now != h.seen {
		h.seen = now
		h.load()
	}
	if progress := h.snapshot.Import; progress != h.shown {
		h.shown = progress
		h.caption.Set(translations.T("history.progress", "Done", progress.Done, "Total", progress.Total), h.palette.Dim)
		share := float64(progress.Done) / float64(max(progress.Total, 1))
		widgets.Fill(h.bar, widgets.Bar(share, h.palette.Blue, h.palette.Hover))
		widgets.ShowIf(progress.Total > 0, h.progress)
		widgets.ShowIf(progress.Paused, h.resume.Tile)
		widgets.ShowIf(!progress.Paused, h.pause.Tile)
		h.progress.Refresh()
	}
}

func (h *history) load() {
	env := h.env
	env.Client = core.WithPaging(env.Client)
	h.fetch.Ask(env, core.History{Limit: h.wanted}, func(sessions []core.Session, _ error) {
		h.sessions = sessions
		h.changed()
	})
}
