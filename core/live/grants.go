package live

import (
	"slices"

	"skerry/core"
)

// grantsFor lists what "Allow for this session" remembers about a request:
// each file that it edits, or else that exact call in that folder.
func grantsFor(r core.Request) []string {
	if !r.Call.OnlyEdits() {
		return []string{core.Digest("call", r.Cwd, r.Call.Fingerprint, r.Call.Input)}
	}
	grants := make([]string, len(r.Call.Changes))
	for i, change := range r.Call.Changes {
		grants[i] = core.Digest("edit", change.Path)
	}
	return grants
}

// granted reports whether grants cover all of a request.
func granted(grants []string, r core.Request) bool {
	return len(grants) > 0 && !slices.ContainsFunc(grantsFor(r), func(needed string) bool {
		return !slices.Contains(grants, needed)
	})
}
