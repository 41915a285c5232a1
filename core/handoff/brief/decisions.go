package brief

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"skerry/core"
)

const (
	maxDecisions = 20
	maxRestores  = 6
)

// addDecisions adds what the user has answered, approved and refused, from a time on.
func (w Writer) addDecisions(ctx context.Context, d *draft, s core.Session, from time.Time) error {
	var all []*requestResult
	err := w.Store.EachRequest(ctx, s.ID, from, func(e core.Entry) bool {
		if isQuestion(e) || isRefusal(e) {
			all = append(all, &requestResult{request: e})
		}
		return true
	})
	if len(all) > maxDecisions {
		all = all[len(all)-maxDecisions:]
		d.leftOut = append(d.leftOut, "the user's older decisions")
	}
	if err == nil {
		err = w.findResults(ctx, s, from, all)
	}
	for _, a := range all {
		if text := w.describeDecision(ctx, a.request, a.result); text != "" {
			d.add(
				part{
					section: "The user's decisions, oldest first",
					name:    "a decision",
					text:    text,
					rank:    useful,
					share:   0.06,
				},
			)
		}
	}
	return err
}

// An requestResult is a request, with the result of the tool that made it.
type requestResult struct{ request, result core.Entry }

// findResults reads the whole log only if there is a question whose answer Skerry did not give.
func (w Writer) findResults(ctx context.Context, s core.Session, from time.Time, all []*requestResult) error {
	bySeq := map[int64]*requestResult{}
	byCall := map[string]*requestResult{}
	for _, a := range all {
		if isQuestion(a.request) && personsVerdict(a.request) == core.Neutral {
			bySeq[a.request.Seq] = a
		}
	}
	if len(bySeq) == 0 {
		return nil
	}
	var started core.Entry
	return w.Store.EachEntry(ctx, s.ID, from, func(e core.Entry) bool {
		switch {
		case e.Kind == core.ToolStarted:
			started = e
		case e.Kind == core.Asked && isQuestion(e) && started.Call.Kind == core.CallOther && started.Call.ID != "":
			byCall[started.Call.ID] = bySeq[e.Seq]
		case e.Kind == core.ToolFinished && byCall[e.Call.ID] != nil:
			byCall[e.Call.ID].result = e
		}
		return true
	})
}

// isQuestion reports whether a request is a question or a plan, which are about no call.
func isQuestion(e core.Entry) bool { return e.Call.Tool == "" && e.Text != "" }

func isRefusal(e core.Entry) bool { return personsVerdict(e) == core.Denied }

// personsVerdict gives the one that a person gave in Skerry, if it reached the agent.
func personsVerdict(e core.Entry) core.Verdict {
	how := e.Settlement
	if how == nil || how.By != core.ByPerson || how.Outcome != core.Sent && how.Outcome != core.Confirmed {
		return core.Neutral
	}
	return how.Verdict
}

// describeDecision words one. An answer that was given in the agent's own window is known only from its tool's result.
func (w Writer) describeDecision(ctx context.Context, request, result core.Entry) string {
	switch personsVerdict(request) {
	case core.Answered:
		questions := strings.Split(w.wholeText(ctx, request), "\n")
		answers := request.Settlement.Answers
		if len(questions) != len(answers) {
			questions = []string{request.Text}
			answers = []string{strings.Join(answers, "; ")}
		}
		return answerLines(questions, answers)
	case core.Allowed:
		return "- Approved the plan: " + request.Text
	case core.Denied:
		text := "- Refused: " + cmp.Or(redactCommand(request.Call.Target), request.Text)
		if reason := request.Settlement.Reason; reason != "" {
			text += "\n  Reason: " + reason
		}
		return text
	default:
		if result.Text == "" {
			return ""
		}
		return answersIn(w.wholeText(ctx, result), request.Text)
	}
}

// answersIn words a question tool's result. Some list their answers by question, and the others are quoted whole.
func answersIn(result, question string) string {
	for line := range strings.Lines(result) {
		listed, found := strings.CutPrefix(line, "answers: ")
		var byQuestion map[string]string
		if !found || json.Unmarshal([]byte(listed), &byQuestion) != nil || len(byQuestion) == 0 {
			continue
		}
		questions := slices.Sorted(maps.Keys(byQuestion))
		answers := make([]string, len(questions))
		for i, asked := range questions {
			answers[i] = byQuestion[asked]
		}
		return answerLines(questions, answers)
	}
	return answerLines([]string{question}, []string{result})
}

func answerLines(questions, answers []string) string {
	lines := make([]string, len(answers))
	for i, answer := range answers {
		lines[i] = "- Asked: " + questions[i] + "\n  Answer: " + strings.ReplaceAll(answer, "\n", "\n  ")
	}
	return strings.Join(lines, "\n")
}

func (w Writer) wholeText(ctx context.Context, e core.Entry) string {
	if !e.HasBody {
		return e.Text
	}
	body, _ := w.Store.EntryBody(ctx, core.EntryBody{Seq: e.Seq}) // an old one has gone
	return cmp.Or(body.Text, e.Text)
}

// restores are the log's entries of the user's, oldest first, each with its whole text.
type restores []core.Entry

func (w Writer) restores(ctx context.Context, s core.Session) (restores, error) {
	entries, err := w.Store.LatestOf(ctx, s.ID, core.Restored, maxRestores)
	slices.Reverse(entries)
	for i, e := range entries {
		names, note, _ := strings.Cut(w.wholeText(ctx, e), "\n")
		entries[i].Text = cmp.Or(note, "The user has restored files. "+names)
	}
	return entries, err
}

func (all restores) addTo(d *draft) {
	for _, e := range all {
		d.add(
			part{
				section: "What the user has restored, oldest first",
				name:    "a restore",
				text:    "- " + e.Text,
				share:   0.08,
			},
		)
	}
}

// after reports whether there has been one since a time.
func (all restores) after(at time.Time) bool { return len(all) > 0 && all[len(all)-1].At.After(at) }

// mentions reports whether one since a time names a file, as it is listed among the changes.
func (all restores) mentions(file string, since time.Time) bool {
	return slices.ContainsFunc(all, func(e core.Entry) bool {
		return e.At.After(since) && strings.Contains(e.Text, strconv.Quote(file))
	})
}
