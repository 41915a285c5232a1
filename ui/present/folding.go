package present

import (
	"cmp"
	"slices"

	"skerry/core"
)

// A Block is what a timeline shows as one: an action, or the line that stands for a run of them.
type Block struct {
	// Action is the first of the run, for a block that has one.
	Action
	Run []Action
	// Open says that the run's actions follow, as blocks that are InRun.
	Open, InRun bool
}

// Has reports whether the block shows the entry with this Seq, or has it folded away.
func (b Block) Has(seq int64) bool {
	if b.Run == nil {
		return b.Action.Has(seq)
	}
	return !b.Open && slices.ContainsFunc(b.Run, func(a Action) bool { return a.Has(seq) })
}

// Fold gives a timeline's blocks. Two or more tools in a row that have ended well become one line. A run is open if
// shown is true of any of its actions, so it stays open as it grows at either end.
func Fold(entries []core.Entry, shown func(Action) bool) (blocks []Block) {
	actions := withoutPlanTools(Actions(entries))
	for len(actions) > 0 {
		length := 0
		for length < len(actions) && actions[length].folds() {
			length++
		}
		run := actions[:max(length, 1)]
		actions = actions[len(run):]
		if len(run) == 1 {
			blocks = append(blocks, Block{Action: run[0]})
			continue
		}
		open := slices.ContainsFunc(run, shown)
		blocks = append(blocks, Block{Action: run[0], Run: run, Open: open})
		for i := 0; open && i < len(run); i++ {
			blocks = append(blocks, Block{Action: run[i], InRun: true})
		}
	}
	return blocks
}

// withoutPlanTools leaves out each tool that only sets the to-do list below it.
func withoutPlanTools(actions []Action) (kept []Action) {
	for i, a := range actions {
		setsPlan := i+1 < len(actions) && actions[i+1].Entry.Kind == core.PlanSet
		if !setsPlan || a.Entry.Call.Kind != core.CallPlan || a.Request != nil {
			kept = append(kept, a)
		}
	}
	return kept
}

// folds reports whether nothing about the action needs to be seen. A tool that ran although the user denied it does.
func (a Action) folds() bool {
	if a.Entry.Kind == core.FilesChanged {
		return true
	}
	endedWell := a.Result != nil && a.Result.Kind == core.ToolFinished
	return endedWell && !a.IsWritten() && !a.Waits() && a.Settlement().Verdict != core.Denied
}

// RunLine sums up a run, as in "Read 6 files, edited 2", and says how many of its tools were allowed in Skerry.
func RunLine(run []Action) (text, decisions string) {
	counts := countRun(run)
	edited := "fold.edit"
	if counts[core.CallRead] > 0 {
		edited = "fold.editToo"
	}
	add := func(kind core.CallKind, key string) {
		if counts[kind] == 0 {
			return
		}
		part := t(key, "Count", counts[kind])
		if text != "" {
			part = t("fold.and", "First", text, "Next", part)
		}
		text = part
	}
	add(core.CallRead, "fold.read")
	add(core.CallEdit, edited)
	add(core.CallRun, "fold.run")
	add(core.CallSearch, "fold.search")
	add(core.CallFetch, "fold.fetch")
	add(core.CallOther, "fold.other")
	allowed := 0
	for _, a := range run {
		if a.delivered() {
			allowed++
		}
	}
	if allowed > 0 {
		decisions = t("fold.allowed", "N", allowed)
	}
	return Sentence(text), decisions
}

// countRun counts the different files that a run has read and edited, and its calls of the other kinds.
func countRun(run []Action) map[core.CallKind]int {
	type use struct {
		kind core.CallKind
		path string
	}
	counts := map[core.CallKind]int{}
	seen := map[use]bool{}
	for _, a := range run {
		call := a.Entry.Call
		if a.Entry.Kind == core.FilesChanged {
			call.Kind = core.CallEdit
			counts[call.Kind] -= a.Entry.Renames
		}
		switch call.Kind {
		case core.CallRun, core.CallSearch, core.CallFetch:
			counts[call.Kind]++
		case core.CallRead, core.CallEdit:
			if len(call.Files) == 0 {
				call.Files = []string{cmp.Or(call.Target, call.ID)}
			}
			for _, path := range call.Files {
				seen[use{call.Kind, path}] = true
			}
		default:
			counts[core.CallOther]++
		}
	}
	for used := range seen {
		counts[used.kind]++
	}
	return counts
}
