package fleet

import (
	"slices"
	"strings"
	"time"

	"skerry/core"
)

const minIDLength = 8

// merge adds the other machines to this one's snapshot. No machine can take the place of an earlier one's session or request.
func (f *Fleet) merge(all core.Snapshot) core.Snapshot {
	f.mu.Lock()
	defer f.mu.Unlock()
	all.HistoryVersion = all.HistoryVersion + f.versionOffset
	all.OutboxVersion = all.OutboxVersion + f.versionOffset
	if len(f.machines) == 0 {
		return all
	}
	all.Sessions = slices.Clone(all.Sessions)
	all.Requests = slices.Clone(all.Requests)
	all.Limits = slices.Clone(all.Limits)
	all.Metered = slices.Clone(all.Metered)
	all.Lost = slices.Clone(all.Lost)
	for _, m := range f.machines {
		all.Machines = append(all.Machines, core.Machine{Name: m.name, Address: m.address(), Link: m.link})
		all.HistoryVersion = all.HistoryVersion + m.latest.HistoryVersion
		all.OutboxVersion = all.OutboxVersion + m.latest.OutboxVersion
		m.addSessions(&all)
		m.addLimits(&all)
		for _, agent := range m.latest.Metered {
			if !slices.Contains(all.Metered, agent) {
				all.Metered = append(all.Metered, agent)
			}
		}
	}
	slices.SortStableFunc(all.Sessions, func(a, b core.Session) int { return a.StartedAt.Compare(b.StartedAt) })
	slices.SortStableFunc(all.Requests, func(a, b core.Request) int { return a.AskedAt.Compare(b.AskedAt) })
	return all
}

// addLimits needs the lock. No login is ever read, so two machines count as one account if their limits reset together.
func (m *machine) addLimits(all *core.Snapshot) {
	earlier := all.Limits
	for _, limit := range m.latest.Limits {
		shared := slices.ContainsFunc(m.latest.Limits, func(own core.Limit) bool {
			return own.Name == limit.Name && own.Account == limit.Account && hasWindow(earlier, own)
		})
		if shared {
			continue
		}
		if slices.ContainsFunc(earlier, func(l core.Limit) bool { return l.Name == limit.Name }) {
			limit = limit.Of(m.name+":"+limit.Account, m.name)
		}
		all.Limits = append(all.Limits, limit)
	}
}

func hasWindow(limits []core.Limit, wanted core.Limit) bool {
	return slices.ContainsFunc(limits, func(l core.Limit) bool {
		return l.Name == wanted.Name && l.Minutes == wanted.Minutes && l.SameWindow(wanted)
	})
}

// addSessions needs the lock. Of a machine that is offline, nothing is known to work or to wait.
func (m *machine) addSessions(all *core.Snapshot) {
	offline := m.link.State == core.LinkDown
	added := map[string]bool{}
	for _, s := range m.latest.Sessions {
		if len(s.ID) < minIDLength || all.Session(s.ID) != nil {
			continue
		}
		s.StartedAt, s.ChangedAt, s.HeardAt = m.localTime(s.StartedAt), m.localTime(s.ChangedAt), m.localTime(s.HeardAt)
		s = m.asRemote(s)
		if offline && s.Busy() {
			s.State = core.Idle
			s.ChangedAt = m.link.Since
		}
		s.Revision += m.connections
		if offline {
			s.Offline = m.link.Since
		}
		all.Sessions = append(all.Sessions, s)
		added[s.ID] = true
	}
	if offline {
		return
	}
	for _, r := range m.latest.Requests {
		if added[r.Session] && len(r.ID) >= minIDLength && all.RequestIndex(r.ID) < 0 &&
			(r.Kind != core.QuestionKind || len(r.Questions) > 0) {
			if r.DuplicateKey != "" {
				r.DuplicateKey = core.Digest(m.name, r.DuplicateKey)
			}
			r.AskedAt, r.Deadline = m.localTime(r.AskedAt), m.localTime(r.Deadline)
			all.Requests = append(all.Requests, r)
		}
	}
	for _, p := range m.latest.Problems {
		if !p.Past && p.Message != nil && !strings.HasPrefix(p.Topic, core.ShortcutTopic) {
			all.Problems = append(
				slices.Clip(all.Problems),
				core.Problem{
					Topic:   m.name + ":" + p.Topic,
					Message: core.NewMessage("fleet.problem", "Name", m.name, "Cause", p.Message),
				},
			)
		}
	}
	all.Lost = append(
		all.Lost,
		slices.DeleteFunc(slices.Clone(m.latest.Lost), func(l core.LostSession) bool { return len(l.Session) < minIDLength })...)
}

// localTime gives a moment by this device's clock. It needs the lock.
func (m *machine) localTime(there time.Time) time.Time {
	if there.IsZero() {
		return there
	}
	return there.Add(m.behind)
}

// asRemote says where a session is, and takes out what is true only there: no process here is its own, and it outlives this Skerry.
func (m *machine) asRemote(s core.Session) core.Session {
	s.Machine = m.name
	s.Offline = time.Time{}
	s.Runner = core.Runner{}
	s.Hosting.Fragile = false
	return s
}
