package tools

import (
	"cmp"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/translations"
)

// maxQuestions is the longest input, in bytes, that Skerry shows as questions. Longer ones are left to the terminal.
const maxQuestions = 32 << 10

// QuestionsIn reads a tool's input in the shape that most agents share.
func QuestionsIn(input payload.Fields) []core.Question {
	var questions []core.Question
	for _, q := range input.Objects("questions") {
		question := core.Question{
			Text:     q.Text("question"),
			Several:  q.Flag("multiSelect") || q.Flag("multiple"),
			FreeText: true,
			Options:  OptionsIn(q),
		}
		questions = append(questions, question)
	}
	return questions
}

// OptionsIn reads the answers that one question offers.
func OptionsIn(question payload.Fields) []core.Option {
	var options []core.Option
	for _, option := range question.Objects("options") {
		options = append(options, core.Option{Label: option.Text("label"), Description: option.Text("description")})
	}
	return options
}

// AsQuestions turns an event into a request to answer the questions in a tool's input.
func AsQuestions(e core.Event, input payload.Fields) core.Event {
	e.Kind = core.Asked
	e.Text = payload.FirstQuestion(input)
	e.Questions = QuestionsIn(input)
	if len(e.Questions) == 0 || len(e.Call.Input) > maxQuestions {
		e.Kind = core.AskedInTerminal
	}
	return e
}

// RefusalReason returns the text that a model is given with a refusal. Some agents let a hook answer a question only by
// refusing it, and then this text carries the answers.
func RefusalReason(call payload.Fields, d core.Decision) string {
	if d.Verdict != core.Answered {
		return cmp.Or(strings.TrimSpace(d.Reason), translations.T("deny.noReason"))
	}
	lines := []string{translations.T("question.answered")}
	questions := QuestionsIn(call.Object("tool_input"))
	for i, question := range questions[:len(d.Answers)] {
		lines = append(lines, question.Text+" → "+d.Answers[i])
	}
	return strings.Join(lines, "\n")
}
