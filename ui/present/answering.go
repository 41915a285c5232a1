package present

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"skerry/core"
	"skerry/translations"
)

// Answering takes the user through a request's questions, one at a time.
type Answering struct {
	Questions []Question
	// Answers are those that the user has given so far.
	Answers []string

	ticked []int // among the options of the current question
}

// Question gives the one that is being asked.
func (a *Answering) Question() Question { return a.Questions[len(a.Answers)] }

// Place says which question of several is being asked. It is empty if there is only one.
func (a *Answering) Place() string {
	if len(a.Questions) == 1 {
		return ""
	}
	return translations.T("card.questionPlace", "N", len(a.Answers)+1, "Total", len(a.Questions))
}

// Toggle ticks an option, or takes its tick away.
func (a *Answering) Toggle(option int) {
	if at := slices.Index(a.ticked, option); at >= 0 {
		a.ticked = slices.Delete(a.ticked, at, at+1)
	} else {
		a.ticked = append(a.ticked, option)
	}
}

// Back returns to the question before.
func (a *Answering) Back() {
	a.Answers = a.Answers[:max(len(a.Answers)-1, 0)]
	a.ticked = nil
}

// Give answers the current question. After the last one it gives all the answers, and stays at that question, since
// sending them may fail.
func (a *Answering) Give(answer string) (all []string) {
	answers := append(slices.Clone(a.Answers), answer)
	if len(answers) == len(a.Questions) {
		return answers
	}
	a.Answers = answers
	a.ticked = nil
	return nil
}

// Read says which options are picked, by their ticks and by what is typed, and which words of the user's own go with
// them. Numbers pick options only if all of them can. It reports whether the question takes that as an answer.
func (a *Answering) Read(typed string) (picked []int, words string, valid bool) {
	q := a.Question()
	picked = q.named(typed)
	if picked == nil {
		words = strings.TrimSpace(typed)
	}
	picked = slices.Concat(picked, a.ticked)
	slices.Sort(picked)
	picked = slices.Compact(picked)
	if words != "" {
		return picked, words, q.FreeText
	}
	return picked, "", len(picked) > 0
}

// Answer gives what is picked and what is typed as one answer, or "" if the question does not take that.
func (a *Answering) Answer(typed string) string {
	picked, words, valid := a.Read(typed)
	if !valid {
		return ""
	}
	var parts []string
	for _, option := range picked {
		parts = append(parts, a.Question().Options[option].Value)
	}
	if words != "" {
		parts = append(parts, words)
	}
	return strings.Join(parts, core.PickSeparator)
}

// named gives the options that a text names by their numbers, or the one that it names by its label.
func (q Question) named(typed string) (options []int) {
	isGap := func(r rune) bool { return r == ',' || unicode.IsSpace(r) }
	words := strings.FieldsFunc(typed, isGap)
	for _, word := range words {
		if number, _ := strconv.Atoi(word); number >= 1 && number <= len(q.Options) {
			options = append(options, number-1)
		}
	}
	if len(options) == len(words) && (q.Several || len(options) == 1) {
		return options
	}
	typed = strings.TrimSpace(typed)
	if at := slices.IndexFunc(q.Options, func(o Option) bool { return strings.EqualFold(o.Value, typed) }); at >= 0 {
		return []int{at}
	}
	return nil
}
