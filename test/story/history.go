package story

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/ui/widgets"
)

// ShowAllHistory presses "Show more" in History until the list is complete.
// It fails the test unless the list then has a row named last.
func (s *Story) ShowAllHistory(last string) {
	s.T.Helper()
	const more = "Show more"
	has := func(name string) bool {
		return slices.ContainsFunc(All[*widgets.Tile](s), func(tile *widgets.Tile) bool { return tile.Name == name })
	}
	s.Until("History can grow", func() bool {
		s.scrollToEnd()
		return has(more)
	})
	for has(more) {
		before := s.scrollToEnd()
		s.Tap(more)
		s.Until("the list has grown", func() bool { return s.scrollToEnd() != before })
	}
	if !has(last) {
		s.T.Errorf("History ends before %q", last)
	}
}

// scrollToEnd scrolls every scroll container to its end, and returns the total height of their contents.
func (s *Story) scrollToEnd() (height float32) {
	for _, scroll := range All[*container.Scroll](s) {
		contentHeight := scroll.Content.MinSize().Height
		scroll.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, -contentHeight)})
		height += contentHeight
	}
	return height
}
