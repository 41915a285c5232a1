package tools

import (
	"path/filepath"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/platform/files"
	"skerry/platform/lazy"
)

var fileHeaders = map[string]core.ChangeKind{
	"*** Add File: ":    core.FileCreated,
	"*** Update File: ": core.FileEdited,
	"*** Delete File: ": core.FileDeleted,
}

// anyHeader finds the files of a patch that parsePatch refuses, so that deny rules and risks still apply to them.
var anyHeader = lazy.Regexp(`\*\*\* (?:\w+ File|Move to):(.*)`)

// AsPatch shows a call of OpenAI's apply_patch file by file. A patch that is not exactly in the standard form is shown
// as raw text, because the agent may read more into such a patch than Skerry does.
func AsPatch(hook payload.Hook, call core.Call, input payload.Fields, field string) core.Call {
	patch := input.Text(field)
	call.Kind = core.CallEdit
	call.Reason = input.Text("description")
	otherFields := input.Without(field, "description").Listing()
	call.Fingerprint = core.Digest(call.Tool, patch)
	changes, ok := parsePatch(patch)
	if !ok {
		call.Input = strings.TrimSpace(patch + "\n" + otherFields)
		for _, header := range anyHeader.FindAllStringSubmatch(patch, -1) {
			call.Files = append(call.Files, strings.TrimSpace(header[1]))
		}
		call.AsksMore = true
		return call
	}
	names := make([]string, len(changes))
	for i := range changes {
		change := &changes[i]
		names[i] = filepath.Base(change.Path)
		if hook.Name == "PermissionRequest" {
			ResolvePaths(hook, change)
		}
	}
	call.Target = core.FirstLine(strings.Join(names, ", "))
	call.Changes = changes
	call.Input = otherFields
	call.AsksMore = call.Input != ""
	return call
}

// ResolvePaths replaces the paths in a change with those of the files that it would really reach.
func ResolvePaths(hook payload.Hook, change *core.FileChange) {
	change.Path = hook.RealPath(change.Path)
	if change.MovedTo != "" {
		change.MovedTo = hook.RealPath(change.MovedTo)
	}
	if file, _, err := files.Open(change.Path); err == nil {
		_ = file.Close()
		if change.Kind == core.FileCreated {
			change.Kind = core.FileReplaced // "Add File" overwrites an existing file
		}
	}
}

func parsePatch(patch string) ([]core.FileChange, bool) {
	lines := strings.Split(strings.TrimSpace(patch), "\n")
	if len(lines) < 3 || lines[0] != "*** Begin Patch" || lines[len(lines)-1] != "*** End Patch" {
		return nil, false
	}
	var changes []core.FileChange
	for rest := lines[1 : len(lines)-1]; len(rest) > 0; {
		change, ok := fileHeader(rest[0])
		if !ok {
			return nil, false
		}
		end := 1
		for end < len(rest) && !isFileHeader(rest[end]) {
			end++
		}
		if !readHunks(&change, rest[1:end]) {
			return nil, false
		}
		changes = append(changes, change)
		rest = rest[end:]
	}
	return changes, true
}

func fileHeader(line string) (core.FileChange, bool) {
	for header, kind := range fileHeaders {
		if path, ok := strings.CutPrefix(line, header); ok && path == strings.TrimSpace(path) {
			return core.FileChange{Kind: kind, Path: path}, true
		}
	}
	return core.FileChange{}, false
}

func isFileHeader(line string) bool {
	_, ok := fileHeader(line)
	return ok
}

// readHunks fills in change from the lines after its header, and reports whether it understood them all.
func readHunks(change *core.FileChange, lines []string) bool {
	var diff strings.Builder
	for i, line := range lines {
		target, moved := strings.CutPrefix(line, "*** Move to: ")
		switch {
		case moved && i == 0 && target == strings.TrimSpace(target):
			change.MovedTo = target
		case line == "*** End of File":
		case line == "":
			diff.WriteString(" \n")
		case strings.HasPrefix(strings.TrimSpace(line), "***") || !strings.ContainsAny(line[:1], "+- @"):
			return false
		default:
			diff.WriteString(line + "\n")
		}
	}
	change.Diff = diff.String()
	return true
}
