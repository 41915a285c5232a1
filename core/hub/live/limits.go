package live

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"skerry/core"
)

const maxLimits = 64

var limitWords = regexp.MustCompile(`(?i)(rate|usage|weekly|session|plan).?limit|hit your .{0,20}limit|quota|\b429\b`)

// SetLimits restores the plan limits that were known.
func (s *State) SetLimits(limits []core.Limit) { s.limits = limits }

// Limits gives the plan limits, by agent, account and length. Later changes do not touch what it returns.
func (s *State) Limits() []core.Limit { return s.limits }

func (s *State) limitSeen(sess *session, limit core.Limit, now time.Time) {
	at, known := slices.BinarySearchFunc(s.limits, limit, func(a, b core.Limit) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Account, b.Account), cmp.Compare(a.Minutes, b.Minutes))
	})
	limits := slices.Clone(s.limits)
	switch {
	case known && (limit.At.Before(limits[at].At) || !limit.Known(now) && limits[at].Known(now)):
		return
	case known:
		same := limit.SameWindow(limits[at]) && limits[at].Known(now)
		if same && limit.Used < limits[at].Used && limit.From != limits[at].From {
			return // use only grows within a window, so this session is behind
		}
		limit.Alerted = limits[at].Alerted && same
	case len(limits) == maxLimits:
		return
	default:
		limits = slices.Insert(limits, at, limit)
	}
	if sess != nil && sess.Live() && !limit.Alerted && limit.Used >= core.NearLimit && limit.Known(now) {
		limit.Alerted = true
		s.warn(sess, "limit"+limit.Name+limit.Account+time.Duration(limit.Minutes).String(), nearLimit(limit), now)
	}
	limits[at] = limit
	s.limits, s.effects.Limits = limits, limits
}

func nearLimit(limit core.Limit) *core.Message {
	switch limit.Minutes {
	case core.FiveHours:
		return core.NewMessage("warning.limitFiveHours", "Agent", limit.Label, "Percent", int(limit.Used))
	case core.Week:
		return core.NewMessage("warning.limitWeek", "Agent", limit.Label, "Percent", int(limit.Used))
	}
	return core.NewMessage("warning.limit", "Agent", limit.Label, "Percent", int(limit.Used))
}
