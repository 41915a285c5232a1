//go:build linux

package undo_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skerry/test/agenttest"
)

// An outcome is all that was seen of one restore. Paths are relative to the top folder.
type outcome struct {
	before, after agenttest.FolderState
	// killed is how the files were right after a kill, and takenBack how they were once the restore had been undone.
	killed, takenBack agenttest.FolderState
	// chosen has the states that each chosen file may be put back to.
	chosen map[string][]string
	// twins are the files with hard links, which change together.
	twins map[string]bool
	// saves has the marks that the editor wrote meanwhile, by path.
	saves     map[string]string
	succeeded bool
}

func isSkerrys(path string) bool { return strings.HasPrefix(filepath.Base(path), ".skerry-") }

// wasSaved reports whether the editor wrote to a file, under this name or through a link.
func (o outcome) wasSaved(path string) bool {
	if o.saves[path] != "" {
		return true
	}
	for _, mark := range o.saves {
		if strings.Contains(o.after[path], mark) || strings.Contains(o.takenBack[path], mark) {
			return true
		}
	}
	return false
}

func (o outcome) paths() []string {
	all := map[string]string{}
	for _, picture := range []agenttest.FolderState{o.before, o.after, o.killed} {
		maps.Copy(all, picture)
	}
	for path := range o.chosen {
		all[path] = ""
	}
	return slices.Sorted(maps.Keys(all))
}

// broken says which promises the restore has not kept.
func (o outcome) broken() (faults []string) {
	fault := func(format string, values ...any) { faults = append(faults, fmt.Sprintf(format, values...)) }
	for path, mark := range o.saves {
		hasMark := func(state string) bool { return strings.Contains(state, mark) }
		states := slices.Concat(slices.Collect(maps.Values(o.after)), slices.Collect(maps.Values(o.takenBack)))
		if !slices.ContainsFunc(states, hasMark) {
			fault("destroyed: the save of %s", path)
		}
	}
	for _, path := range o.paths() {
		before := o.before[path]
		after := o.after[path]
		targets, chosen := o.chosen[path]
		isWhole := func(state string) bool { return state == before || slices.Contains(targets, state) }
		lostForGood := after != before && before != "" && o.takenBack[path] != before
		switch {
		case isSkerrys(path):
			if after != "" {
				fault("stray: %s", path)
			}
		case o.wasSaved(path):
		case lostForGood && (chosen || !o.twins[path]):
			fault("destroyed: %s was %.60q, and comes back as %.60q", path, before, o.takenBack[path])
		case o.twins[path] && (!chosen || !o.succeeded):
		case o.killed != nil && !isWhole(o.killed[path]):
			fault("half written: %s was %.60q after the kill", path, o.killed[path])
		case chosen && o.succeeded && !slices.Contains(targets, after):
			fault("not put back: %s is %.60q, not %.60q", path, after, targets)
		case !isWhole(after):
			fault("changed unasked: %s went from %.60q to %.60q", path, before, after)
		}
	}
	return faults
}

func TestEachBrokenPromiseIsNoticed(t *testing.T) {
	for want, spoil := range map[string]func(*outcome){
		"":                    func(*outcome) {},
		"destroyed: a":        func(o *outcome) { o.takenBack["a"] = "old" },
		"destroyed: the save": func(o *outcome) { o.saves = map[string]string{"a": "saved"} },
		"half written":        func(o *outcome) { o.killed = agenttest.FolderState{"a": "ol"} },
		"not put back":        func(o *outcome) { o.after["a"] = "new" },
		"changed unasked":     func(o *outcome) { o.after["b"] = "made" },
		"stray":               func(o *outcome) { o.after[".skerry-1"] = "old" },
	} {
		o := outcome{
			before:    agenttest.FolderState{"a": "new"},
			after:     agenttest.FolderState{"a": "old"},
			takenBack: agenttest.FolderState{"a": "new"},
			chosen:    map[string][]string{"a": {"old"}},
			succeeded: true,
		}
		spoil(&o)
		if got := strings.Join(o.broken(), "; "); !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("it finds %q, not %q", got, want)
		}
	}
}
