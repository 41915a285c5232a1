package story

import (
	"strings"
	"time"

	"skerry/ui/views/termview"
)

// MatchesTmux waits until a view shows exactly what Skerry's latest tmux pane shows, and that includes text.
func (s *Story) MatchesTmux(view *termview.View, text string) {
	s.T.Helper()
	var pane string
	defer func() {
		if s.T.Failed() {
			s.T.Logf("the view has:\n%s\ntmux has:\n%s", view.Text(), pane)
		}
	}()
	s.Until("the terminal matches tmux, with "+text, func() bool {
		s.Pass(time.Second)
		pane = strings.TrimSuffix(s.SkerryTmux("capture-pane", "-p"), "\n")
		return pane == view.Text() && strings.Contains(pane, text)
	})
}
