package tools

import (
	"cmp"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/translations"
)

// Questions longer than this in all are left to the terminal.
const maxQuestions = 32 << 10

// QuestionsIn reads a tool's input in the shape that most agents share.
func QuestionsIn(input payload.Fields) []core.Question {
	var questions []core.Question
	for _, q := range input.Objects("questions") {
		question := core.Question{
			Text:     q.Text("question"),
			Several:  q.Flag("multiSelect") || q.Flag("multiple"),
			FreeText: true,
		}
		for _, option := range q.Objects("options") {
			question.Options = append(
				question.Options,
				core.Option{Label: option.Text("label"), Description: option.Text("description")},
			)
		}
		questions = append(questions, question)
	}
	return questions
}

// AsQuestions makes a request of the questions in a tool's input.
func AsQuestions(e core.Event, input payload.Fields) core.Event {
	e.Kind, e.Text, e.Questions = core.Asked, payload.FirstQuestion(input), QuestionsIn(input)
	if len(e.Questions) == 0 || len(e.Call.Input) > maxQuestions {
		e.Kind = core.AskedInTerminal
	}
	return e
}

// RefusalReason gives what a model is told of a refusal. Where a question can only be refused, that carries its answers.
func RefusalReason(call payload.Fields, d core.Decision) string {
	if d.Verdict != core.Answered {
		return cmp.Or(strings.TrimSpace(d.Reason), translations.T("deny.noReason"))
	}
	lines := []string{translations.T("question.answered")}
	for i, question := range QuestionsIn(call.Object("tool_input"))[:len(d.Answers)] {
		lines = append(lines, question.Text+" → "+d.Answers[i])
	}
	return strings.Join(lines, "\n")
}
