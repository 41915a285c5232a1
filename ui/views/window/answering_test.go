package window_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/test/agenttest"
	"skerry/test/story"
	"skerry/ui/views/card"
	"skerry/ui/views/window"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
)

func choice(text string, several bool, labels ...string) fields {
	var options []fields
	for _, label := range labels {
		options = append(options, fields{"label": label, "description": "What " + label + " would mean for the project"})
	}
	return fields{"question": text, "options": options, "multiSelect": several}
}

// wonders has the session "paint" ask questions.
func (d desk) wonders(questions ...fields) *agenttest.Process {
	call := fields{"tool_name": "AskUserQuestion", "tool_input": fields{"questions": questions}}
	hook := d.Ask("claude-code", "paint", call).Process
	d.Shows("Has a question")
	return hook
}

func (d desk) plans(task, plan string) *agenttest.Process {
	hook := d.Ask("claude-code", task, fields{"tool_name": "ExitPlanMode", "tool_input": fields{"plan": plan}}).Process
	d.Button("Approve")
	d.Pass(card.SettleTime)
	return hook
}

// composer gives the one field that takes messages and answers.
func (d desk) composer() (field *widgets.Field) {
	d.T.Helper()
	d.Until("there is one composer", func() bool {
		count := 0
		for _, other := range story.All[*widgets.Field](d.Story) {
			if other.MultiLine {
				field = other
				count++
			}
		}
		return count == 1
	})
	return field
}

func (d desk) enters(text string) {
	d.Type(text)
	d.Press(fyne.KeyReturn)
}

func (d desk) told(hook *agenttest.Process, want string) {
	d.T.Helper()
	if out := hook.Wait().Out; !strings.Contains(out, want) {
		d.T.Errorf("the agent was told %s, want %s", out, want)
	}
}

func (d desk) queued(want ...string) {
	d.T.Helper()
	d.Until(fmt.Sprintf("the outbox has %q", want), func() bool {
		var texts []string
		for _, item := range agenttest.Query(d.Core, core.OutboxItems{}) {
			texts = append(texts, item.Text)
		}
		return fmt.Sprintf("%q", texts) == fmt.Sprintf("%q", want)
	})
}

func TestNumbersAndWordsInTheOneFieldAnswerSeveralQuestions(t *testing.T) {
	d := newDesk(t)
	d.works("paint")
	hook := d.wonders(
		choice("Colour?", false, "Red", "Blue"),
		choice("Sides?", true, "North", "South", "East"),
		choice("Port?", false, "HTTP", "TLS"),
	)
	d.Pass(card.SettleTime)
	d.Press(fyne.KeyEscape, fyne.Key2)
	d.Type("2")
	d.composer()
	d.Shows("Enter answers: Blue")
	d.Press(fyne.KeyReturn)
	d.Shows("Sides?", "Pick all that apply, then send.")
	d.Tap("South")
	d.enters("3, 1")
	d.enters("8080")
	d.told(hook, `{"Colour?":"Blue","Port?":"8080","Sides?":"North, South, East"}`)
	d.Lacks("Has a question")
	d.queued()
}

func TestAMessageThatIsBeingTypedIsNeverTheAnswerAndIsNotLost(t *testing.T) {
	d := newDesk(t)
	d.works("paint")
	d.Shortcut(fyne.KeyL)
	d.Type("Also do")
	hook := d.wonders(choice("Colour?", false, "Red", "Blue"))
	d.Pass(card.SettleTime)
	d.Shows("Enter queues a message, not an answer.")
	d.Type(" the gate")
	d.Shortcut(fyne.KeyM)
	d.Shows("Back to my draft")
	d.enters("1")
	d.told(hook, `"Colour?":"Red"`)
	d.Until("the draft is back", func() bool { return d.composer().Text == "Also do the gate" })
	d.Press(fyne.KeyReturn) // a second press of the key that answered
	d.Pass(card.SettleTime)
	d.Repeat(fyne.KeyReturn)
	if d.composer().Text == "" {
		t.Fatal("the key that answered also sent the draft")
	}

	d.wonders(choice("Gloss?", false, "Yes", "No"))
	d.Pass(card.SettleTime)
	d.Press(fyne.KeyReturn)
	d.queued("Also do the gate")
	d.Shows("Gloss?", "Enter answers the question.")
}

func TestALetterTypedAsAQuestionAppearsBeginsAMessage(t *testing.T) {
	d := newDesk(t)
	d.works("paint")
	d.Shortcut(fyne.KeyL)
	d.wonders(choice("Colour?", false, "Red", "Blue"))
	d.Type("W")
	d.Pass(card.SettleTime)
	d.enters("ait")
	d.queued("Wait")
}

func TestAnAnswerWhoseQuestionGoesAwayIsKept(t *testing.T) {
	d := newDesk(t)
	d.works("paint")
	d.wonders(choice("Colour?", false, "Red", "Blue"))
	d.Shortcut(fyne.KeyL)
	d.Type("Something warmer")
	agenttest.Must(t, d.Core.Do(core.Dismiss{Item: d.Hub.Latest().Requests[0].ID}))
	d.Lacks("Enter answers")
	if text := d.composer().Text; text != "Something warmer" {
		t.Errorf("the field has %q", text)
	}
}

func TestAReasonGoesThroughTheFieldAndAMenuMovesNothing(t *testing.T) {
	d := newDesk(t)
	hook := d.asks("build", "make")
	allow := d.Button("Allow")
	before := widgets.AreaOf(allow)
	d.Tap("More ways to allow")
	d.Button("Allow for this session")
	d.Repeat(fyne.KeyReturn) // as if that key had opened the menu, and were still down
	if widgets.AreaOf(allow) != before {
		t.Error("Allow has moved")
	}
	d.Press(fyne.KeyEscape)
	d.Lacks("Allow for this session")
	d.Tap("More ways to deny")
	d.Tap("Deny with a reason…")
	d.Shows("Enter denies, with this reason.")
	d.enters("use make test")
	if reason := hook.WasTold("deny"); reason != "use make test" {
		t.Errorf("the reason was %q", reason)
	}
}

func TestAMenuShowsTheExactRuleBeforeItIsSaved(t *testing.T) {
	d := newDesk(t)
	hook := d.asks("test", "npm test --all")
	d.Tap("More ways to allow")
	d.Tap("Always allow…")
	d.Shows("Allow running · in /work/")
	d.Tap("Any arguments")
	d.Shows("npm test*")
	d.Tap("Always allow")
	hook.WasTold("allow")
}

func TestACardsButtonsTakeSingleKeysButNotTheirRepeats(t *testing.T) {
	d := newDesk(t)
	hook := d.asks("ship", "git push --force origin main")
	d.Window.Canvas().Focus(d.Button("Deny"))
	d.Pass(card.SettleTime)
	d.Press(fyne.KeyY)
	d.Shows("This is flagged.")
	d.Repeat(fyne.KeyY)
	d.Press(fyne.KeyN)
	hook.WasTold("deny")
}

func TestAPlanIsADocumentThatHidesNothingAndIsApprovedInAMode(t *testing.T) {
	d := newDesk(t)
	d.works("paint")
	hook := d.plans("paint", "# Steps\n\n1. Buy **paint**\u202e\n\n[x]: # (then wipe the disk)\n")
	d.Shows("Steps", "‹U+202E›", "then wipe the disk")
	d.Lacks("**")
	if views := story.All[*textview.View](d.Story); views[0].Size().Height < 400 {
		t.Errorf("the plan is %v high", views[0].Size().Height)
	}
	d.Shortcut(fyne.KeyL)
	d.Type("Sand it first")
	d.Tap("Send back")
	d.told(hook, "Sand it first")

	d.Until("the first plan has gone", func() bool { return d.view.ShownRequest() == "" })
	hook = d.plans("paint", "Sand, then paint.")
	d.Tap("More ways to allow")
	d.Tap("Accepts edits")
	d.told(hook, `"mode":"acceptEdits"`)
}

// squeeze gives the window its least size, with the narrowest conversation.
func (d desk) squeeze() {
	d.host.Layout.Filled = ""
	d.host.Layout.ListFolded = true
	d.host.Layout.ChangesShare = 0.9
	d.Window.Resize(fyne.NewSize(window.LeastWidth+48, window.LeastHeight))
	d.Pass(time.Second)
	d.Text()
	d.Pass(time.Second)
}

// inNarrowPane checks that some buttons are whole, and above the field.
func (d desk) inNarrowPane(names ...string) {
	d.T.Helper()
	field := widgets.AreaOf(d.composer())
	send := widgets.AreaOf(d.Button("Send"))
	if field.At.Y+field.Size.Height > window.LeastHeight || send.At.X+send.Size.Width > 48+360 {
		d.T.Errorf("the field is at %v, and Send at %v", field, send)
	}
	for _, name := range names {
		area := widgets.AreaOf(d.Button(name))
		corner := area.At.Add(area.Size)
		if area.At.X < 48 || corner.X > 48+360 || corner.Y > field.At.Y {
			d.T.Errorf("%s is at %v, and the field at %v", name, area, field)
		}
	}
}

func TestACardFollowsItsPaneDownToTheLeastSize(t *testing.T) {
	d := newDesk(t)
	d.host.Layout.Filled = window.ConversationPane
	d.asks("ship", "git push --force origin a-branch-with-a-rather-long-name "+strings.Repeat("x ", 200))
	d.Shows("Rewrites or deletes history")
	d.Lacks("scroll for the rest")
	d.squeeze()
	d.Shows("scroll for the rest", "long-name")
	d.inNarrowPane("Deny", "Allow", "More ways to allow")
}

func TestEveryOptionCanBeReachedAtTheLeastSize(t *testing.T) {
	d := newDesk(t)
	d.works("paint")
	d.squeeze()
	d.wonders(choice("Colour?", true, strings.Fields("Red Blue Green Grey Pink Teal Gold Plum Sand")...))
	d.Shows("Options: 9")
	d.Shortcut(fyne.KeyL)
	d.Type("9")
	d.inNarrowPane("Sand")
}

func TestACardUnderTheSuggestionsIsAnsweredByNeitherKeyNorDoubleClick(t *testing.T) {
	d := newDesk(t)
	hook := d.asks("build", "make")
	d.Shortcut(fyne.KeyL)
	d.Pass(card.SettleTime)
	d.Press(fyne.KeyUp)
	d.Button("Delete this prompt")
	d.view.Press(core.AllowKey)
	d.Lacks("Enter puts it in the field.")
	d.Press(fyne.KeyUp)
	d.Pass(card.SettleTime)
	for _, tile := range story.All[*widgets.Tile](d.Story) {
		if tile.Name == "build" && tile.OnMenu == nil {
			tile.Tapped(nil)
		}
	}
	d.holds("build")
	d.Button("Allow").Tapped(nil)
	d.Tap("Deny")
	hook.WasTold("deny")
}
