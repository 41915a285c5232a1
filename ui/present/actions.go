package present

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"skerry/core"
)

// An Action is one thing that happened in a session. The log has a tool's start, the request to allow it and its end
// as separate entries, and an action joins them.
type Action struct {
	// Entry is the tool's entry or, for anything else, the only one.
	Entry *core.Entry
	// Request and Result are nil where there is none. Either may be the same as Entry.
	Request, Result *core.Entry
}

// Actions joins consecutive entries into actions.
func Actions(entries []core.Entry) []Action {
	actions := make([]Action, 0, len(entries))
	turn := 0 // where the latest turn's actions start
	for i := range entries {
		e := &entries[i]
		if e.Kind == core.TurnDone || e.Kind == core.TurnFailed || e.Kind == core.Interrupted {
			turn = len(actions)
		}
		if !joinEarlier(actions[turn:], e) {
			actions = append(actions, actionOf(e))
		}
	}
	return joinLater(actions)
}

func actionOf(e *core.Entry) Action {
	switch e.Kind {
	case core.Asked:
		return Action{Entry: e, Request: e}
	case core.ToolFinished, core.ToolFailed:
		return Action{Entry: e, Result: e}
	default:
		return Action{Entry: e, Result: e.Result}
	}
}

// joinEarlier gives a request, or an end that has no id, to the tool that it is about. It reports whether there is one.
func joinEarlier(actions []Action, e *core.Entry) bool {
	ends := e.Kind == core.ToolFinished || e.Kind == core.ToolFailed
	if e.Kind != core.Asked && !ends {
		return false
	}
	for i, a := range slices.Backward(actions) {
		underWay := a.Entry.Kind == core.ToolStarted && (a.Result == nil || a.Result.Seq > e.Seq)
		switch {
		case !underWay || a.refused():
		case ends && a.Result == nil && sameCall(a.Entry, e):
			actions[i].Result = e
			return true
		case !ends && a.Request == nil && (sameCall(a.Entry, e) || asksThrough(a.Entry, e)):
			actions[i].Request = e
			return true
		}
	}
	return false
}

// joinLater joins each request that is still alone to the next tool, if it is about that. Some agents ask first.
func joinLater(actions []Action) []Action {
	joined := actions[:0]
	for _, a := range actions {
		if last := len(joined) - 1; last >= 0 && a.IsTool() && a.Request == nil {
			asked := joined[last]
			if asked.Entry.Kind == core.Asked && !asked.refused() && sameCall(asked.Entry, a.Entry) {
				a.Request = asked.Entry
				joined = joined[:last]
			}
		}
		joined = append(joined, a)
	}
	return joined
}

func sameCall(a, b *core.Entry) bool {
	if a.Call.ID != "" && a.Call.ID == b.Call.ID {
		return true
	}
	// A request's id may be its own and not the call's, so only two tools are told apart by their ids.
	otherTool := a.Call.ID != "" && b.Call.ID != "" && a.Kind != core.Asked && b.Kind != core.Asked
	return !otherTool && a.Subagent == b.Subagent && a.Call.Kind == b.Call.Kind && a.Call.Target == b.Call.Target
}

// asksThrough reports whether a question or a plan, which names no call, was put through a tool.
func asksThrough(tool, request *core.Entry) bool {
	if request.Call.Kind != "" || tool.Subagent != request.Subagent {
		return false
	}
	if len(request.Questions) == 0 && tool.Call.Kind == core.CallPlan {
		return true
	}
	name := strings.ToLower(tool.Call.Tool)
	asks := strings.Contains(name, "ask") || strings.Contains(name, "question") || strings.Contains(name, "input")
	return asks && tool.Call.Kind == core.CallOther
}

// IsTool reports whether the action is a use of a tool.
func (a Action) IsTool() bool {
	return a.Entry.Kind == core.ToolStarted || a.Entry.Kind == core.ToolFinished || a.Entry.Kind == core.ToolFailed
}

// Has reports whether the entry with this Seq is a part of the action.
func (a Action) Has(seq int64) bool {
	return a.Entry.Seq == seq || a.Request != nil && a.Request.Seq == seq || a.Result != nil && a.Result.Seq == seq
}

// Settlement gives what became of the action's request, or the zero Settlement.
func (a Action) Settlement() core.Settlement {
	if a.Request == nil {
		return core.Settlement{}
	}
	return *cmp.Or(a.Request.Settlement, &core.Settlement{Outcome: core.OutcomeOpen})
}

// Waits reports whether the action's request is open.
func (a Action) Waits() bool { return a.Settlement().Outcome == core.OutcomeOpen }

// delivered reports whether Skerry's verdict is the one that the agent got.
func (a Action) delivered() bool {
	outcome := a.Settlement().Outcome
	return outcome == core.OutcomeSent || outcome == core.Confirmed
}

func (a Action) refused() bool { return a.delivered() && a.Settlement().Verdict == core.Denied }

// IsWritten reports whether the action asks a question or proposes a plan, and so has a text in place of a call.
func (a Action) IsWritten() bool { return a.Request != nil && a.Request.Call.Kind == "" }

// IsQuestion reports whether the action asks the user questions.
func (a Action) IsQuestion() bool {
	return a.IsWritten() && (len(a.Request.Questions) > 0 || a.Settlement().Verdict == core.Answered)
}

// Failed reports whether a turn or a tool has failed. Agents also report a refusal or an answer as a tool's failure,
// which it is not.
func (a Action) Failed() bool {
	toolFailed := a.Result != nil && a.Result.Kind == core.ToolFailed
	return a.Entry.Kind == core.TurnFailed || toolFailed && !a.refused() && !a.IsWritten()
}

// Running reports whether the action is the step that a session is at.
func (a Action) Running(s *core.Session) bool {
	call := a.Entry.Call
	unfinished := a.Entry.Kind == core.ToolStarted && a.Result == nil && !a.refused() && !a.Waits() && !a.IsWritten()
	return unfinished && s.State == core.Working && s.Step == core.Step{Kind: call.Kind, Target: call.Target}
}

// Line gives the action's one line. It says that a tool ran only once its result is in. Until then, and for a tool that
// was refused, the decision comes first. Otherwise the decision is apart, so that a long command cannot push it out.
func (a Action) Line(running, replyShown bool) (text, decision string) {
	e := *a.Entry
	if a.Request != nil {
		decision = Settlement(a.Request.Settlement)
	}
	switch {
	case a.IsQuestion():
		return Join(a.Request.Text), decision
	case a.IsWritten():
		return a.title(), decision
	case running:
		return Step(core.Step{Kind: e.Call.Kind, Target: e.Call.Target}), decision
	case a.Request != nil && (a.Result == nil || a.refused()):
		return Join(decision, cmp.Or(e.Call.Target, e.Call.Tool), a.reason()), ""
	}
	e.Result = a.Result
	return Summary(e, replyShown), decision
}

// title gives the first line of a plan, without a heading's marks.
func (a Action) title() string {
	title := strings.TrimLeft(a.Request.Text, "# ")
	if a.Entry.Call.Kind == core.CallPlan || a.Settlement().Verdict == core.Allowed {
		return t("timeline.plan", "Title", title)
	}
	return SafeLine(title)
}

// reason gives the words with which a person refused the action.
func (a Action) reason() string {
	if s := a.Settlement(); a.refused() && s.By == core.ByPerson {
		return core.FirstLine(s.Reason)
	}
	return ""
}

// Hides reports whether a search has found words in the action that show only once it is opened.
func (a Action) Hides(words Words) bool {
	shown, _ := a.Line(false, false)
	if IsMessage(*a.Entry) {
		shown, _ = FoldBrief(a.Entry.Text)
	}
	return len(words.In(shown)) == 0 && len(words.In(a.Entry.Searchable())) > 0
}

// An Exchange is a question with its answer, which is empty if it is not known.
type Exchange struct{ Question, Answer string }

// Exchanges gives the questions that the action asked. Answers that were given in the terminal are looked for in the
// output of the tool that asked.
func (a Action) Exchanges(output string) []Exchange {
	questions := a.Request.Questions
	if len(questions) == 0 { // earlier versions logged only the first
		questions = []string{a.Request.Text}
	}
	exchanges := make([]Exchange, len(questions))
	for i, question := range questions {
		answer := answerIn(output, question)
		if answers := a.Settlement().Answers; a.delivered() && i < len(answers) {
			answer = answers[i]
		}
		exchanges[i] = Exchange{Question: SafeLine(question), Answer: SafeLine(answer)}
	}
	return exchanges
}

// answerIn finds "question": "answer", as agents write it in JSON, or "question"="answer", as they do in prose.
func answerIn(output, question string) (answer string) {
	pattern, err := regexp.Compile(`"` + regexp.QuoteMeta(question) + `"\s*[:=]\s*("(?:[^"\\]|\\.)*")`)
	if err != nil {
		return ""
	}
	if match := pattern.FindStringSubmatch(output); match != nil {
		_ = json.Unmarshal([]byte(match[1]), &answer) // what cannot be read stays unknown
	}
	return answer
}
