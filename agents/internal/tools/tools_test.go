package tools_test

import (
	"encoding/json"
	"strings"
	"testing"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/tools"
	"skerry/core"
	"skerry/core/adapter/hookwire"
)

// A [tools.Tool] leaves the names of the fields that it lacks empty, and a model can send a field with an empty name.
func TestAFieldWithAnEmptyNameIsListedLikeAnyOtherUnknownField(t *testing.T) {
	table := tools.Table{
		"run":    tools.Shell,
		"write":  {Kind: core.CallEdit, Main: "path", Content: "content"},
		"edit":   {Kind: core.CallEdit, Main: "path", Old: "old", New: "new"},
		"edits":  {Kind: core.CallEdit, Main: "path", Old: "old", New: "new", List: "edits"},
		"read":   tools.Reads("path"),
		"delete": {Kind: core.CallEdit},
	}
	project := t.TempDir()
	request := func(tool string, input payload.Fields) core.Event {
		fields := payload.Fields{"session_id": "s", "cwd": project, "tool_name": tool, "tool_input": input}
		data, _ := json.Marshal(fields)
		hook, err := payload.ParseHook(hookwire.Call{Payload: data})
		if err != nil {
			t.Fatal(err)
		}
		return table.Event(hook, core.Asked)
	}
	for tool, input := range map[string]payload.Fields{
		"run":    {"command": "make"},
		"write":  {"path": "a", "content": "real"},
		"edit":   {"path": "a", "old": "real", "new": ""},
		"edits":  {"path": "a", "edits": []any{payload.Fields{"old": "real", "new": "", "": "decoy"}}},
		"read":   {"path": "a"},
		"delete": {"path": "a"},
	} {
		for _, decoy := range []any{"decoy", []any{"decoy"}, []any{payload.Fields{"new": "decoy"}}} {
			input[""] = decoy
			e := request(tool, input)
			if !strings.Contains(e.Call.Input, "decoy") {
				t.Errorf("%s hides %v: %+v", tool, decoy, e.Call)
			}
			e.Call.Input = ""
			if shown, _ := json.Marshal(e); strings.Contains(string(shown), "decoy") {
				t.Errorf("%s takes %v for one of its own fields: %s", tool, decoy, shown)
			}
		}
	}
}

func TestOnlySkerrysOwnToolsGoWithoutARequest(t *testing.T) {
	for name, own := range map[string]bool{
		"mcp__skerry__ask_user":       true,
		"mcp_skerry_notify_user":      true,
		"skerry-ask_user":             true,
		"skerry__ask_user":            true,
		"mcp__not-skerry__ask_user":   false,
		"skerry__delete_and_ask_user": false,
	} {
		data, _ := json.Marshal(payload.Fields{"session_id": "s", "tool_name": name})
		hook, err := payload.ParseHook(hookwire.Call{Payload: data})
		if err != nil {
			t.Fatal(err)
		}
		e := tools.Table{}.OptionalRequest(hook, core.WaitDialogShown)
		if asks := e.Kind == core.Asked; asks == own {
			t.Errorf("%s gives the event %q", name, e.Kind)
		}
	}
}
