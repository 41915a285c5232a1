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

// An Edit replaces the text Old with New, once or Everywhere. If Whole is set, New replaces the whole file.
type Edit struct {
	Old, New          string
	Whole, Everywhere bool
}

// Proposed shows the edit as a diff against the file's present content. An edit that cannot be placed in the file is
// shown without line numbers.
func (e Edit) Proposed(path string) core.FileChange {
	data, err := files.Read(path, maxCompared)
	current := string(data)
	change := core.FileChange{Kind: core.FileEdited, Path: path}
	count := strings.Count(current, e.Old)
	replacesAll := e.Everywhere && count > 0 && count*len(e.New) <= maxCompared
	switch {
	case e.Whole:
		change.Diff = core.Diff(current, e.New)
		if errors.Is(err, fs.ErrNotExist) {
			change.Kind = core.FileCreated
		} else if err != nil {
			change.Kind = core.FileReplaced
		}
	case e.Old != "" && (count == 1 || replacesAll):
		change.Diff = core.Diff(current, strings.ReplaceAll(current, e.Old, e.New))
	default:
		change.Diff = e.PlainDiff()
	}
	return change
}

// PlainDiff returns the edit as a diff without line numbers.
func (e Edit) PlainDiff() string {
	var diff strings.Builder
	for _, side := range [...]struct{ sign, text string }{{"-", e.Old}, {"+", e.New}} {
		for line := range strings.Lines(side.text) {
			diff.WriteString(side.sign + strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	return diff.String()
}

// WithDiff replaces the diff of a call that edits one file with the agent's own unified diff, if that has any hunks.
func WithDiff(call core.Call, unified string) core.Call {
	_, hunks, found := strings.Cut(unified, "\n@@")
	if !found || len(call.Changes) != 1 {
		return call
	}
	change := call.Changes[0]
	change.Diff = "@@" + hunks
	call.Changes = []core.FileChange{change}
	return call
}
