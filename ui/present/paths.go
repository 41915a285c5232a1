package present

import (
	"strings"

	"skerry/platform/files"
)

// Path gives a path as a person writes it, with ~ for home. That is the home on the path's own machine, which
// [skerry/core.Snapshot.HomeOf] gives. Path is not for a command or a file that someone is asked to approve.
func Path(path, home string) string {
	isRoot := strings.Trim(home, `/\`) == "" // under which every path would get a ~
	if isRoot || !files.Within(path, home) {
		return SafeLine(path)
	}
	if name := files.NameIn(home, path); name != path {
		return SafeLine("~/" + name)
	}
	return "~"
}

// PathTail shortens a long path where its width cannot be measured, as in a sentence.
func PathTail(path string) string {
	const most = 56
	return PathEnd(path, most)
}

// PathEnd gives at most so many letters of a path's end, which says the most, after an ellipsis. It keeps whole names
// where it can.
func PathEnd(path string, most int) string {
	letters := []rune(path)
	if len(letters) <= most {
		return path
	}
	end := string(letters[len(letters)-most:])
	if at := strings.IndexAny(end, `/\`); at >= 0 && at < len(end)-1 {
		end = end[at:]
	}
	return "…" + end
}
