// Package history is the page of the sessions that have ended.
package history

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/present/triage"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	pageSize = 50
	margin   = 24
)

// The columns are the time, the task, its result, the project and the agent.
var columns = []widgets.TableColumn{{Width: 56}, {Share: 5}, {Share: 4}, {Share: 3}, {Width: 24, Right: true}}

// A Host is the window that the page is in.
type Host struct {
	widgets.Env
	Palette *theme.Palette
	Canvas  fyne.Canvas
	// Open turns to a session that the user has picked.
	Open func(session string)
	// Commands gives what else can be done with a session.
	Commands func(core.Session, core.DisabledReasons) []widgets.Command
	// Report shows an error, and does nothing for nil.
	Report func(error)
}

// A Page lists past sessions by day, latest first. Its methods run on the loop.
type Page struct {
	Content *fyne.Container

	host       Host
	top, empty *fyne.Container
	filters    *filters
	table      *widgets.Table

	snapshot *core.Snapshot
	wanted   int
	seen     core.PastVersion
	day      int // of the year, since the headings and the periods change at midnight
	fetch    widgets.Fetch[[]core.Session]
	offers   widgets.Fetch[core.DisabledReasons]
}

// New makes the page.
func New(host Host) *Page {
	p := host.Palette
	host.Client = core.WithPaging(host.Client)
	h := &Page{host: host, wanted: pageSize, table: widgets.NewTable(p, margin), empty: widgets.Stack()}
	h.filters = newFilters(host, func() {
		h.wanted = pageSize
		h.table.ScrollToTop()
		h.load()
	})
	title := widgets.NewText(translations.T("history.title"), widgets.Heading, p.Text)
	h.top = widgets.Row(8, widgets.Grow(title), h.filters.content)
	h.filters.resized = func() { widgets.Arrange(h.top) }
	body := widgets.Stack(h.table.Content, widgets.Yielding(h.empty))
	h.Content = widgets.Column(
		0,
		container.New(layout.NewCustomPaddedLayout(16, 0, margin, margin), h.top),
		widgets.Grow(body),
	)
	return h
}

// Render fetches the sessions again if they may have changed.
func (h *Page) Render(snapshot *core.Snapshot) {
	h.snapshot = snapshot
	day := h.host.Now().YearDay()
	if version := snapshot.PastVersion(); version != h.seen || day != h.day {
		h.seen = version
		h.day = day
		h.load()
		h.filters.load(snapshot.Machines)
	}
}

// Leave stops all fetching, until the next [Page.Render].
func (h *Page) Leave() {
	h.fetch.Stop()
	h.offers.Stop()
	h.filters.fetch.Stop()
	h.seen = core.PastVersion{}
}

func (h *Page) load() {
	query := core.History{HistoryFilter: h.filters.filter.At(h.host.Now()), Limit: h.wanted}
	h.fetch.Ask(h.host.Env, query, func(sessions []core.Session, err error) {
		h.table.Set(h.rows(sessions))
		h.drawEmpty(len(sessions) == 0, err)
		if h.host.Canvas.Focused() == nil && h.host.Canvas.Overlays().Top() == nil {
			h.table.Focus()
		}
	})
}

func (h *Page) drawEmpty(empty bool, err error) {
	p := h.host.Palette
	title := translations.T("history.title")
	widgets.ShowIf(empty, h.empty)
	switch {
	case !empty:
	case err != nil:
		widgets.Fill(h.empty, widgets.Empty(p, translations.T("dialog.failed"), present.Problem(err)))
	case h.filters.filter != present.PastFilter{}:
		showAll := widgets.NewButton(p, translations.T("list.showAll"), widgets.Ordinary, h.filters.clear)
		widgets.Fill(h.empty, widgets.Empty(p, title, translations.T("history.noMatch"), showAll.Tile))
	default:
		widgets.Fill(h.empty, widgets.Empty(p, title, translations.T("history.none")))
	}
}

func (h *Page) rows(sessions []core.Session) (rows []widgets.TableRow) {
	p := h.host.Palette
	headed := map[string]bool{}
	for i := range sessions {
		s := &sessions[i]
		if day := s.HeardAt.Local().Format(time.DateOnly); !headed[day] {
			headed[day] = true
			name := widgets.Cell{Text: present.DayName(s.HeardAt, h.host.Now()), Face: widgets.Caption, Ink: p.Dim}
			rows = append(rows, widgets.TextRow(day, true, name))
		}
		rows = append(rows, h.row(s))
	}
	if len(sessions) == h.wanted {
		label := translations.T("history.more")
		more := widgets.TextRow("more", false, widgets.Cell{Text: label, Face: widgets.Strong, Ink: p.Dim})
		more.Name = label
		more.Open = func() { h.showMore(sessions[len(sessions)-1].ID) }
		rows = append(rows, more)
	}
	return rows
}

// showMore lengthens the list. The keyboard stays at what was its last session.
func (h *Page) showMore(last string) {
	h.table.FocusOn(last)
	h.wanted += max(pageSize, h.wanted/2) // so that the oldest are a few presses away
	h.load()
}

func (h *Page) row(s *core.Session) widgets.TableRow {
	p := h.host.Palette
	cells := func() []widgets.Cell {
		title := widgets.Cell{Text: present.Title(s), Face: widgets.Body, Ink: p.Text, MarkInk: p.Dim}
		if s.Pinned {
			title.Mark = widgets.Pin
		}
		return []widgets.Cell{
			{Text: present.Clock(s.HeardAt), Face: widgets.Detail, Ink: p.Dim},
			title,
			{Text: present.PastResult(s), Face: widgets.Body, Ink: p.Dim},
			{Text: present.Place(s), Face: widgets.Detail, Ink: p.Dim},
			{Text: present.SafeLine(s.Badge), Face: widgets.Caption, Ink: p.Faint},
		}
	}
	return widgets.TableRow{
		ID:      s.ID,
		Columns: columns,
		Cells:   cells,
		Name:    present.Title(s),
		Open:    func() { h.host.Open(s.ID) },
		Menu:    func(anchor widgets.Area) { h.showMenu(s, anchor) },
		Key: func(name fyne.KeyName) bool {
			if name == fyne.KeyP {
				h.pinCommand(s).Run()
			}
			return name == fyne.KeyP
		},
	}
}

func (h *Page) showMenu(s *core.Session, anchor widgets.Area) {
	h.offers.Ask(h.host.Env, core.Abilities{Session: s.ID}, func(not core.DisabledReasons, _ error) {
		commands := append([]widgets.Command{h.pinCommand(s), {}}, h.host.Commands(*s, not)...)
		widgets.ShowMenu(h.host.Palette, h.host.Canvas, anchor, commands)
	})
}

// pinCommand pins a session, or unpins one that is pinned.
func (h *Page) pinCommand(s *core.Session) widgets.Command {
	offers := triage.Offers(triage.RowOf(h.snapshot, s))
	at := slices.IndexFunc(offers, func(o triage.Offer) bool { return o.Verb == triage.Pin || o.Verb == triage.Unpin })
	return widgets.Command{Label: offers[at].Verb.Label(), Keys: string(fyne.KeyP), Run: func() {
		h.host.Send(offers[at].Actions[0], func(err error) {
			h.host.Report(err)
			if h.seen != (core.PastVersion{}) { // the page is still open
				h.load()
			}
		})
	}}
}
