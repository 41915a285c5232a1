package story

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/ui/widgets"
)

// ShowAllHistory scrolls down and asks for more History until there is no more, and then expects a session's row.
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

// scrollToEnd turns the wheel over all that scrolls, and gives how high all that is.
func (s *Story) scrollToEnd() (height float32) {
	for _, scroll := range All[*container.Scroll](s) {
		whole := scroll.Content.MinSize().Height
		scroll.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, -whole)})
		height += whole
	}
	return height
}
