package window

import (
	"slices"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
)

const historyPage = 25

// pocketHistory is the sessions that have ended, which a phone lists below the live ones.
type pocketHistory struct {
	*frame
	sessions, pinned []core.Session
	more, narrow     widgets.Button
	changed          func()

	filter      present.PastFilter
	wanted      int
	seen        core.PastVersion
	fetch       widgets.Fetch[[]core.Session]
	pinnedFetch widgets.Fetch[[]core.Session]
}

func newPocketHistory(f *frame, changed func()) *pocketHistory {
	h := &pocketHistory{frame: f, changed: changed, wanted: historyPage}
	h.more = widgets.NewButton(f.palette, translations.T("history.more"), widgets.Quiet, func() {
		h.wanted += max(historyPage, h.wanted/2) // so that the oldest are a few presses away
		h.load()
	})
	h.narrow = widgets.NewIconButton(
		f.palette,
		translations.T("list.filter"),
		widgets.Funnel,
		widgets.Quiet,
		h.offerFilters,
	)
	return h
}

func (h *pocketHistory) hasMore() bool { return len(h.sessions) == h.wanted }

func (h *pocketHistory) isFiltered() bool { return h.filter != present.PastFilter{} }

func (h *pocketHistory) follow() {
	version := h.snapshot.PastVersion()
	if version == h.seen {
		return
	}
	h.seen = version
	h.load()
	h.pinnedFetch.Ask(h.env, core.PinnedHistory{}, func(pinned []core.Session, err error) {
		if err == nil {
			h.pinned = pinned
			h.changed()
		}
	})
}

func (h *pocketHistory) load() {
	env := h.env
	env.Client = core.WithPaging(env.Client)
	query := core.History{HistoryFilter: h.filter.At(env.Now()), Limit: h.wanted}
	h.fetch.Ask(env, query, func(sessions []core.Session, err error) {
		if err == nil { // or what is there stays, and the top line says that it is old
			h.sessions = sessions
			h.changed()
		}
	})
}

func (h *pocketHistory) offerFilters() {
	widgets.Ask(h.env, core.HistoryKinds{}, func(kinds []core.Session, err error) {
		h.report(err)
		var commands []widgets.Command
		for _, menu := range h.filter.Menus(kinds, h.snapshot.Machines) {
			// A phone has no sessions of its own.
			menu.Choices = slices.DeleteFunc(menu.Choices, func(c present.PastChoice) bool { return c.Filter.Here })
			label := present.Join(menu.Name, menu.Choices[menu.Chosen(h.filter)].Label)
			commands = append(commands, widgets.Command{Label: label, Run: func() { h.offerChoices(menu) }})
		}
		if err == nil {
			widgets.ShowMenu(h.palette, h.canvas, widgets.AreaOf(h.narrow.Tile), commands)
		}
	})
}

func (h *pocketHistory) offerChoices(menu present.PastMenu) {
	var commands []widgets.Command
	for i, choice := range menu.Choices {
		choose := func() {
			h.filter = choice.Filter
			h.wanted = historyPage
			h.load()
		}
		commands = append(commands, widgets.Command{Label: choice.Label, Checked: i == menu.Chosen(h.filter), Run: choose})
	}
	widgets.ShowMenu(h.palette, h.canvas, widgets.AreaOf(h.narrow.Tile), commands)
}
