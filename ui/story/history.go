package story

import (
	"slices"

	"skerry/ui/kit"
)

// ShowAllHistory asks for more History until there is no more, and then expects a session's row.
func (s *Story) ShowAllHistory(last string) {
	s.T.Helper()
	const more = "Show more"
	has := func(name string) bool {
		return slices.ContainsFunc(All[*kit.Tile](s), func(tile *kit.Tile) bool { return tile.Name == name })
	}
	for s.Button(more); has(more); {
		before := len(All[*kit.Tile](s))
		s.Tap(more)
		s.Until("the list has grown", func() bool { return len(All[*kit.Tile](s)) != before })
	}
	if !has(last) {
		s.T.Errorf("History ends before %q", last)
	}
}
