package island_test

import (
	"testing"
	"time"

	"skerry/agents"
	"skerry/test/agenttest"
	"skerry/ui/desktop/island"
)

func TestAfterAStartWithABrokenConfigTheIslandNamesTheLine(t *testing.T) {
	box := agenttest.NewBox(t)
	box.Write(".skerry/config.toml", "[[rules]]\neffect = 'deny'\ncommand = 'git push'\n\nwait_seconds = 5\n")
	c := box.StartCore(agents.All{})
	s := startWith(t, c, c.Hub)
	s.island.Hover(true)
	s.Pass(time.Second)
	s.is(island.Preview)
	s.Shows("config.toml, line 5", "settings go above")
}
