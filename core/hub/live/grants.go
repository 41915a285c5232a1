package live

import (
	"slices"

	"skerry/core"
	"skerry/platform/files"
)

// grantsFor lists what "Allow for this session" remembers about a request:
// each file of a plain edit, or else that exact call in that folder.
func grantsFor(r core.Request) []string {
	call := r.Call
	plainEdit := call.OnlyEdits() && !call.AsksMore && call.Command == ""
	if !plainEdit {
		return []string{core.Digest("call", r.Cwd, call.Digest())}
	}
	grants := make([]string, len(call.Changes))
	for i, change := range call.Changes {
		grants[i] = core.Digest("edit", files.Under(r.Cwd, change.Path))
	}
	return grants
}

// granted reports whether grants cover all of a request.
func granted(grants []string, r core.Request) bool {
	if len(grants) == 0 {
		return false
	}
	for _, needed := range grantsFor(r) {
		if !slices.Contains(grants, needed) {
			return false
		}
	}
	return true
}
