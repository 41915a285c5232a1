package window

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/present/triage"
	"skerry/ui/views/sessionlist"
	"skerry/ui/widgets"
)

const (
	// digestPast is how many of the sessions that have ended are looked at.
	digestPast = 100
	// digestChrome is about how much of the window's height the digest's dialog needs besides its rows.
	digestChrome = 200
)

// A digest says above the list what happened while the user was away. It opens into a list of those sessions.
type digest struct {
	*frame
	content, lines *fyne.Container
	said           triage.Digest
	then           *core.Snapshot // that it was made from
	title          string
}

func newDigest(f *frame) *digest {
	p := f.palette
	d := &digest{frame: f, lines: widgets.Column(2)}
	tile := widgets.NewTile(p, widgets.Pad(8, 8, d.lines), d.show)
	tile.Name = translations.T("digest.show")
	closeButton := widgets.NewIconButton(p, translations.T("digest.close"), widgets.Cross, widgets.Quiet, d.close)
	d.content = widgets.Pad(4, 8, widgets.Panel(p.Background, 8, widgets.Row(0, widgets.Grow(tile), closeButton.Tile)))
	d.content.Hide()
	return d
}

// sumUp shows what has happened since the user left, if anything has.
func (d *digest) sumUp(left time.Time, drawn func()) {
	widgets.Ask(d.env, core.History{Limit: digestPast}, func(past []core.Session, _ error) {
		said := triage.DigestSince(d.snapshot, past, left)
		if len(said.Groups) == 0 {
			return
		}
		p := d.palette
		d.said = said
		d.then = d.snapshot
		d.title = translations.T("digest.title", "Time", present.Since(left, d.env.Now()))
		summary := widgets.Prose(said.Summary, widgets.Detail, p.Dim, leastListWidth-64)
		widgets.Fill(d.lines, widgets.NewText(d.title, widgets.Strong, p.Text), summary)
		d.content.Show()
		drawn()
	})
}

func (d *digest) close() {
	d.content.Hide()
	d.open(Place{})
}

func (d *digest) show() {
	p := d.palette
	column := widgets.Column(2)
	var first fyne.Focusable
	for _, group := range d.said.Groups {
		column.Add(groupHeading(p, group.Name))
		for _, row := range group.Rows {
			drawn := sessionlist.NewRow(p, row.Session)
			drawn.Draw(d.then, row, d.env)
			drawn.Tile.OnTapped = func() {
				d.dialogs.Close()
				d.open(Place{Tab: Sessions, Session: row.Session.ID})
			}
			if first == nil {
				first = drawn.Tile
			}
			column.Add(drawn.Tile)
		}
	}
	height := min(column.MinSize().Height, d.canvas.Size().Height-digestChrome)
	d.dialogs.Tell(d.title, widgets.AtLeast(0, height, container.NewVScroll(column)))
	d.canvas.Focus(first)
}

// Attend tells the window whether the user is in front of it. Only then does a result that comes count as read.
func (v *View) Attend(attended bool) {
	v.attended = attended
	v.draw()
}

// WelcomeBack sums up what has happened since the user left.
func (v *View) WelcomeBack(left time.Time) { v.side.digest.sumUp(left, v.draw) }
