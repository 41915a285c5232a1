package window

import (
	"skerry/core"
	"skerry/translations"
	"skerry/ui/widgets"
)

const historyPage = 25

// pocketHistory is the sessions that have ended, which a phone lists below the live ones.
type pocketHistory struct {
	*frame
	sessions []core.Session
	more     widgets.Button
	changed  func()

	wanted int
	seen   core.PastVersion
	fetch  widgets.Fetch[[]core.Session]
}

func newPocketHistory(f *frame, changed func()) *pocketHistory {
	h := &pocketHistory{frame: f, changed: changed, wanted: historyPage}
	h.more = widgets.NewButton(f.palette, translations.T("history.more"), widgets.Quiet, func() {
		h.wanted += max(historyPage, h.wanted/2) // so that the oldest are a few presses away
		h.load()
	})
	return h
}

func (h *pocketHistory) hasMore() bool { return len(h.sessions) == h.wanted }

func (h *pocketHistory) follow() {
	if version := h.snapshot.PastVersion(); version != h.seen {
		h.seen = version
		h.load()
	}
}

func (h *pocketHistory) load() {
	env := h.env
	env.Client = core.WithPaging(env.Client)
	h.fetch.Ask(env, core.History{Limit: h.wanted}, func(sessions []core.Session, _ error) {
		h.sessions = sessions
		h.changed()
	})
}
