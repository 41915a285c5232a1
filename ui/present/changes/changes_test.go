package changes_test

import (
	"fmt"
	"strings"
	"testing"

	"skerry/core"
	"skerry/ui/present/changes"
)

// comparison changes the lines 50 and 150 of a file of 200, and adds one line with the first.
func comparison() core.Comparison {
	var before strings.Builder
	for n := 1; n <= 200; n++ {
		fmt.Fprintf(&before, "line %d\n", n)
	}
	after := strings.NewReplacer("line 50\n", "one\ntwo\n", "line 150\n", "").Replace(before.String())
	return core.Comparison{Diff: core.CountedDiff(before.String(), after), Lines: 200, Text: after}
}

func gapsOf(d *changes.Diff) (places []int, described string) {
	for i, line := range d.Lines {
		if line.Sign == changes.Gap {
			places = append(places, i)
			described += fmt.Sprintf("%d+%d ", line.After, line.Hidden)
		}
	}
	return places, described
}

func TestGapsOpenStepByStepWithTheNumbersOfBothFiles(t *testing.T) {
	var opened []core.Span
	for _, want := range []string{"1+46 55+93 154+47 ", "1+26 75+53 174+27 ", "95+13 ", ""} {
		d := changes.Parse(comparison(), opened)
		gaps, got := gapsOf(d)
		if got != want {
			t.Fatalf("the gaps are %q, not %q", got, want)
		}
		for i, line := range d.Lines {
			if line.Sign == changes.Same && d.Text(i) != fmt.Sprint("line ", line.Before) {
				t.Fatalf("%q has the old number %d", d.Text(i), line.Before)
			}
		}
		for _, gap := range gaps {
			opened = append(opened, d.Opening(gap)...)
		}
	}
}

func TestSideBySideSetsRemovedLinesBesideTheirReplacements(t *testing.T) {
	d := changes.Parse(core.Comparison{Diff: "@@ -7,4 +7,4 @@\n a\n-b\n+c\n+d\n e\n-f\n", Lines: 10}, nil)
	if got := fmt.Sprint(d.Pairs()); got != "[{0 0} {1 1} {2 3} {-1 4} {5 5} {6 -1}]" {
		t.Errorf("the pairs are %s", got)
	}
	if first, last := d.NumberOfNextChange(0), d.NumberAt(6); first != 8 || last != 10 {
		t.Errorf("the changes are at the lines %d and %d", first, last)
	}
}

func TestTheTreeJoinsLoneFoldersFoldsAndFilters(t *testing.T) {
	var review changes.Review
	for _, path := range strings.Fields("README.md a/b/c/x.go a/b/c/x_test.go a/b/y.go a.go /tmp/z pulled.go") {
		review.Files = append(review.Files, core.ChangedFile{Path: path})
	}
	review.Files[6].Doubt = core.ChangedByGit
	for _, c := range []struct{ filter, folded, want string }{
		{"", "", "/tmp/|.z|a/b/|.c/|..x.go|..x_test.go|.y.go|README.md|a.go|" +
			"Came with a pull, a switch or a rebase|.pulled.go"},
		{"A/B", "a/b/c/", "a/b/|.c/|.y.go"},
		{"*.go !_test c/", "", "a/b/c/|.x.go"},
		{"nothing", "", ""},
	} {
		review.Filter = c.filter
		folded := map[string]bool{}
		folded[c.folded] = true
		var rows []string
		for _, node := range changes.Tree(review.Listed(), folded) {
			rows = append(rows, strings.Repeat(".", node.Depth)+node.Name)
		}
		if got := strings.Join(rows, "|"); got != c.want {
			t.Errorf("%q gives %s", c.filter, got)
		}
	}
}
