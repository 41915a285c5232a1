package window_test

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/test/agenttest"
	"skerry/ui/views/card"
	"skerry/ui/views/window"
)

func TestGoingBackToADraftBesideACardPutsTheCaretInIt(t *testing.T) {
	d := newDesk(t)
	d.works("api")
	d.works("web")
	d.Tap("api")
	d.Shortcut(fyne.KeyL)
	d.Type("Tr")
	d.Tap("web")
	hook := d.asks("api", "make")
	d.Tap("api")
	d.Shows("Wants to run")
	d.Pass(card.SettleTime)
	d.Press(fyne.KeyY)
	d.Type("y")
	if text := d.composer().Text; text != "Try" {
		t.Errorf("the draft is %q", text)
	}
	d.Press(fyne.KeyEscape, fyne.KeyN)
	hook.WasTold("deny")
}

func TestASessionThatIsOpenedFromHistoryTakesWhatIsTyped(t *testing.T) {
	d := newDesk(t)
	d.works("other")
	d.finishes("past")
	d.Tell("claude-code", "past", "SessionEnd")
	id := d.session("past").ID
	d.Shortcut(fyne.Key7)
	d.Shows("Result of past")
	d.Press(fyne.KeyHome, fyne.KeyReturn)
	d.Until("it is on screen", func() bool { return d.view.ShownSession() == id })
	d.Shows("Enter resumes the session")
	d.Type("Go on")
	if text := d.composer().Text; text != "Go on" {
		t.Errorf("the field has %q", text)
	}
}

func TestCtrlEnterSendsNoDraftThatIsOutOfSight(t *testing.T) {
	d := newDesk(t)
	d.works("api")
	d.Shortcut(fyne.KeyL)
	d.Type("Half a thought")
	snapshot := *d.Hub.Latest()
	snapshot.Sessions = slices.Clone(snapshot.Sessions)
	snapshot.Sessions[0].Hosting.Structured = true
	d.Follow(func(*core.Snapshot) { d.view.Render(&snapshot) })
	d.view.Render(&snapshot)
	d.Shows("Ctrl+Enter")
	field := d.composer()
	emptied := false
	changed := field.OnChanged
	field.OnChanged = func(text string) {
		emptied = emptied || text == ""
		changed(text)
	}
	d.Shortcut(fyne.Key4)
	d.Shortcut(fyne.KeyReturn)
	if emptied {
		t.Error("the draft was sent from another page")
	}
	d.Shortcut(fyne.KeyL)
	d.Shortcut(fyne.KeyReturn)
	if !emptied {
		t.Error("the draft was not sent from its field")
	}
}

func TestAKeyThatIsHeldDownMarksOneFileAsSeen(t *testing.T) {
	s := open(t, window.Sessions)
	s.Commit("api", "a.txt", "a\n", "b.txt", "b\n", "c.txt", "c\n")
	s.Actor("claude-code", "api", "api").Turn("echo more | tee -a a.txt b.txt c.txt")
	fillWithChanges(s)
	s.Shows("more")
	s.Press(fyne.KeyS)
	s.Repeat(fyne.KeyS)
	s.CatchUp()
	s.Shows("1 of 3 seen")
}

func TestThePaletteLeadsToACardsButtonsAndAnswersNothingItself(t *testing.T) {
	d := newDesk(t)
	d.works("api")
	hook := d.plans("api", "Paint the fence.")
	runFromPalette(d.Story, "Approve")
	d.Press(fyne.KeyReturn) // too soon to have read it
	d.Pass(card.SettleTime)
	runFromPalette(d.Story, "More ways to allow")
	d.Pass(card.SettleTime)
	d.Press(fyne.KeyReturn, fyne.KeyReturn)
	d.told(hook, "acceptEdits")
}

func TestALongPlanIsReadToItsEndWithTheKeyboard(t *testing.T) {
	d := newDesk(t)
	d.works("api")
	hook := d.plans("api", strings.Repeat("A step.\n\n", 80)+"The last step.")
	d.Lacks("The last step.")
	d.Shortcut(fyne.KeyT)
	d.Press(fyne.KeyEnd)
	d.Shows("The last step.")
	d.Press(fyne.KeyEscape, fyne.KeyY)
	hook.WasTold("allow")
}

func TestASentenceThatIsTypedAtTheListGoesToTheFieldAndAnswersNothing(t *testing.T) {
	d := newDesk(t)
	hook := d.asks("api", "make")
	d.Shows("Wants to run")
	d.Pass(card.SettleTime)
	for _, letter := range "only" {
		d.Press(fyne.KeyName(strings.ToUpper(string(letter))))
		d.Type(string(letter))
	}
	if text := d.composer().Text; text != "only" {
		t.Fatalf("the field has %q", text)
	}
	d.Press(fyne.KeyEscape, fyne.KeyY)
	hook.WasTold("allow")
}

func TestAnEndedSessionThatIsFoundInThePaletteTakesWhatIsTyped(t *testing.T) {
	d := newDesk(t)
	d.works("other")
	d.finishes("past")
	agenttest.Must(t, d.Core.Do(core.Triage{Session: d.session("past").ID, Change: core.Pin}))
	d.Tell("claude-code", "past", "SessionEnd")
	d.Until("it has ended", func() bool { return d.session("past").State == core.Ended })
	d.Shortcut(fyne.KeyK)
	d.Type("past")
	d.Press(fyne.KeyReturn)
	d.Shows("Enter resumes the session")
	d.Type("Do more")
	if text := d.composer().Text; text != "Do more" {
		t.Errorf("the field has %q", text)
	}
}
