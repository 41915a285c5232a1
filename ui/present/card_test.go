package present_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"skerry/core"
	"skerry/ui/present"
)

func command(text string) core.Request {
	return core.Request{Kind: core.Approval, Cwd: "/work/api", Call: core.Call{Kind: core.CallRun, Command: text}}
}

func textsOf(lines []present.Line) []string {
	var texts []string
	for _, line := range lines {
		texts = append(texts, line.Text)
	}
	return texts
}

func TestACardOffersTheAnswersThatFitItsRequest(t *testing.T) {
	type offers struct {
		yes, no, denyLabel   string
		canReturn, allowMore bool
	}
	for name, c := range map[string]struct {
		request core.Request
		want    offers
	}{
		"a call": {
			core.Request{Kind: core.Approval, Wait: core.WaitDialogShown},
			offers{yes: "Allow", no: "Deny", denyLabel: "Deny with this reason", canReturn: true, allowMore: true},
		},
		"a call that no terminal asks about": {
			core.Request{Kind: core.Approval, Wait: core.WaitNoDialog},
			offers{yes: "Allow", no: "Deny", denyLabel: "Deny with this reason", allowMore: true},
		},
		"a call that its agent may ask about again": {
			core.Request{Kind: core.Approval, Wait: core.WaitDialogHidden, AsksAgain: true},
			offers{yes: "Let through", no: "Deny", denyLabel: "Deny with this reason", canReturn: true, allowMore: true},
		},
		"a plan": {
			core.Request{Kind: core.PlanKind, Wait: core.WaitDialogShown},
			offers{yes: "Approve", no: "Send back", denyLabel: "Send it back", canReturn: true},
		},
		"a plan that ended its turn": {
			core.Request{Kind: core.PlanKind, Wait: core.WaitAskedSkerry},
			offers{yes: "Approve", no: "Send back", denyLabel: "Send it back"},
		},
	} {
		card := present.CardOf(c.request)
		got := offers{card.Yes, card.No, card.DenyLabel, card.CanReturn, card.CanAllowMore}
		if got != c.want {
			t.Errorf("%s offers %+v, want %+v", name, got, c.want)
		}
	}
}

func TestACardHasEveryLineOfACommandWithNothingHidden(t *testing.T) {
	long := "echo " + strings.Repeat("x", 5000)
	request := command(long + "\n\trm\u202e -rf\r\n")
	request.Call.Input = "timeout: 9"
	want := []string{long, "    rm‹U+202E› -rf‹U+000D›", "timeout: 9"}
	if got := textsOf(present.CardOf(request).Lines); !slices.Equal(got, want) {
		t.Errorf("the lines are %.40q", got)
	}
}

func TestARiskIsMarkedWhereItIsShownAndItsReasonIsGivenOnce(t *testing.T) {
	const text = "ls\n\t\u200b; sudo x; sudo y"
	request := command(text)
	for _, risky := range []string{"sudo x", "sudo y"} {
		from := strings.Index(text, risky)
		span := core.Span{From: from, To: from + len(risky)}
		request.Risks = append(request.Risks, core.Risk{Reason: core.NewMessage("card.overrides"), Span: span})
	}
	card := present.CardOf(request)
	var marked []string
	for _, line := range card.Lines {
		for _, mark := range line.Marks {
			marked = append(marked, line.Text[mark.From:mark.To])
		}
	}
	if !slices.Equal(marked, []string{"sudo x", "sudo y"}) || len(card.Risks) != 1 {
		t.Errorf("it marks %q, for the reasons %q", marked, card.Risks)
	}
}

func TestAnOutlinedRequestShowsNoneOfItsText(t *testing.T) {
	request := command("echo only the start")
	request.Outlined = true
	if got := textsOf(present.CardOf(request).Lines); !slices.Equal(got, []string{"Loading the whole request…"}) {
		t.Errorf("the lines are %q", got)
	}
}

func TestAPlanIsShownUnnumberedAndWithoutAFolder(t *testing.T) {
	card := present.CardOf(core.Request{Kind: core.PlanKind, Cwd: "/work/api", Plan: "Read\nWrite"})
	want := []present.Line{{Text: "Read", Kind: present.ProseLine}, {Text: "Write", Kind: present.ProseLine}}
	if !reflect.DeepEqual(card.Lines, want) || card.Folder != "" {
		t.Errorf("the card is %+v", card)
	}
}

func TestACardSaysWhoAsksWhereAndWhatAnAllowMeans(t *testing.T) {
	request := command("ls")
	if card := present.CardOf(request); card.Origin != "" || card.Notes != nil || card.Folder != "in /work/api" {
		t.Errorf("a plain call's card is %+v", card)
	}

	request.Cwd = "/" + strings.Repeat("deep/", 20) + "api"
	request.Subagent = "explorer"
	request.Call.NeedsPerson = true
	request.AsksAgain = true
	card := present.CardOf(request)
	notes := []string{
		"If you allow this here, the agent's own deny rules no longer stop it.",
		"The agent may still ask you itself.",
	}
	if card.Origin != "From a subagent" || !slices.Equal(card.Notes, notes) {
		t.Errorf("the origin is %q, and the notes are %q", card.Origin, card.Notes)
	}
	short := present.ShortFolder(request, "")
	keepsEnd := strings.HasPrefix(short, "in …") && strings.HasSuffix(short, "/api")
	if card.Folder != "in "+request.Cwd || !keepsEnd {
		t.Errorf("the folder is %q, or for short %q", card.Folder, short)
	}
}

func TestAnAllowForTheSessionNamesItsScope(t *testing.T) {
	edit := core.FileChange{Kind: core.FileEdited, Path: "a"}
	for want, changes := range map[string][]core.FileChange{
		"Any edit to this file":           {edit},
		"Any edit to these 2 files":       {edit, {Kind: core.FileCreated, Path: "b"}},
		"This exact call, in this folder": {edit, {Kind: core.FileDeleted, Path: "b"}},
	} {
		request := core.Request{Kind: core.Approval, Call: core.Call{Kind: core.CallEdit, Changes: changes}}
		if got := present.CardOf(request).SessionScope; got != want {
			t.Errorf("the scope is %q, want %q", got, want)
		}
	}
}

func TestACardSaysWhyNoRuleCanAllowACallOnlyIfNoneIsSuggested(t *testing.T) {
	request := command("make > log")
	request.Suggested.WhyNot = core.NewMessage("card.scopeCall")
	if got := present.CardOf(request).WhyNoRule; !strings.HasPrefix(got, "No rule can allow this: This exact call") {
		t.Errorf("it says %q", got)
	}
	request.Suggested.Allow = []core.Rule{{Pattern: "make"}}
	if got := present.CardOf(request).WhyNoRule; got != "" {
		t.Errorf("beside a rule it says %q", got)
	}
}

func TestAnOptionIsShownSafelyAndAnsweredAsItWasWritten(t *testing.T) {
	options := []core.Option{{Label: "a\u202eb", Description: "two\nlines"}}
	question := core.Question{Text: "Which?\n\x1b", Options: options, Several: true}
	card := present.CardOf(core.Request{Kind: core.QuestionKind, Questions: []core.Question{question}})
	want := []present.Question{{
		Text:    "Which?\n‹U+001B›",
		Options: []present.Option{{Value: "a\u202eb", Label: "a‹U+202E›b", Description: "two lines"}},
		Several: true,
	}}
	if !reflect.DeepEqual(card.Questions, want) {
		t.Errorf("the questions are %+v", card.Questions)
	}
}
