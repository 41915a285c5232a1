package checkpoint

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"skerry/core"
)

// maxNotedNames is the room for files' names in each line of a note, in bytes.
const maxNotedNames = 280

const readAgain = "\nRead these files again before you rely on them, and do not redo the changes unless the user asks."

// reportRestore logs a restore, so that briefs can mention it, and leaves a note for the session's next turn.
// The timeline shows the first line of the entry, so that line has only the files' names.
func (m *Manager) reportRestore(session core.Session, names, note string, undone core.Undo) {
	text := names + "\n" + note
	m.report(core.Event{Kind: core.Restored, Session: session.ID, At: time.Now(), Text: text, Undone: undone})
	m.reportProblem(m.Note(session, note+readAgain))
}

// namesOf returns the names of the first few items, on one line.
func namesOf(items []*item) string {
	var names []string
	for _, i := range items[:min(len(items), maxNamed)] {
		names = append(names, i.Path)
	}
	return core.FirstLine(strings.Join(names, ", "))
}

// restoreNote says to a model what has been put back. It is in English, as briefs are.
func restoreNote(scope core.Scope, s *set, restored []*item) string {
	note := "The user has put files back as they were before this session."
	t := s.turn(scope.Turn)
	switch {
	case scope.Rest:
		note = "The user has finished a restore of files to an earlier state."
	case t != nil && t.Restore:
		note = "The user has taken back an earlier restore, so these files are again as they were before it."
	case t != nil:
		note = fmt.Sprintf("The user has undone changes of turn %d of this session.", t.Number)
	}
	var putBack, deleted, movedBack []string
	for _, i := range restored {
		switch i.Kind {
		case core.FileCreated:
			deleted = append(deleted, strconv.Quote(i.Path))
		case core.FileRenamed:
			movedBack = append(movedBack, strconv.Quote(i.Path)+" to "+strconv.Quote(i.From))
		default:
			putBack = append(putBack, strconv.Quote(i.Path))
		}
	}
	return note + noteLine("Put back", putBack) + noteLine("Deleted", deleted) + noteLine("Moved back", movedBack)
}

func cutShortNote(names []string) string {
	for i, name := range names {
		names[i] = strconv.Quote(name)
	}
	return "The user began to restore files to an earlier state, and that was cut short." + noteLine("Restored", names)
}

// noteLine lists as many names as fit on one line of a note, and counts the rest.
func noteLine(what string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	fitting := 0
	size := 0
	for fitting < len(names) && size+len(names[fitting]) <= maxNotedNames {
		size += len(names[fitting]) + len(", ")
		fitting++
	}
	listed := names[:fitting:fitting]
	if fitting < len(names) {
		listed = append(listed, fmt.Sprintf("%d more", len(names)-fitting))
	}
	return "\n" + what + ": " + strings.Join(listed, ", ")
}
