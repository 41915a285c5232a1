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

// addDecisions adds what the user has answered, approved and refused, since a time.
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
	for _, asked := range all {
		d.add(part{
			section: "The user's decisions, oldest first",
			name:    "a decision",
			text:    w.describeDecision(ctx, asked.request, asked.result),
			rank:    useful,
			share:   0.06,
		})
	}
	return err
}

// A requestResult is a request, with the result of the tool that made it.
type requestResult struct{ request, result core.Entry }

// findResults fills in the results of the questions that were not answered in Skerry.
// It reads the whole log only if there is such a question.
func (w Writer) findResults(ctx context.Context, s core.Session, from time.Time, all []*requestResult) error {
	bySeq := map[int64]*requestResult{}
	byCall := map[string]*requestResult{}
	for _, asked := range all {
		if isQuestion(asked.request) && personsVerdict(asked.request) == core.Neutral {
			bySeq[asked.request.Seq] = asked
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
		case e.Kind == core.Asked && isQuestion(e):
			// A question comes from the tool that started last.
			if started.Call.Kind == core.CallOther && started.Call.ID != "" {
				byCall[started.Call.ID] = bySeq[e.Seq]
			}
		case e.Kind == core.ToolFinished && byCall[e.Call.ID] != nil:
			byCall[e.Call.ID].result = e
		}
		return true
	})
}

// isQuestion reports whether a request is a question or a plan. Neither of them is about a tool call.
func isQuestion(e core.Entry) bool { return e.Call.Tool == "" && e.Text != "" }

func isRefusal(e core.Entry) bool { return personsVerdict(e) == core.Denied }

// personsVerdict returns the verdict that a person gave in Skerry, if it reached the agent, or else [core.Neutral].
func personsVerdict(e core.Entry) core.Verdict {
	settlement := e.Settlement
	if settlement == nil || settlement.By != core.ByPerson {
		return core.Neutral
	}
	if settlement.Outcome != core.OutcomeSent && settlement.Outcome != core.Confirmed {
		return core.Neutral
	}
	return settlement.Verdict
}

// describeDecision returns the text for one decision, or "" if the decision is unknown.
// An answer that was given in the agent's own window is known only from the result of its tool.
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

// answersIn describes the result of a question tool.
// Some tools list their answers by question. The result of any other tool is quoted whole.
func answersIn(result, question string) string {
	for line := range strings.Lines(result) {
		listed, found := strings.CutPrefix(line, "answers: ")
		if !found {
			continue
		}
		var byQuestion map[string]string
		if err := json.Unmarshal([]byte(listed), &byQuestion); err != nil || len(byQuestion) == 0 {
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
	body, _ := w.Store.EntryBody(ctx, core.EntryBody{Seq: e.Seq}) // the body of an old entry may have been pruned
	return cmp.Or(body.Text, e.Text)
}

// restores are the log's entries for the times that the user restored files, oldest first.
// Each entry's text is the whole description of its restore.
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
		d.add(part{section: "What the user has restored, oldest first", name: "a restore", text: "- " + e.Text, share: 0.08})
	}
}

// after reports whether there has been a restore since a time.
func (all restores) after(at time.Time) bool { return len(all) > 0 && all[len(all)-1].At.After(at) }

// mentions reports whether a restore since a time names a file. The name is as the list of changes shows it.
func (all restores) mentions(file string, since time.Time) bool {
	return slices.ContainsFunc(all, func(e core.Entry) bool {
		return e.At.After(since) && strings.Contains(e.Text, strconv.Quote(file))
	})
}
