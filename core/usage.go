package core

import "time"

// NearLimit is the share of a plan limit, in per cent, at which the user is alerted.
const NearLimit = 90

// Usage is what a session has used. A zero field is unknown.
type Usage struct {
	Context int64   `json:"context_tokens,omitempty"` // in the latest request
	Window  int64   `json:"context_window,omitempty"`
	Input   int64   `json:"input_tokens,omitempty"` // in all requests, cached ones too
	Output  int64   `json:"output_tokens,omitempty"`
	Cost    float64 `json:"cost_usd,omitempty"` // as the agent reckons it
	// Inherited is what the conversation had cost before it was forked. The agent adds that in, and Cost does not.
	Inherited float64 `json:"inherited_cost_usd,omitempty"`
}

// Fill gives how full the context is, from 0 to 1.
func (u Usage) Fill() (share float64, known bool) {
	if u.Context <= 0 || u.Window <= 0 {
		return 0, false
	}
	return min(float64(u.Context)/float64(u.Window), 1), true
}

// With gives the usage with all that news knows.
func (u Usage) With(news Usage) Usage {
	inherited := known(news.Inherited, u.Inherited)
	cost := u.Cost + u.Inherited
	if news.Cost > 0 {
		cost = news.Cost + news.Inherited
	}
	return Usage{
		Context: known(news.Context, u.Context), Window: known(news.Window, u.Window),
		Input: known(news.Input, u.Input), Output: known(news.Output, u.Output),
		Cost: max(cost-inherited, 0), Inherited: inherited,
	}
}

func known[T int64 | float64](news, old T) T {
	if news > 0 {
		return news
	}
	return old
}

// The lengths of the usual limits, in minutes.
const (
	FiveHours = 5 * 60
	Week      = 7 * 24 * 60
)

// A Limit is how much of one window of an agent's plan is used.
type Limit struct {
	Identity
	// Account tells it from the limits of the agent's other accounts. The usual one has none.
	Account  string    `json:"account,omitempty"`
	Minutes  int       `json:"window_minutes"`
	Used     float64   `json:"used_percent"`
	ResetsAt time.Time `json:"resets_at,omitzero"`
	At       time.Time `json:"at"` // when it was true
	From     string    `json:"session,omitempty"`
	Alerted  bool      `json:"alerted,omitempty"`
}

// Of gives the limit as that of an account, with the account's name in its label.
func (l Limit) Of(account, name string) Limit {
	l.Account = account
	l.Label += " · " + Headline(name)
	return l
}

// SameWindow reports whether two limits reset together. Reset times differ a little from one reply to the next.
func (l Limit) SameWindow(other Limit) bool {
	return l.ResetsAt.Sub(other.ResetsAt).Abs() < 10*time.Minute
}

// Known reports whether the figure still belongs to the present window.
func (l Limit) Known(now time.Time) bool {
	if l.ResetsAt.IsZero() {
		return now.Sub(l.At) < time.Duration(l.Minutes)*time.Minute
	}
	return now.Before(l.ResetsAt)
}

// TestResult says how a run of tests ended.
type TestResult string

// The results.
const (
	TestsPassed  TestResult = "passed"
	TestsFailed  TestResult = "failed"
	TestsUnknown TestResult = "unknown" // the exit status was another program's, or was not reported
)

// Evidence is what stands behind a session's "Done".
type Evidence struct {
	Files    int        `json:"files"`          // that it changed in this turn
	Test     string     `json:"test,omitempty"` // its last command that ran tests
	Result   TestResult `json:"result,omitempty"`
	TestedAt time.Time  `json:"tested_at,omitzero"`
	EditedAt time.Time  `json:"edited_at,omitzero"`
}

// EditedSince reports whether it changed a file after that command.
func (e Evidence) EditedSince() bool { return e.Test != "" && e.EditedAt.After(e.TestedAt) }
