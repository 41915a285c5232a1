package sessionlist

import (
	"time"

	"skerry/ui/present/triage"
	"skerry/ui/widgets"
)

// undoTime is how long the list offers to take back what was just put away.
const undoTime = 10 * time.Second

// OfferUndo says what a verb has done to some rows, if that can be taken back. The rows are as they were before.
func (l *List) OfferUndo(verb triage.Verb, rows []triage.Row) {
	done, actions := triage.Undo(verb, rows)
	if len(actions) == 0 {
		return
	}
	l.undo = actions
	l.bars.done.Set(done, l.host.Palette.Dim)
	widgets.ShowIf(true, l.bars.undoing)
	widgets.Arrange(l.Content)
	l.undoEnd.Set(l.host, undoTime, l.forgetUndo)
}

// Undo takes back what was last put away, for as long as that is offered.
func (l *List) Undo() {
	l.host.Carry(l.undo)
	l.forgetUndo()
	l.Settle()
}

func (l *List) forgetUndo() {
	l.undo = nil
	l.undoEnd.Stop()
	widgets.ShowIf(false, l.bars.undoing)
	widgets.Arrange(l.Content)
}
