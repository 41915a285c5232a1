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
	Several  bool     `json:"several,omitempty"`   // more than one option may be picked
	FreeText bool     `json:"free_text,omitempty"` // the answer need not be an option
}

// An Option is an answer that is offered.
type Option struct {
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
}

// PickSeparator joins several picked options into one answer.
const PickSeparator = ", "

// Accept returns an answer as the agent should get it, or says why the question does not take it.
func (q Question) Accept(answer string) (string, error) {
	answer = strings.TrimSpace(answer)
	labels := make([]string, len(q.Options))
	for i, option := range q.Options {
		labels[i] = option.Label
	}
	picked := q.pickedOption(labels, answer)
	switch {
	case picked >= 0:
		return labels[picked], nil
	case answer == "":
		return "", NewMessage("error.emptyAnswer")
	case !q.FreeText:
		return "", NewMessage("error.notAnOption", "Options", strings.Join(labels, PickSeparator))
	}
	return answer, nil
}

// pickedOption returns the index of the label that answer names, or -1. An exact match comes first, then one
// that ignores case. If the question takes no free text, the answer may also be an option's number, from 1.
func (q Question) pickedOption(labels []string, answer string) int {
	if exact := slices.Index(labels, answer); exact >= 0 {
		return exact
	}
	for i, label := range labels {
		if strings.EqualFold(strings.TrimSpace(label), answer) {
			return i
		}
	}
	number, _ := strconv.Atoi(answer)
	if !q.FreeText && number >= 1 && number <= len(labels) {
		return number - 1
	}
	return -1
}
