package triage

import (
	"slices"
	"time"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
)

// LiveRows gives the rows that are worth a glance: those of live sessions that have not been put aside.
func LiveRows(snapshot *core.Snapshot) []Row {
	return slices.DeleteFunc(Rows(snapshot), func(r Row) bool { return !r.Session.Live() || r.putAside() })
}

// Lead gives the session that stands for some rows at a glance, or nil if there are none. It is the first that needs
// the user or else, of those in the most urgent state, the busiest.
func Lead(rows []Row, now time.Time) *core.Session {
	if len(rows) == 0 {
		return nil
	}
	lead := rows[0].Session
	if rows[0].Section == NeedsYou {
		return lead
	}
	for _, row := range rows[1:] {
		order := present.CompareUrgency(row.Session, lead)
		if order < 0 || order == 0 && busier(row.Session, lead, now) {
			lead = row.Session
		}
	}
	return lead
}

// busier compares two sessions in the same state. Of two that work, the busier has taken more steps in this turn.
// Otherwise it is the one that reached the state last.
func busier(a, b *core.Session, now time.Time) bool {
	if a.State != core.Working {
		return a.ChangedAt.After(b.ChangedAt)
	}
	return !present.Quiet(a, now) && (present.Quiet(b, now) || a.Steps > b.Steps)
}

// Queue gives the ids of the open requests in the order in which to answer them: the risky ones first, and then those
// that have waited longest.
func Queue(snapshot *core.Snapshot) []string {
	var risky, others []string
	for _, request := range snapshot.Requests {
		if len(request.Risks) > 0 {
			risky = append(risky, request.ID)
		} else {
			others = append(others, request.ID)
		}
	}
	return append(risky, others...)
}

// CountedStates are the states that [Counts] has, in the order in which they are shown.
var CountedStates = [...]core.State{core.Waiting, core.Failed, core.Working, core.Done}

// Of gives the count of a state.
func (c Counts) Of(state core.State) int {
	switch state {
	case core.Waiting:
		return c.Waiting
	case core.Failed:
		return c.Failed
	case core.Working:
		return c.Working
	case core.Done:
		return c.Done
	default:
		return 0
	}
}

// Total gives the number of sessions that are counted.
func (c Counts) Total() int { return c.Waiting + c.Failed + c.Working + c.Done }

// InWords gives the count of a state with its name, such as "3 waiting".
func (c Counts) InWords(state core.State) string {
	return translations.T("counted."+string(state), "N", c.Of(state))
}
