package live

import (
	"slices"
	"strings"
	"time"

	"skerry/core"
)

// fitDecision returns a decision as the request's agent should get it, or says why the request does not take it.
func fitDecision(r core.Request, d core.Decision) (core.Decision, error) {
	switch {
	case d.Verdict == core.Allowed && r.Kind == core.QuestionKind:
		return d, core.NewMessage("error.needsAnswer")
	case d.Mode != "" && len(r.Modes) == 0:
		return d, core.NewMessage("error.noModes")
	case d.Mode != "" && !slices.Contains(r.Modes, d.Mode):
		return d, core.NewMessage("error.modeNotOffered", "Mode", d.Mode, "Modes", strings.Join(r.Modes, ", "))
	case d.Verdict == core.Neutral && r.Wait == core.WaitNoDialog:
		return d, core.NewMessage("error.nowhereElse")
	case d.Verdict != core.Answered:
		return d, nil
	case r.Kind == core.Approval:
		return d, core.NewMessage("error.needsVerdict")
	case r.Kind == core.PlanKind: // an answer to a plan rejects it, with the answer as feedback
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

// A dismissal is a session's result or note that can be taken out of the inbox.
type dismissal struct {
	session *session
	note    int // the index in the session's notes, or noNote for the session itself
}

const noNote = -1

// Dismiss takes the item whose id starts with prefix out of the inbox. A request goes back to its agent's own prompt.
func (s *State) Dismiss(prefix string, how core.Settlement) error {
	found := s.dismissals(prefix)
	if len(found) == 0 {
		return s.Decide(prefix, how)
	}
	if len(found) > 1 || len(s.matching(prefix)) > 0 {
		return core.AmbiguousID(prefix)
	}
	sess := found[0].session
	if note := found[0].note; note == noNote {
		sess.Dismissed = true
	} else {
		sess.Notes = slices.Delete(slices.Clone(sess.Notes), note, note+1)
	}
	s.touch(sess, how.At)
	return nil
}

// dismissals returns the sessions and the notes whose ids start with prefix, and that can be dismissed.
func (s *State) dismissals(prefix string) []dismissal {
	var found []dismissal
	for _, sess := range s.sessions {
		if core.HasIDPrefix(sess.ID, prefix) && !s.hasOpenRequest(sess) && sess.State != core.Working {
			found = append(found, dismissal{session: sess, note: noNote})
		}
		for i, note := range sess.Notes {
			if core.HasIDPrefix(note.ID, prefix) {
				found = append(found, dismissal{session: sess, note: i})
			}
		}
	}
	return found
}

// Extend gives a request that has a deadline more time.
func (s *State) Extend(id string, now time.Time) error {
	r, err := s.find(id)
	if err != nil {
		return err
	}
	if !r.Deadline.IsZero() {
		r.Deadline = now.Add(max(s.wait, s.reach.Wait, typingTime))
	}
	return nil
}
