package live_test

import (
	"testing"

	"skerry/core"
)

func TestAChosenModelHoldsAgainstTheRecordsUntilItHasHadATurn(t *testing.T) {
	s := finishedScreen()
	modelAfter := func(kind core.EventKind, model string) string {
		facts := core.Facts{Model: model}
		s.state.Apply(core.Event{Kind: kind, Session: "s", At: s.now, Facts: facts, Switched: kind == core.Alive})
		return s.tell("wait").Model
	}
	modelAfter(core.Alive, "small")
	if got := modelAfter(core.UsageMeasured, "large-1"); got != "small" {
		t.Errorf("an old record made the model %s", got)
	}
	s.tell("prompt")
	s.tell("stop")
	if got := modelAfter(core.UsageMeasured, "small-2"); got != "small-2" {
		t.Errorf("after a turn the model is %s", got)
	}
}
