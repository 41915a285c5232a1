package core

import (
	"slices"
	"strconv"
	"strings"
)

// A Question is one thing that an agent wants to know.
type Question struct {
	Text     string   `json:"text"`
	Options  []Option `json:"options,omitempty"`
	Several  bool     `json:"several,omitempty"` // of the options may be picked
	FreeText bool     `json:"free_text,omitempty"`
}

// An Option is an answer that is offered.
type Option struct {
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
}

// PickSeparator joins several picks into one answer.
const PickSeparator = ", "

// Accept gives an answer as the agent should get it, or says why the question does not take it.
func (q Question) Accept(answer string) (string, error) {
	answer = strings.TrimSpace(answer)
	labels := make([]string, len(q.Options))
	for i, option := range q.Options {
		labels[i] = option.Label
	}
	at := slices.Index(labels, answer)
	if at < 0 {
		at = slices.IndexFunc(labels, func(label string) bool { return strings.EqualFold(strings.TrimSpace(label), answer) })
	}
	if n, _ := strconv.Atoi(answer); at < 0 && !q.FreeText && n <= len(labels) {
		at = n - 1
	}
	switch {
	case at >= 0:
		return labels[at], nil
	case answer == "":
		return "", NewMessage("error.emptyAnswer")
	case !q.FreeText:
		return "", NewMessage("error.notAnOption", "Options", strings.Join(labels, PickSeparator))
	}
	return answer, nil
}
