package present_test

import (
	"testing"

	"skerry/ui/present"
)

func TestWhatIsTypedPicksOptionsOrIsTheAnswerItself(t *testing.T) {
	options := []present.Option{{Value: "Red"}, {Value: "Blue"}, {Value: "Green"}}
	one := present.Question{Options: options, FreeText: true}
	several := present.Question{Options: options, FreeText: true, Several: true}
	strict := present.Question{Options: options}
	for _, c := range []struct {
		question    present.Question
		typed, want string
	}{
		{one, " 2 ", "Blue"},
		{one, "green", "Green"},
		{one, "4", "4"},
		{one, "1 2", "1 2"},
		{one, "2 coats", "2 coats"},
		{one, " ", ""},
		{several, "3,1 3", "Red, Green"},
		{several, "1 9", "1 9"},
		{strict, "3", "Green"},
		{strict, "0", ""},
		{strict, "Pink", ""},
	} {
		answering := present.Answering{Questions: []present.Question{c.question}}
		if got := answering.Answer(c.typed); got != c.want {
			t.Errorf("%q answers %+v with %q, want %q", c.typed, c.question, got, c.want)
		}
	}
}
