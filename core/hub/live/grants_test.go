package live_test

import (
	"encoding/json"
	"strings"
	"testing"

	"skerry/core"
)

// change makes an edit as Copilot and Gemini report it, with only the base name for a fingerprint.
func change(kind core.ChangeKind, path string) core.Call {
	return core.Call{
		Tool: "edit", Kind: core.CallEdit, Fingerprint: "config.json",
		Changes: []core.FileChange{{Kind: kind, Path: path, Diff: "+new\n"}},
	}
}

func askingMore(call core.Call, input string) core.Call {
	call.AsksMore = true
	call.Input = input
	return call
}

func movedTo(call core.Call, path string) core.Call {
	call.Changes[0].MovedTo = path
	return call
}

func TestAGrantCoversOnlyWhatWasShown(t *testing.T) {
	const a, b = "/p/a/config.json", "/p/b/config.json"
	edit := change(core.FileEdited, a)
	move := func(to string) core.Call { return movedTo(change(core.FileEdited, a), to) }
	rewrite := change(core.FileEdited, a)
	rewrite.Changes[0].Diff = "+other\n"
	wide := askingMore(edit, "grantRoot: /")
	editByCommand := edit
	editByCommand.Command = "./format"
	reads := func(path string) core.Call {
		return core.Call{Tool: "read", Kind: core.CallRead, Fingerprint: "same", Files: []string{path}}
	}
	runs := func(line string) core.Call {
		return core.Call{Tool: "bash", Kind: core.CallRun, Fingerprint: "same", Command: line}
	}

	for name, c := range map[string]struct {
		first, second core.Call
		covered       bool
	}{
		"the same deletion":              {change(core.FileDeleted, a), change(core.FileDeleted, a), true},
		"a namesake's deletion":          {change(core.FileDeleted, a), change(core.FileDeleted, b), false},
		"a deletion after a move":        {move(b), change(core.FileDeleted, a), false},
		"a move to another place":        {move(b), move("/x"), false},
		"another edit to the file":       {edit, rewrite, true},
		"an edit to a namesake":          {edit, change(core.FileEdited, b), false},
		"an edit that asks for more":     {edit, wide, false},
		"an edit that runs a command":    {edit, editByCommand, false},
		"the same wider request":         {wide, wide, true},
		"another wider request":          {wide, askingMore(edit, "grantRoot: /etc"), false},
		"other text in a wider request":  {wide, askingMore(rewrite, "grantRoot: /"), false},
		"an edit after a wider request":  {wide, edit, false},
		"reading another file":           {reads(a), reads(b), false},
		"a command with the same marker": {runs("make"), runs("make deploy"), false},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t)
			r.send(core.Event{Kind: core.Asked, Request: "first", Call: c.first, Wait: core.WaitDialogShown, Cwd: "/p"})
			if err := r.decide("first", core.Allowed, true); err != nil {
				t.Fatal(err)
			}
			r.send(core.Event{Kind: core.Asked, Request: "second", Call: c.second, Wait: core.WaitDialogShown, Cwd: "/p"})
			if covered := r.outcomes["second"].By == core.ByGrant; covered != c.covered {
				t.Errorf("the second request ends as %+v", r.outcomes["second"])
			}
			same := c.first.DuplicateKey("m", "/p") == c.second.DuplicateKey("m", "/p")
			if same && !c.covered {
				t.Error(`"Allow all" takes the two for one`)
			}
		})
	}
}

func TestErasingLeavesNothingOfWhatASessionHasDone(t *testing.T) {
	for _, busy := range []bool{false, true} {
		r := start(t)
		r.send(core.Event{Kind: core.SessionStarted, Facts: core.Facts{Title: "Kept"}})
		r.send(core.Event{Kind: core.Prompted, Text: "planted prompt"})
		r.send(core.Event{Kind: core.PlanSet, Plan: []core.PlanItem{{Text: "planted plan"}}})
		r.send(core.Event{Kind: core.ToolFinished, Call: command("t", "go test ./planted")})
		edit := change(core.FileEdited, "/p/planted.go")
		edit.Changes[0].Diff = "+planted line\n"
		r.send(core.Event{Kind: core.ToolFinished, Call: edit})
		r.send(core.Event{Kind: core.NoteLeft, Request: "n", Text: "planted note"})
		r.send(core.Event{Kind: core.TurnDone, Text: "planted result"})
		if busy {
			r.send(core.Event{Kind: core.Prompted, Text: "the open turn"})
		}

		r.ForgetPast(r.now)
		r.collect()
		sessions, _ := r.View()
		if left := asJSON(t, sessions, r.records); strings.Contains(left, "planted") || !strings.Contains(left, "Kept") {
			t.Errorf("with a turn open (%t), what is left is %s", busy, left)
		}
	}
}

func asJSON(t *testing.T, values ...any) string {
	data, err := json.Marshal(values)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
