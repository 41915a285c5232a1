// Package tools reads agents' tool calls by a table of what each tool's fields mean.
package tools

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/platform/files"
)

// A Tool names the fields of one tool's input.
type Tool struct {
	Kind core.CallKind
	// Main is its command, its file, or else what sums it up.
	Main string
	// Folder is where a command runs or a search looks.
	Folder string
	// An edit has the whole Content, or Old and New texts, perhaps in a List of several. A plan has a List of items with Content,
	// and a read may have one of more files.
	Content, Old, New, List string
	// Patch says that Main holds one, for any number of files.
	Patch bool
	// Harmless fields ask for nothing more than the command or the edit.
	Harmless []string
}

// The usual tools.
var (
	Shell  = Tool{Kind: core.CallRun, Main: "command", Harmless: []string{"timeout"}}
	Search = Tool{Kind: core.CallSearch, Main: "pattern", Folder: "path"}
)

// Reads makes a tool that reads the file in a field.
func Reads(field string) Tool { return Tool{Kind: core.CallRead, Main: field} }

// A Table has an agent's tools by name.
type Table map[string]Tool

// Event gives a hook's call as an event. A request shows an edit against its file as that is now.
func (t Table) Event(hook payload.Hook, kind core.EventKind) core.Event {
	call, input := payload.ToolCall(hook.Fields)
	e := hook.CallEvent(kind, call)
	tool := t[call.Tool]
	main := input.Text(tool.Main)
	switch {
	case tool.Kind == core.CallPlan:
		e.Call.Kind = core.CallPlan
		e.Call.Target = ""
	case tool.Kind == "" || main == "":
	case tool.Kind == core.CallRun:
		rest := input.Without(tool.Main, tool.Folder, "description")
		e.Call.Kind, e.Call.Command, e.Call.Reason, e.Call.Target = core.CallRun, main, input.Text(
			"description",
		), core.Headline(
			main,
		)
		e.Call.Input, e.Call.AsksMore = rest.Listing(), rest.HasOtherThan(tool.Harmless...)
		e.Call.Fingerprint = core.Digest(call.Tool, main, e.Call.Input)
		if folder := input.Text(tool.Folder); folder != "" {
			e.Facts.Cwd, e.Cwd = e.Cwd, filepath.Clean(files.Under(e.Cwd, folder))
		}
		if strings.Contains(strings.TrimSpace(main), "\n") {
			e.Call.Target += " …"
		}
	case tool.Patch:
		e.Call = AsPatch(hook, call, input, tool.Main)
	case tool.Kind == core.CallEdit:
		e.Call = tool.asEdit(hook, call, input, kind)
	case tool.Kind == core.CallRead:
		e.Call.Kind, e.Call.Target, e.Call.Files = tool.Kind, core.Headline(
			filepath.Base(main),
		), append(
			[]string{main},
			input.Texts(tool.List)...)
	default:
		e.Call.Kind = tool.Kind
		e.Call.Target = core.Headline(main)
		if tool.Folder != "" {
			e.Call.Files = []string{cmp.Or(input.Text(tool.Folder), ".")}
		}
	}
	// Some agents take ~ for the home, and some for a folder of that name.
	for _, path := range append(e.Call.Paths(), main, input.Text(tool.Folder)) {
		if rest, fromHome := strings.CutPrefix(path+"/", "~/"); fromHome && (tool.Kind != core.CallRun || path != main) {
			e.Call.Files = slices.Compact(append(e.Call.Files, filepath.Join(hook.Home, rest)))
			e.Call.AsksMore = true
		}
	}
	return e
}

func (tool Tool) asEdit(hook payload.Hook, call core.Call, input payload.Fields, kind core.EventKind) core.Call {
	path := input.Text(tool.Main)
	rest := input.Without(tool.Main, tool.Content, tool.Old, tool.New)
	call.Kind = core.CallEdit
	call.Target = core.Headline(filepath.Base(path))
	edits := []payload.Fields{input}
	if list, _ := input[tool.List].([]any); len(list) > 0 && len(list) == len(input.Objects(tool.List)) {
		edits = input.Objects(tool.List)
		if !slices.ContainsFunc(edits, func(e payload.Fields) bool { return len(e.Without(tool.Old, tool.New)) > 0 }) {
			delete(rest, tool.List)
		}
	}
	change := core.FileChange{Kind: core.FileEdited, Path: path}
	var edit Edit
	for _, e := range edits {
		edit = Edit{
			Old:   e.Text(tool.Old),
			New:   cmp.Or(e.Text(tool.New), e.Text(tool.Content)),
			Whole: tool.Content != "" && e[tool.Content] != nil && e[tool.Old] == nil,
		}
		change.Diff += edit.PlainDiff()
	}
	if kind == core.Asked {
		change.Path = hook.RealPath(path)
		if len(edits) == 1 {
			change = edit.Proposed(change.Path)
		}
	}
	call.Changes, call.Input, call.AsksMore = []core.FileChange{
		change,
	}, rest.Listing(), rest.HasOtherThan(
		tool.Harmless...)
	return call
}

// EndEvents gives the end of a call, and the plan that it has set, if it has.
func (t Table) EndEvents(hook payload.Hook, output string, failed bool) []core.Event {
	e := t.Event(hook, core.ToolFinished)
	e.Took = hook.Took()
	if failed || len(e.Call.Changes) == 0 {
		e.Text = output
	}
	tool := t[e.Call.Tool]
	if failed {
		e.Kind = core.ToolFailed
	} else if tool.Kind == core.CallPlan && tool.List != "" && e.Subagent == "" {
		plan := hook.Event(core.PlanSet, "")
		plan.Plan = payload.Plan(hook.Object("tool_input").Objects(tool.List), tool.Content)
		plan.Plan = slices.DeleteFunc(plan.Plan, func(item core.PlanItem) bool { return item.Status == "cancelled" })
		return []core.Event{e, plan}
	}
	return []core.Event{e}
}

// OptionalRequest gives the request that the user may have turned on for a hook that comes before every tool. Tools that only look get none.
func (t Table) OptionalRequest(hook payload.Hook, wait core.Wait) core.Event {
	e := t.Event(hook, core.Asked)
	own := strings.Contains(e.Call.Tool, "skerry") &&
		(strings.HasSuffix(e.Call.Tool, "ask_user") || strings.HasSuffix(e.Call.Tool, "notify_user"))
	_, known := t[e.Call.Tool]
	e.Wait = wait
	e.Optional = true
	if own ||
		known && !slices.Contains([]core.CallKind{core.CallRun, core.CallEdit, core.CallFetch}, t[e.Call.Tool].Kind) {
		e.Kind = core.Heard
	}
	return e
}

// StartWithRequest gives the start of a call, with that request, in an agent that may still ask for itself.
func (t Table) StartWithRequest(hook payload.Hook) []core.Event {
	asked := t.OptionalRequest(hook, core.WaitHides)
	asked.AsksAgain = true
	return []core.Event{t.Event(hook, core.ToolStarted), asked}
}
