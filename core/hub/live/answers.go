package live

import (
	"slices"
	"strings"
	"time"

	"skerry/core"
)

// fit makes a decision what the request's agent should get, or says why the request does not take it.
func fit(r core.Request, d core.Decision) (core.Decision, error) {
	switch {
	case d.Verdict == core.Allowed && r.Kind == core.QuestionKind:
		return d, core.NewMessage("error.needsAnswer")
	case d.Verdict == core.Neutral && r.Wait == core.WaitAlone:
		return d, core.NewMessage("error.nowhereElse")
	case d.Verdict != core.Answered:
		return d, nil
	case r.Kind == core.Approval:
		return d, core.NewMessage("error.needsVerdict")
	case r.Kind == core.PlanKind: // words about a plan send it back
		return core.Decision{Verdict: core.Denied, Reason: strings.Join(d.Answers, "\n")}, nil
	case len(d.Answers) != len(r.Questions):
		return d, core.NewMessage("error.answerCount", "Count", len(r.Questions))
	}
	d.Answers = slices.Clone(d.Answers)
	for i, question := range r.Questions {
		var err error
		d.Answers[i], err = question.Accept(d.Answers[i])
		if err != nil {
			return d, err
		}
	}
	return d, nil
}

// Dismiss takes an item out of the inbox. A request goes back to its agent's own prompt.
func (s *State) Dismiss(prefix string, how core.Settlement) error {
	var dismissals []func()
	for _, sess := range s.sessions {
		asks := slices.ContainsFunc(s.requests, func(r *request) bool { return r.session == sess })
		if core.HasIDPrefix(sess.ID, prefix) && !asks && sess.State != core.Working {
			dismissals = append(dismissals, func() { sess.Dismissed = true; s.touch(sess, how.At) })
		}
		for i, note := range sess.Notes {
			if core.HasIDPrefix(note.ID, prefix) {
				dismissals = append(
					dismissals,
					func() { sess.Notes = slices.Delete(slices.Clone(sess.Notes), i, i+1); s.touch(sess, how.At) },
				)
			}
		}
	}
	switch {
	case len(dismissals) == 0:
		return s.Decide(prefix, how)
	case len(dismissals)+len(s.matching(prefix)) > 1:
		return core.AmbiguousID(prefix)
	}
	dismissals[0]()
	return nil
}

// Extend gives a request that has a deadline more time.
func (s *State) Extend(id string, now time.Time) error {
	r, err := s.find(id)
	if err == nil && !r.Deadline.IsZero() {
		r.Deadline = now.Add(max(s.wait, s.reach.Wait, typingTime))
	}
	return err
}
