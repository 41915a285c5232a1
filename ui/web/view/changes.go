package view

import (
	"strings"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
)

const mostDiffLines = 5000

// Changes are a session's changed files, and what there is to say of them all.
type Changes struct {
	Files []ChangedFile
	// Warnings go above the files, and Notes below.
	Warnings, Notes []string
}

// A ChangedFile is a row in the list of [Changes].
type ChangedFile struct {
	ID, Name, Kind, Lines string
	Caution               string
	Doubted               bool
	// Heading goes above the first of the files that only followed HEAD.
	Heading string
}

// ChangesOf converts a change set for the page.
func ChangesOf(set core.ChangeSet) Changes {
	changes := Changes{Files: []ChangedFile{}, Warnings: present.Warnings(set), Notes: present.Notes(set)}
	for at, f := range set.Files {
		file := ChangedFile{
			ID:      f.ID,
			Name:    present.FileName(f),
			Kind:    present.FileKind(f),
			Lines:   present.FileLines(f),
			Heading: present.HeadingAt(set.Files, at),
		}
		if f.Doubt != core.ChangedByGit {
			file.Caution = present.FileCaution(f)
			file.Doubted = f.Doubt != "" && !f.Restored
		}
		changes.Files = append(changes.Files, file)
	}
	return changes
}

// DiffOf gives the lines of a file's diff. It cuts a very long diff short, and says how much is left out.
func DiffOf(c core.Comparison) []Line {
	remarks := strings.Join(each(textOf)(c.Remarks), "\n")
	lines := present.TextLines(remarks, present.AsideLine)
	var end, count int
	for line := range strings.Lines(c.Diff) {
		if count < mostDiffLines {
			end += len(line)
		}
		count++
	}
	lines = append(lines, present.DiffLines(c.Diff[:end])...)
	if count > mostDiffLines {
		note := translations.T("timeline.moreLines", "N", count-mostDiffLines)
		lines = append(lines, present.Line{Text: note, Kind: present.AsideLine})
	}
	return linesOf(lines)
}
