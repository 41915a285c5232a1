package outbox

import (
	"errors"
	"testing"

	"skerry/core"
)

func TestASwitchIsRefusedUnlessItIsOfferedAndNeverAskingIsConfirmedHere(t *testing.T) {
	menu := core.SwitchMenu{Models: []string{"big"}, Modes: []string{"plan", core.NeverAsksMode}}
	for _, c := range []struct {
		action           core.Switch
		paired, anyModel bool
		refusal          string
	}{
		{action: core.Switch{Model: "big", Mode: "plan"}, paired: true},
		{action: core.Switch{Model: "other"}, anyModel: true},
		{action: core.Switch{Mode: core.NeverAsksMode, Confirmed: true}},
		{refusal: "switch.nothing"},
		{action: core.Switch{Model: "other"}, refusal: "switch.noModel"},
		{action: core.Switch{Model: "two\nlines"}, anyModel: true, refusal: "switch.noModel"},
		{action: core.Switch{Mode: "auto"}, refusal: "error.modeNotOffered"},
		{action: core.Switch{Mode: core.NeverAsksMode}, refusal: "switch.unconfirmed"},
		{action: core.Switch{Mode: core.NeverAsksMode, Confirmed: true}, paired: true, refusal: "switch.notFromDevice"},
	} {
		menu.AnyModel = c.anyModel
		err := checkSwitch(c.action, menu, core.Caller{Paired: c.paired})
		if c.refusal == "" && err != nil || c.refusal != "" && !errors.Is(err, core.NewMessage(c.refusal)) {
			t.Errorf("%+v gave %v", c, err)
		}
	}
}
