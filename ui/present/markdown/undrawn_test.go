package markdown_test

import (
	"slices"
	"testing"

	"skerry/ui/present/markdown"
)

func TestTheLinesWhoseWordsMarkdownLeavesOutAreFound(t *testing.T) {
	for source, want := range map[string][]string{
		"# A\n\n1. **b** `c`\n2. [x] d &amp; e\n\n> f <b>g</b>\n\n```go\nh\n```\n\nhttp://i.example\n\n<!-- j -->\n": nil,
		"| a | b |\n|---|---|\n| c | d |\n": nil,
		"a\n[b](http://c.example)\n":        {"[b](http://c.example)"},
		"a\n\n[b]: # (wipe it)\n":           {"[b]: # (wipe it)"},
		"```sh and wipe it\nls\n```\n":      {"```sh and wipe it"},
		"| a |\n|---|\n| b | wipe it |\n":   {"| b | wipe it |"},
	} {
		if got := markdown.Undrawn(source); !slices.Equal(got, want) {
			t.Errorf("%q leaves out %q, want %q", source, got, want)
		}
	}
}
