package claudecode_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"skerry/agents/claudecode"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/test/agenttest"
)

func TestAStatusLineGivesOnlyWhatItKnows(t *testing.T) {
	data, err := os.ReadFile("testdata/statusline.jsonl")
	agenttest.Must(t, err)
	var readings []core.Event
	for line := range strings.Lines(string(data)) {
		events, err := claudecode.Agent{}.Decode(hookwire.Call{Event: "StatusLine", Payload: []byte(line)})
		agenttest.Must(t, err)
		readings = append(readings, events...)
	}
	if _, known := readings[0].Usage.Fill(); known || len(readings[0].Limits) != 0 {
		t.Errorf("before the first reply it gives %+v", readings[0])
	}
	if e := readings[1]; e.Usage != (core.Usage{Context: 22000, Window: 1_000_000, Cost: 0.0069}) || len(e.Limits) != 2 ||
		e.Limits[0].Used+e.Limits[1].Used != 23+41 {
		t.Errorf("after it, %+v", e)
	}
}

func TestTheUsersStatusLineGetsTheSameBytesAndComesBack(t *testing.T) {
	box := agenttest.NewBox(t)
	in := adapter.Installation{Version: "2.1.328", Hook: box.Path("it's gone/skerry-hook")}
	in.HookCommand = "skerry-hook --agent claude-code"
	for _, theirs := range []string{"cat", `printf '%s\n' "it's $HOME" \\; exit 3 # note`, "cat |\nhead -c 3", ""} {
		settings := []byte("{}")
		if theirs != "" {
			settings, _ = json.Marshal(fields{"statusLine": fields{"type": "command", "command": theirs, "padding": 2}})
		}
		chained, err := claudecode.Agent{}.Connected(in, settings)
		agenttest.Must(t, err)
		again, _ := claudecode.Agent{}.Connected(in, chained)
		back, _ := claudecode.Agent{}.Disconnected(in, chained)
		if string(again) != string(chained) || string(back) != string(settings) {
			t.Errorf("%s became %s, then %s, then %s", settings, chained, again, back)
		}
		var file struct {
			StatusLine struct{ Command string }
			Hooks      struct {
				Stop []struct{ Hooks []struct{ Command string } }
			}
		}
		agenttest.Must(t, json.Unmarshal(chained, &file))
		run := func(line string) agenttest.Result {
			command := box.Command("/bin/sh", "-c", line)
			command.Stdin = strings.NewReader(`{"a": "%s \n $(x)"}` + "\n\n")
			return box.Start(command).Wait()
		}
		if got, want := run(file.StatusLine.Command), run(theirs); got != want {
			t.Errorf("%q gives %+v, and chained %+v", theirs, want, got)
		}
		if got := run(file.Hooks.Stop[1].Hooks[0].Command); got != (agenttest.Result{}) {
			t.Errorf("with the hook gone, the waiter gives %+v", got)
		}
	}
}
