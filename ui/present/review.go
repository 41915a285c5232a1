package present

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"skerry/core"
)

// Turn names a turn by its number and prompt.
func Turn(turn core.Turn) string {
	if turn.Restore {
		return Join(t("turn.restore", "N", turn.Number), turn.Prompt)
	}
	return Join(t("turn.work", "N", turn.Number), turn.Prompt)
}

// FileName gives a changed file's path, with nothing in it hidden.
func FileName(f core.ChangedFile) string {
	if f.From != "" {
		return exactLine(f.From) + " → " + exactLine(f.Path)
	}
	return exactLine(f.Path)
}

// UndoneName is [FileName] for a restore, which renames a file the other way.
func UndoneName(f core.ChangedFile) string {
	if f.From != "" {
		f.From, f.Path = f.Path, f.From
	}
	return FileName(f)
}

// FileKind says in a word what became of a file.
func FileKind(f core.ChangedFile) string { return t("became." + string(f.Kind)) }

// FileLines gives the lines that a file has gained and lost, or "" if there are none to count.
func FileLines(f core.ChangedFile) string {
	if f.Added+f.Removed == 0 {
		return ""
	}
	return t("session.lines", "Added", f.Added, "Removed", f.Removed)
}

// FileCaution says what to know before restoring a file. It may be empty.
func FileCaution(f core.ChangedFile) string {
	switch {
	case f.Restored:
		return t("restore.already")
	case f.Obstacle != nil:
		return Problem(f.Obstacle)
	case f.Doubt != "":
		return t("doubt." + string(f.Doubt))
	case f.Staged:
		return t("changes.staged")
	}
	return ""
}

// HeadingAt gives the heading that goes above the file at an index, or "".
// The only heading is above the first of the files that only followed HEAD.
func HeadingAt(files []core.ChangedFile, at int) string {
	followed := files[at].Doubt == core.ChangedByGit
	previousFollowed := at > 0 && files[at-1].Doubt == core.ChangedByGit
	if followed && !previousFollowed {
		return t("changes.followed")
	}
	return ""
}

// Warnings gives what the user should know of a change set before anything else.
// The warning about an unfinished restore comes last.
func Warnings(set core.ChangeSet) (warnings []string) {
	if set.Moved != nil {
		warnings = append(warnings, Problem(set.Moved))
	}
	if set.Left > 0 {
		warnings = append(warnings, t("changes.left", "N", set.Left))
	}
	return warnings
}

// Notes says all that a change set leaves out. The notes about things that have changed come first.
func Notes(set core.ChangeSet) []string {
	notes := Unrestored(set)
	for _, gap := range set.Gaps {
		if !isChange(gap) {
			notes = append(notes, Problem(gap))
		}
	}
	return notes
}

// Unrestored says what has changed and would stay changed, even if all the files of a set were restored.
func Unrestored(set core.ChangeSet) (notes []string) {
	for _, gap := range set.Gaps {
		if isChange(gap) {
			notes = append(notes, Problem(gap))
		}
	}
	if set.Commits != nil {
		notes = append(notes, Problem(set.Commits))
	}
	return notes
}

// isChange reports whether a gap is in what is known of the turns, as opposed to what checkpoints cover.
func isChange(gap *core.Message) bool {
	return gap.Key == "gap.changed" || strings.HasPrefix(gap.Key, "changes.")
}

// Undoing says what a restore would do to a file.
func Undoing(f core.ChangedFile) string { return t("undoing." + string(f.Kind)) }

// OutboxState says how far a queued message or file has come, and why no further.
func OutboxState(item core.OutboxItem) string {
	state := string(item.State)
	if item.State == core.Queued && item.Kind != core.OutboxMessage {
		state = "attached"
	}
	if item.Why != nil {
		return Join(t("parcel."+state), item.Why.Error())
	}
	return t("parcel." + state)
}

// Note gives a note on one line.
func Note(note core.Note) string {
	if note.Warning != nil {
		return Problem(note.Warning)
	}
	return Join(note.Title, note.Text)
}

// TitleOrUntitled gives a session's title, or a stand-in if it has none.
func TitleOrUntitled(title string) string { return SafeLine(cmp.Or(title, t("session.untitled"))) }

// Picture names a picture by its size.
func Picture(bytes int) string { return t("gift.picture", "Size", Size(int64(bytes))) }

// Sentence gives text with a capital at its start.
func Sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(string(first)) + text[size:]
}
