package live

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"skerry/core"
)

const (
	maxRecent  = 512
	typingTime = 30 * time.Second // the least that is left after a key
)

type request struct {
	core.Request
	session    *session
	call       *openCall
	optional   bool
	settlement core.Settlement
}

func (s *State) ask(sess *session, e core.Event) {
	r := &request{session: sess, optional: e.Optional, Request: core.Request{
		ID:           e.Request,
		Session:      sess.ID,
		Kind:         core.Approval,
		Cwd:          e.Cwd,
		Subagent:     e.Subagent,
		Call:         e.Call,
		Risks:        e.Ruling.Risks,
		Suggested:    e.Suggested,
		DuplicateKey: e.DuplicateKey,
		Wait:         e.Wait,
		AsksAgain:    e.AsksAgain,
		AskedAt:      e.At,
	}}
	if e.Wait == core.WaitApart {
		// The same question, sent again after its connection broke.
		s.Abandon(e.Request, e.At)
		s.recent = slices.DeleteFunc(s.recent, func(earlier *request) bool { return earlier.ID == e.Request })
	} else {
		sess.work(e.At)
		r.call = sess.claim(e.Call, e.Subagent)
	}
	switch {
	case len(e.Questions) > 0:
		r.Kind = core.QuestionKind
		r.Questions = e.Questions
		r.Call = core.Call{}
	case e.Text != "":
		r.Kind = core.PlanKind
		r.Plan = e.Text
		r.Call = core.Call{}
	}
	if sess.askedCall == nil || sess.askedCall.is(e.Call, e.Subagent) {
		sess.stopAsking() // the records were ahead of the hook
	}
	if e.Wait == core.WaitHides || e.Wait == core.WaitUnknown {
		r.Deadline = e.At.Add(max(s.wait, s.reach.Wait))
	}
	sess.Dismissed = false
	s.requests = append(s.requests, r)
	e.Call = r.Call
	if len(e.Questions) > 1 {
		e.Text = questionLines(e.Questions)
	}
	s.log(e)
	switch {
	case e.Ruling.Verdict != core.Neutral:
		how := e.Ruling.Settlement()
		how.Outcome = core.Sent
		how.At = e.At
		s.settle(r, how)
	case r.Kind == core.Approval && granted(sess.Grants, r.Request):
		s.settle(
			r,
			core.Settlement{Outcome: core.Sent, Decision: core.Decision{Verdict: core.Allowed}, By: core.ByGrant, At: e.At},
		)
	case e.Wait == core.WaitHides && !s.watched && !s.reach.ByPhone,
		e.Wait == core.WaitApart && sess.Runner.Unattended,
		e.Wait == "":
		s.settle(r, core.Settlement{Outcome: core.Returned, At: e.At})
	default:
		s.record(r, core.Settlement{Outcome: core.Open, At: e.At})
	}
}

// questionLines gives a line for each question, so that the log can pair them with their answers.
func questionLines(questions []core.Question) string {
	lines := make([]string, len(questions))
	for i, question := range questions {
		lines[i] = core.Headline(question.Text)
	}
	return strings.Join(lines, "\n")
}

// Request gives the whole of an open request. The id may be a unique prefix.
func (s *State) Request(id string) (core.Request, error) {
	r, err := s.find(id)
	if err != nil {
		return core.Request{}, err
	}
	return r.Request, nil
}

// Decide settles an open request as a person said. A neutral decision hands it back to the agent.
func (s *State) Decide(id string, how core.Settlement) error {
	r, err := s.find(id)
	if err != nil {
		return err
	}
	how.Decision, err = fit(r.Request, how.Decision)
	if err != nil {
		return err
	}
	how.Outcome = core.Sent
	how.ForSession = how.ForSession && r.Kind == core.Approval
	if how.Verdict == core.Neutral {
		how.Outcome = core.Returned
	}
	sess := r.session
	grants := grantsFor(r.Request)
	s.settle(r, how)
	if how.Verdict == core.Allowed && how.ForSession {
		for _, grant := range grants {
			sess.Grants = keepLast(with(sess.Grants, grant), maxGrants)
		}
	}
	s.touch(sess, how.At)
	return nil
}

// Abandon closes a request whose answer can no longer reach the agent.
func (s *State) Abandon(id string, now time.Time) {
	for _, r := range s.openRequests(func(r *request) bool { return r.ID == id }) {
		outcome := core.Elsewhere // agents stop the hook when they are answered in the terminal
		if r.Wait == core.WaitHides || r.Wait == core.WaitApart {
			outcome = core.Expired // but this one had no dialog to be answered in
		}
		s.settle(r, core.Settlement{Outcome: outcome, At: now})
		s.touch(r.session, now)
	}
}

// Undelivered says that a request's verdict could not be given to its agent, which is still asking.
func (s *State) Undelivered(id string, now time.Time) {
	for _, r := range s.recent {
		if r.ID == id && r.settlement.Outcome == core.Sent {
			s.record(r, core.Settlement{Outcome: core.Returned, At: now})
		}
	}
}

// Close hands requests back, for when Skerry stops. Those asked of Skerry itself wait for it to return.
func (s *State) Close(now time.Time) {
	s.handBack(core.Expired, now, func(r *request) bool { return r.Wait != core.WaitApart })
}

// matching also looks among settled requests, so that a late answer cannot land on a newer one with the same prefix.
func (s *State) matching(prefix string) []*request {
	return slices.DeleteFunc(slices.Concat(s.requests, s.recent), func(r *request) bool {
		return !core.HasIDPrefix(r.ID, prefix)
	})
}

func (s *State) find(prefix string) (*request, error) {
	matches := s.matching(prefix)
	switch {
	case len(matches) == 0:
		return nil, core.NewMessage("error.noRequest", "ID", prefix)
	case len(matches) > 1:
		return nil, core.AmbiguousID(prefix)
	case matches[0].settlement.Outcome != core.Open:
		return nil, core.ErrSettled
	}
	return matches[0], nil
}

func (s *State) openRequests(match func(*request) bool) []*request {
	var found []*request
	for _, r := range s.requests {
		if match(r) {
			found = append(found, r)
		}
	}
	return found
}

func (s *State) handBack(outcome core.Outcome, now time.Time, match func(*request) bool) {
	for _, r := range s.openRequests(match) {
		s.settle(r, core.Settlement{Outcome: outcome, At: now})
		s.touch(r.session, now)
	}
}

// settle is the only way that a request closes.
func (s *State) settle(r *request, how core.Settlement) {
	s.requests = slices.DeleteFunc(s.requests, func(open *request) bool { return open == r })
	s.recent = keepLast(append(s.recent, r), maxRecent)
	about := cmp.Or(r.Call.Target, r.Plan)
	for _, question := range r.Questions {
		about = cmp.Or(about, question.Text)
	}
	r.Request = outlined(r.Request)
	s.record(r, how)
	s.effects.Answers = append(s.effects.Answers, Answer{Request: r.ID, Decision: how.Decision})

	sess := r.session
	sess.progressAt = how.At
	switch {
	case r.Wait == core.WaitApart:
	case r.optional && r.Wait != core.WaitBeside && how.Verdict == core.Neutral: // its agent may not ask at all
	case how.Outcome == core.Returned || how.Outcome == core.Expired:
		sess.askInTerminal(r.call, about)
	case how.Verdict == core.Denied:
		sess.close(func(c *openCall) bool { return c == r.call })
	}
}

func (s *State) record(r *request, how core.Settlement) {
	how.Request = r.ID
	how.Session = r.Session
	r.settlement = how
	s.effects.Settlements = append(s.effects.Settlements, how)
}

// closeCalls ends calls, and with them the story of any request about them.
func (s *State) closeCalls(sess *session, e core.Event, ended func(*openCall) bool) {
	ran := e.Kind == core.ToolFinished || e.Kind == core.ToolFailed
	// An interrupt, by contrast, may have cut short a call that was running.
	neverRan := e.Kind == core.ToolClosed || e.Kind == core.TurnDone
	for _, r := range s.recent {
		if r.session != sess || r.call == nil || !ended(r.call) {
			continue
		}
		r.call = nil
		switch how := r.settlement; {
		case how.Outcome != core.Sent:
		case ran && how.Verdict != core.Denied || neverRan && how.Verdict == core.Denied:
			how.Outcome = core.Confirmed
			s.record(r, how)
		case ran:
			how.Outcome = core.Elsewhere // a Yes in the terminal came before our Deny
			s.record(r, how)
		}
	}
	for _, r := range s.openRequests(func(r *request) bool { return r.session == sess && r.call != nil && ended(r.call) }) {
		s.settle(r, core.Settlement{Outcome: core.Elsewhere, At: e.At})
	}
	sess.close(ended)
}
