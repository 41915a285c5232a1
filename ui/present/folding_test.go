package present_test

import (
	"strings"
	"testing"

	"skerry/core"
	"skerry/ui/present"
)

// A sessionLog numbers entries in the order in which they are added, as the store does.
type sessionLog struct {
	entries []core.Entry
	seq     int64
}

func (l *sessionLog) add(e core.Entry) int {
	l.seq++
	e.Seq = l.seq
	l.entries = append(l.entries, e)
	return len(l.entries) - 1
}

func (l *sessionLog) start(kind core.CallKind, target string) int {
	return l.add(core.Entry{Kind: core.ToolStarted, Call: core.Call{Kind: kind, Target: target, Tool: target}})
}

func (l *sessionLog) end(start int, kind core.EventKind, text string) {
	l.seq++
	l.entries[start].Result = &core.Entry{Seq: l.seq, Kind: kind, Text: text}
}

func (l *sessionLog) did(kind core.CallKind, targets ...string) {
	for _, target := range targets {
		l.end(l.start(kind, target), core.ToolFinished, "")
	}
}

func (l *sessionLog) ask(command string, outcome core.Outcome, verdict core.Verdict) {
	how := &core.Settlement{Outcome: outcome, Decision: core.Decision{Verdict: verdict}}
	l.add(core.Entry{Kind: core.Asked, Call: core.Call{Kind: core.CallRun, Target: command}, Settlement: how})
}

func (l *sessionLog) blocks(open bool) []present.Block {
	return present.Fold(l.entries, func(present.Action) bool { return open })
}

func (l *sessionLog) reads(t *testing.T, open bool, want ...string) {
	t.Helper()
	var lines []string
	for _, b := range l.blocks(open) {
		text, decision := b.Line(false, false)
		if b.Run != nil {
			text, decision = present.RunLine(b.Run)
		} else if b.Failed() {
			text = "! " + text
		}
		lines = append(lines, strings.TrimSuffix(text+" | "+decision, " | "))
	}
	if got := strings.Join(lines, "\n"); got != strings.Join(want, "\n") {
		t.Errorf("it reads:\n%s", got)
	}
}

func TestRunsFoldButFailuresAndUnfinishedToolsStay(t *testing.T) {
	var l sessionLog
	l.did(core.CallRead, "a", "b", "a")
	l.did(core.CallEdit, "a")
	l.end(l.start(core.CallRun, "make"), core.ToolFailed, "no rule")
	l.did(core.CallRun, "ls")
	l.start(core.CallRun, "sleep")
	rest := []string{"! Failed: make · no rule", "Ran ls", "Started: sleep"}
	l.reads(t, false, append([]string{"Read 2 files, edited 1"}, rest...)...)
	l.reads(t, true, append([]string{"Read 2 files, edited 1", "Read a", "Read b", "Read a", "Edited a"}, rest...)...)
}

func TestARequestAndItsToolAreOneLineInEitherOrder(t *testing.T) {
	var before, after sessionLog
	tool := after.start(core.CallRun, "make")
	after.ask("make", core.Confirmed, core.Allowed)
	after.end(tool, core.ToolFinished, "")
	after.reads(t, false, "Ran make | Allowed")
	after.did(core.CallRun, "ls")
	after.reads(t, false, "Ran 2 commands | 1 allowed")

	before.ask("make", core.Confirmed, core.Allowed)
	before.did(core.CallRun, "make")
	before.reads(t, false, "Ran make | Allowed")
}

func TestADenialBelongsOnlyToItsOwnCall(t *testing.T) {
	var l sessionLog
	l.did(core.CallRun, "make")
	l.ask("make", core.Confirmed, core.Denied)
	l.did(core.CallRun, "make")
	tool := l.start(core.CallRun, "rm")
	l.ask("rm", core.Confirmed, core.Denied)
	l.end(tool, core.ToolFailed, "The user refused")
	l.reads(t, false, "Ran make", "Denied · make", "Ran make", "Denied · rm")
}

func TestADenyThatCameTooLateIsNeitherDeniedNorFoldedAway(t *testing.T) {
	var l sessionLog
	l.did(core.CallRead, "a")
	tool := l.start(core.CallRun, "make")
	l.ask("make", core.AnsweredElsewhere, core.Denied)
	l.end(tool, core.ToolFinished, "")
	l.reads(t, false, "Read a", "Ran make | Answered in the terminal")
}

func TestAToolWithoutAnIDIsJoinedToItsEnd(t *testing.T) {
	var l sessionLog
	tool := l.start(core.CallRun, "make")
	l.add(core.Entry{Kind: core.ToolFinished, Call: l.entries[tool].Call})
	l.reads(t, false, "Ran make")
}

func TestAnAnswerIsTheOneThatTheAgentGot(t *testing.T) {
	for output, want := range map[string]string{
		`{"answers": {"Which (one)?": "Dark \"red\""}}`: `Dark "red"`,
		`User has answered: "Which (one)?"="Green".`:    "Green",
		`something else`: "",
	} {
		var l sessionLog
		l.start(core.CallOther, "AskUserQuestion")
		late := &core.Settlement{Outcome: core.AnsweredElsewhere, Decision: core.Decision{Answers: []string{"Blue"}}}
		l.add(core.Entry{Kind: core.Asked, Questions: []string{"Which (one)?"}, Settlement: late})
		blocks := l.blocks(false)
		if got := blocks[0].Exchanges(output); len(blocks) != 1 || got[0].Answer != want {
			t.Errorf("%s gives %+v in %d blocks", output, got, len(blocks))
		}
	}
}
