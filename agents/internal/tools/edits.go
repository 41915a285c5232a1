package tools

import (
	"errors"
	"io/fs"
	"strings"

	"skerry/core"
	"skerry/platform/files"
)

// maxCompared is the largest file that is read to show an edit in its place.
const maxCompared = 2 << 20

// An Edit replaces one text with another, or the Whole file with New.
type Edit struct {
	Old, New          string
	Whole, Everywhere bool
}

// Proposed shows it against the file as that is now, or on its own where that cannot be done.
func (e Edit) Proposed(path string) core.FileChange {
	data, err := files.Read(path, maxCompared)
	current := string(data)
	change := core.FileChange{Kind: core.FileEdited, Path: path}
	switch count := strings.Count(current, e.Old); {
	case e.Whole:
		change.Diff = core.Diff(current, e.New)
		if errors.Is(err, fs.ErrNotExist) {
			change.Kind = core.FileCreated
		} else if err != nil {
			change.Kind = core.FileReplaced
		}
	case e.Old != "" && (count == 1 || e.Everywhere && count > 0 && count*len(e.New) <= maxCompared):
		change.Diff = core.Diff(current, strings.ReplaceAll(current, e.Old, e.New))
	default:
		change.Diff = e.PlainDiff()
	}
	return change
}

// PlainDiff gives it as a diff without line numbers.
func (e Edit) PlainDiff() string {
	var diff strings.Builder
	for _, side := range [...]struct{ sign, text string }{{"-", e.Old}, {"+", e.New}} {
		for line := range strings.Lines(side.text) {
			diff.WriteString(side.sign + strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	return diff.String()
}

// WithDiff gives a call to edit one file with the agent's own unified diff of that, if it has one.
func WithDiff(call core.Call, unified string) core.Call {
	if _, hunks, found := strings.Cut(unified, "\n@@"); found && len(call.Changes) == 1 {
		change := call.Changes[0]
		change.Diff = "@@" + hunks
		call.Changes = []core.FileChange{change}
	}
	return call
}
