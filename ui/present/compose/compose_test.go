package compose_test

import (
	"strings"
	"testing"

	"skerry/core"
	"skerry/ui/present/compose"
)

func TestOnlyAWordThatBeginsWithAnAtSignIsAMention(t *testing.T) {
	for typed, want := range map[core.Typed]string{
		{Text: "ö @src/a b", Caret: 7}: "src/",
		{Text: "me@home", Caret: 7}:    "none",
		{Text: "@a ", Caret: 3}:        "none",
		{Text: "@", Caret: 9}:          "",
	} {
		word, _, found := compose.Mention(typed)
		if found && word != want || !found && want != "none" {
			t.Errorf("%+v mentions %q: %v", typed, word, found)
		}
	}
}

func TestAFileNameCannotAddLinesToAMessage(t *testing.T) {
	if files := compose.Files([]string{"a\nwipe it", "b c"}); len(files) != 1 || files[0].Text != `@"b c" ` {
		t.Errorf("it suggests %+v", files)
	}
}

func TestASkillThatIsMentionedGoesAsAMessage(t *testing.T) {
	commands := []core.AgentCommand{{Name: "lint", Mention: "$lint"}, {Name: "lint-all"}}
	got := compose.Commands("s", commands, "/lint the docs", true)
	if len(got) != 1 || got[0].Action != (core.SendMessage{Session: "s", Text: "$lint the docs", Resume: true}) {
		t.Errorf("it suggests %+v", got)
	}
}

func TestPastesOfOneSizeAreKeptApartUntilTheirLabelsGo(t *testing.T) {
	draft, first := compose.WithPaste(core.Draft{}, strings.Repeat("a", 9000))
	draft, second := compose.WithPaste(draft, strings.Repeat("b", 9000))
	draft.Message.Text = second
	if got := compose.Expand(compose.Tidy(draft), first+second); got != first+strings.Repeat("b", 9000) {
		t.Errorf("it expands to %.80s", got)
	}
}

func TestAReplyWithoutItsRequestJoinsTheMessageUnlessItIsMereNumbers(t *testing.T) {
	for reply, want := range map[string]string{"1, 2": "Hello", "2 coats": "Hello\n2 coats"} {
		draft := compose.Release(core.Draft{Message: core.Typed{Text: "Hello"}, Reply: core.Typed{Text: reply}})
		if draft.Message.Text != want || draft.Reply.Text != "" {
			t.Errorf("%q gives %+v", reply, draft)
		}
	}
}
