package present

import "testing"

func TestATextIsFoundByItsWordsInAnyOrderAndItsStartFitsBest(t *testing.T) {
	const text = "Add a rate limiter"
	var last int
	for _, typed := range []string{"aarl", "imit", "limit", "add"} { // from the worst fit to the best
		score := Match(typed, text)
		if score <= last {
			t.Errorf("%q scores %d, and the fit before it %d", typed, score, last)
		}
		last = score
	}
	if Match("LIMITER rate", text) == 0 || Match("", text) == 0 {
		t.Error("words in another order, or no words, do not fit")
	}
	if Match("rate login", text) != 0 {
		t.Error("a text fits although it lacks a word")
	}
}
