// Package compose decides what the one field of a session does and offers: where its text goes, and how it can be
// completed.
package compose

import (
	"cmp"
	"maps"
	"strings"
	"unicode/utf8"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
)

// mostInParagraph is the longest paragraph of a paste that goes into the field. The time that a field takes to wrap a
// paragraph for the first time grows with the square of its length.
const mostInParagraph = 2000

// IsLong reports whether a text has to stay out of the field, with a label in its place.
func IsLong(text string) bool {
	for line := range strings.Lines(text) {
		if len(line) > mostInParagraph {
			return true
		}
	}
	return len(text) > core.MaxMessage
}

// WithPaste gives a draft that also keeps a long text, and the label that stands for the text.
func WithPaste(draft core.Draft, text string) (_ core.Draft, label string) {
	for n := 1; label == "" || draft.Pastes[label] != ""; n++ {
		label = translations.T("composer.pasted", "N", n, "Size", present.Size(int64(len(text))))
	}
	pastes := map[string]string{label: text} // a new map, since the old one may be on its way to the core
	maps.Copy(pastes, draft.Pastes)
	draft.Pastes = pastes
	return draft, label
}

// Expand gives a text with each of a draft's pastes in place of its label.
func Expand(draft core.Draft, text string) string {
	var pairs []string
	for label, pasted := range draft.Pastes {
		pairs = append(pairs, label, pasted)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// Tidy drops the pastes whose labels are no longer in a draft.
func Tidy(draft core.Draft) core.Draft {
	draft.Pastes = maps.Clone(draft.Pastes)
	maps.DeleteFunc(draft.Pastes, func(label, _ string) bool {
		return !strings.Contains(draft.Message.Text, label) && !strings.Contains(draft.Reply.Text, label)
	})
	return draft
}

// Merge gives a draft with an earlier one put back in front of it.
func Merge(earlier, later core.Draft) core.Draft {
	if earlier.Reply.Text != "" && later.Reply.Text != "" && earlier.Request != later.Request {
		earlier = Release(earlier)
	}
	if later.Reply.Text == "" {
		later.Request = earlier.Request
	}
	later.Message = join(earlier.Message, later.Message)
	later.Reply = join(earlier.Reply, later.Reply)
	later.HandOff = cmp.Or(later.HandOff, earlier.HandOff)
	later.Review = cmp.Or(later.Review, earlier.Review)
	if later.Answered.Request == "" {
		later.Answered = earlier.Answered
	}
	pastes := map[string]string{}
	maps.Copy(pastes, earlier.Pastes)
	maps.Copy(pastes, later.Pastes)
	later.Pastes = pastes
	return later
}

// Release adds a reply whose request has gone to the message, where the user can still use it. Mere numbers of options
// mean nothing without their question, and are dropped.
func Release(draft core.Draft) core.Draft {
	if strings.Trim(draft.Reply.Text, "0123456789, \n") != "" {
		draft.Message = join(draft.Message, draft.Reply)
	}
	draft.Reply = core.Typed{}
	draft.Request = ""
	return draft
}

// join puts one text on a line after another. The caret stays in the second.
func join(first, second core.Typed) core.Typed {
	switch {
	case first.Text == "":
		return second
	case second.Text == "":
		return first
	}
	before := first.Text + "\n"
	return core.Typed{Text: before + second.Text, Caret: utf8.RuneCountInString(before) + second.Caret}
}

// Replace puts a text in place of the letters from one position up to the caret.
func Replace(typed core.Typed, from int, text string) core.Typed {
	letters := []rune(typed.Text)
	caret := min(typed.Caret, len(letters))
	before := string(letters[:min(from, caret)]) + text
	return core.Typed{Text: before + string(letters[caret:]), Caret: utf8.RuneCountInString(before)}
}
