package review

import (
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/core"
	"skerry/ui/present/branchpage"
	"skerry/ui/present/changes"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
)

const (
	diffSide = 10
	// These are the widths from which a diff has room for both line numbers, and for two halves.
	unifiedFrom = 480
	pairedFrom  = 640
)

// diffs shows the continuous diff, in one view or in two that scroll together, with the files' headings over it.
type diffs struct {
	pane      *Pane
	content   *fyne.Container
	view, old *textview.View
	headings  *headings

	document *document
	sections map[string]*section // by file, including those that are not listed just now
	reason   string              // that is shown in place of an empty document
	byHand   bool                // the user has scrolled since a file was last brought to the top

	fetch    widgets.Fetch[[]core.Comparison]
	oneByOne bool // a query for several files has failed, perhaps because of one of them
}

func newDiffs(v *Pane) *diffs {
	d := &diffs{
		pane:     v,
		view:     textview.New(v.palette, diffSide),
		old:      textview.New(v.palette, diffSide),
		document: &document{},
		sections: map[string]*section{},
	}
	d.headings = newHeadings(d)
	d.old.HideThumb()
	d.old.Hide()
	d.view.OnScrolled = d.scrolled
	d.old.OnScrolled = func() {
		d.view.ScrollLike(d.old)
		d.scrolled()
	}
	for _, view := range []*textview.View{d.view, d.old} {
		view.OnKey = func(name fyne.KeyName) bool { return v.key(name, view.Repeated()) }
		view.OnMenu = d.showMenu
	}
	d.content = container.New(diffsLayout{d}, d.old, d.view, widgets.Yielding(d.headings.content))
	return d
}

// reset forgets all diffs, since other changes are to be shown.
func (d *diffs) reset() {
	d.fetch.Stop()
	d.oneByOne = false
	d.sections = map[string]*section{}
	d.document = &document{}
	d.reason = ""
}

func (d *diffs) hasRoomForPair() bool { return d.content.Size().Width >= pairedFrom }

func (d *diffs) wantedForm() form {
	switch {
	case *d.pane.sideBySide && d.hasRoomForPair() && len(d.pane.listed) > 0:
		return paired
	case d.content.Size().Width < unifiedFrom:
		return slim
	}
	return unified
}

// sectionOf gives a listed file's section, up to date. A file folds when it is marked as seen, and opens when not.
func (d *diffs) sectionOf(f core.ChangedFile) *section {
	s := d.sections[f.ID]
	if s == nil {
		s = &section{language: sync.OnceValue(func() textview.Language { return textview.LanguageOf(f.Path) })}
		d.sections[f.ID] = s
	}
	if f.Seen != s.Seen {
		s.folded = f.Seen
	}
	s.ChangedFile = f
	s.remarks = d.pane.review.Remarks(f, s.comparison)
	return s
}

// draw makes the document anew. The row at the top stays there, if it still exists.
func (d *diffs) draw() {
	v := d.pane
	top, _ := d.view.InView()
	topSection := d.sectionAt(top)
	row := 0
	if topSection != nil {
		row = top - topSection.start
	}
	d.document = &document{palette: v.palette, form: d.wantedForm(), open: d.open}
	d.document.comments = branchpage.Inline(v.comments, v.scope())
	d.document.editComment = v.editComment
	d.document.commentOn = v.comment
	for _, f := range v.listed {
		d.document.sections = append(d.document.sections, d.sectionOf(f))
	}
	d.document.number()
	switch {
	case len(v.listed) == 0:
		d.showReason()
	case topSection == nil || v.place(topSection.ID) < 0:
		d.show(0)
		d.view.ScrollTo(d.sections[v.current].start)
	case row >= topSection.rows:
		d.show(0)
		d.view.ScrollTo(topSection.start)
	default:
		d.show(topSection.start + row - top)
	}
	d.placeViews() // not sooner, since a view would lay out the old document, whose sections have changed
	d.moved()
}

func (d *diffs) sectionAt(block int) *section {
	if len(d.document.sections) == 0 {
		return nil
	}
	return d.document.sections[d.document.sectionAt(block)]
}

// show gives the views the document, in which the blocks in view have moved by shift.
func (d *diffs) show(shift int) {
	d.reason = ""
	source := whole{d.document}
	if d.document.form == paired {
		d.view.Update(half{whole: source}, shift)
		d.old.Update(half{whole: source, old: true}, shift)
	} else {
		d.view.Update(source, shift)
	}
}

func (d *diffs) showReason() {
	if reason := d.pane.whyEmpty(); reason != d.reason {
		d.reason = reason
		line := textview.Text(reason, widgets.Body, d.pane.palette.Dim)
		line.Indent = side - diffSide
		d.view.Open(textview.Lazy([]func() []textview.Line{func() []textview.Line { return []textview.Line{line} }}))
	}
}

// placeViews gives the two halves exactly the same width, so that both wrap each row alike.
func (d *diffs) placeViews() {
	size := d.content.Size()
	var left float32
	if d.document.form == paired {
		size.Width = float32(int(size.Width / 2))
		left = size.Width
	} else if d.old.Visible() {
		d.old.Open(textview.Lazy(nil))
	}
	widgets.ShowIf(d.document.form == paired, d.old)
	widgets.Place(d.old, fyne.Position{}, size)
	widgets.Place(d.view, fyne.NewPos(left, 0), size)
}

// scrolled makes the file at the top the current one. The last files cannot reach the top, so there the choice stays.
func (d *diffs) scrolled() {
	d.byHand = true
	first, last := d.view.InView()
	current := d.sections[d.pane.current]
	stays := d.view.AtEnd() && current != nil && current.start >= first && current.start <= last
	if s := d.sectionAt(first); s != nil && !stays {
		d.pane.choose(s.ID)
	}
	d.moved()
}

// moved has everything follow the main view.
func (d *diffs) moved() {
	if d.old.Visible() {
		d.old.ScrollLike(d.view)
	}
	d.headings.place()
	d.load()
}

func (d *diffs) scrollTo(id string) {
	if d.pane.place(id) >= 0 {
		d.byHand = false
		d.view.ScrollTo(d.sections[id].start)
		d.moved()
	}
}

func (d *diffs) toggleFold(s *section) {
	s.folded = !s.folded
	d.pane.choose(s.ID)
	d.draw()
}

func (d *diffs) showMenu(block int, at fyne.Position) {
	s := d.sectionAt(block)
	if s == nil {
		return
	}
	line := 0
	if pair := d.document.linesAt(s, block); max(pair.Old, pair.New) >= 0 {
		line = s.parsed.NumberAt(max(pair.Old, pair.New))
	}
	d.pane.showMenu(widgets.Area{At: at}, d.pane.fileCommands(s.ID, line))
}

// lineInView gives the number of a file's first changed line from the top of the view on.
func (d *diffs) lineInView(s *section) int {
	if s.parsed == nil {
		return 1
	}
	top, _ := d.view.InView()
	pair := d.document.linesAt(s, top)
	return s.parsed.NumberOfNextChange(max(pair.Old, pair.New, 0))
}

func (d *diffs) selected() string {
	if text := d.view.Selected(); text != "" || !d.old.Visible() {
		return text
	}
	return d.old.Selected()
}

func (d *diffs) options() core.DiffOptions {
	return core.DiffOptions{SinceSeen: d.pane.review.Way == changes.SinceSeen}
}

type diffsLayout struct{ diffs *diffs }

func (diffsLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (l diffsLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	d := l.diffs
	layer := objects[2]
	if d.content == nil || size == layer.Size() {
		return
	}
	layer.Resize(size)
	if d.wantedForm() != d.document.form {
		d.draw()
	} else {
		d.placeViews()
		d.moved()
	}
}
