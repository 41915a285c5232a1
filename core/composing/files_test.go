package composing

import (
	"fmt"
	"testing"
)

func TestOnlyTheBestOfAHundredThousandFilesAreKeptAndTheyAreListedOnce(t *testing.T) {
	listings := 0
	list := func() (paths []string, _ error) {
		listings++
		for n := range 100_000 {
			paths = append(paths, fmt.Sprintf("services/part%d/handler%d.go", n%300, n))
		}
		return append(paths, "z/handler.go"), nil
	}
	var index fileIndex
	for _, typed := range []string{"h", "hand", "handler"} {
		paths, _ := index.of("/work", list)
		if found := bestMatches(paths, typed); len(found) != mostMatches || found[0] != "z/handler.go" {
			t.Errorf("%q finds %q", typed, found)
		}
	}
	if listings != 1 {
		t.Errorf("the folder was listed %d times", listings)
	}
}
