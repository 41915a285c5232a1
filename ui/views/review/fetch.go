package review

import (
	"slices"

	"skerry/core"
	"skerry/ui/present"
	"skerry/ui/widgets"
)

// Diffs are fetched when a file within filesNear of the view lacks one. So that scrolling seldom has to wait, the
// query also takes some files after and before the view.
const (
	filesNear   = 2
	filesAfter  = 16
	filesBefore = 4
)

// wanted gives the sections whose diffs to fetch next, those in view first.
func (d *diffs) wanted() []*section {
	all := d.document.sections
	if len(all) == 0 {
		return nil
	}
	firstBlock, lastBlock := d.view.InView()
	first := d.document.sectionAt(firstBlock)
	end := d.document.sectionAt(lastBlock) + 1
	near := all[max(first-filesNear, 0):min(end+filesNear, len(all))]
	if !slices.ContainsFunc(near, (*section).needsDiff) {
		return nil
	}
	around := slices.Concat(all[first:min(end+filesAfter, len(all))], all[max(first-filesBefore, 0):first])
	wanted := slices.DeleteFunc(around, func(s *section) bool { return !s.needsDiff() })
	if d.oneByOne {
		return wanted[:1]
	}
	return wanted
}

// load fetches the diffs that are in view or near it.
func (d *diffs) load() {
	v := d.pane
	if d.fetch.Pending() || !v.following() {
		return
	}
	wanted := d.wanted()
	if len(wanted) == 0 {
		return
	}
	query := core.FileDiffs{Scope: v.scope(), DiffOptions: d.options()}
	var asked []core.ChangedFile
	for _, s := range wanted {
		query.Files = append(query.Files, s.ID)
		asked = append(asked, s.ChangedFile)
	}
	go func() { // finding a language takes a while, so it is done while the diffs are on their way
		for _, s := range wanted {
			s.language()
		}
	}()
	d.fetch.Ask(v.env, query, func(answers []core.Comparison, err error) {
		if err == nil && len(answers) == 0 { // only a faulty remote machine answers so
			err = core.NewMessage("changes.noFile")
		}
		if err != nil && len(wanted) > 1 {
			d.oneByOne = true
		} else if err != nil {
			answers = []core.Comparison{{Remarks: []*core.Message{core.MessageOf(err)}}}
		}
		for i, s := range wanted[:min(len(answers), len(wanted))] {
			s.fetched = asked[i]
			s.failed = err != nil
			s.comparison = answers[i]
			s.opened = nil
			s.parse()
		}
		d.drawFetched()
	})
}

// drawFetched draws diffs that are longer than was guessed. A view that the end had stopped goes on to its aim.
func (d *diffs) drawFetched() {
	top, _ := d.view.InView()
	wasStopped := d.view.AtEnd() && top > 0
	d.draw()
	switch {
	case !wasStopped:
	case d.byHand:
		d.view.ScrollTo(d.document.length)
		d.scrolled()
	default:
		d.scrollTo(d.pane.current)
	}
}

// tryAgain asks again for the diffs that could not be had.
func (d *diffs) tryAgain() {
	for _, s := range d.sections {
		if s.failed {
			s.fetched = core.ChangedFile{}
		}
	}
	d.load()
}

// open shows more of a file's lines. The first time, it fetches the file's text.
func (d *diffs) open(s *section, lines []core.Span) {
	v := d.pane
	show := func() {
		s.opened = append(s.opened, lines...)
		s.folded = false
		s.parse()
		d.draw()
	}
	if s.comparison.Text != "" {
		show()
		return
	}
	asked := s.ChangedFile
	query := core.FileDiff{Scope: v.scope(), DiffOptions: d.options(), File: s.ID}
	query.WithText = true
	widgets.Ask(v.env, query, func(comparison core.Comparison, err error) {
		switch {
		case d.sections[s.ID] != s: // other changes are shown by now
		case err != nil:
			v.dialogs.Fail(present.Problem(err))
		default:
			s.fetched = asked
			s.comparison = comparison
			show()
		}
	})
}

// toggleWholeFile opens all the lines between a file's hunks or, if any are open, closes them.
func (d *diffs) toggleWholeFile(s *section) {
	if len(s.opened) == 0 {
		d.open(s, []core.Span{{From: 1, To: s.comparison.Lines + 1}})
		return
	}
	s.opened = nil
	s.parse()
	d.draw()
}
