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
	return len(grants) > 0 && !slices.ContainsFunc(grantsFor(r), func(needed string) bool {
		return !slices.Contains(grants, needed)
	})
}
