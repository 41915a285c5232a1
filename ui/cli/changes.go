package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"skerry/core"
	"skerry/ui/present"
)

type changesCommand struct {
	sessionArg
	jsonFlag
	Turn int  `placeholder:"N" xor:"scope"`
	Git  bool `xor:"scope"`
	Diff bool
}

type (
	changesReport struct {
		Root     string       `json:"root"`
		Turns    []core.Turn  `json:"turns"`
		Files    []fileReport `json:"files"`
		Obstacle string       `json:"obstacle,omitempty"`
		Gaps     []string     `json:"gaps"`
		Moved    string       `json:"moved,omitempty"`
		Commits  string       `json:"commits,omitempty"`
		Left     int          `json:"left,omitempty"`
	}
	fileReport struct {
		core.ChangedFile
		Obstacle string   `json:"obstacle,omitempty"`
		Diff     string   `json:"diff,omitempty"`
		Remarks  []string `json:"remarks,omitempty"`
	}
)

func messageTexts(messages ...*core.Message) []string {
	all := []string{}
	for _, message := range messages {
		if message != nil {
			all = append(all, present.Problem(message))
		}
	}
	return all
}

func (c changesCommand) Run(r *run) error {
	return r.withCoreLong(func(ctx context.Context, client core.Client) error {
		scope := core.Scope{Session: c.Session, Turn: c.Turn, Git: c.Git}
		set, err := core.Ask(ctx, client, core.Changed{Scope: scope})
		if err != nil {
			return err
		}
		report := changesReport{
			Root:     set.Root,
			Turns:    set.Turns,
			Files:    []fileReport{},
			Obstacle: strings.Join(messageTexts(set.Obstacle), ""),
			Gaps:     messageTexts(set.Gaps...),
		}
		report.Moved = strings.Join(messageTexts(set.Moved), "")
		report.Commits = strings.Join(messageTexts(set.Commits), "")
		report.Left = set.Left
		comparisons := make([]core.Comparison, len(set.Files))
		if c.Diff {
			ids := make([]string, len(set.Files))
			for at, file := range set.Files {
				ids[at] = file.ID
			}
			comparisons, err = core.AskDiffs(ctx, client, scope, ids)
			if err != nil {
				return err
			}
		}
		for at, file := range set.Files {
			comparison := comparisons[at]
			report.Files = append(
				report.Files,
				fileReport{file, strings.Join(messageTexts(file.Obstacle), ""), comparison.Diff, messageTexts(comparison.Remarks...)},
			)
		}
		if c.JSON {
			return r.printJSON(report)
		}
		return c.print(r, set, report.Files)
	})
}

func (c changesCommand) print(r *run, set core.ChangeSet, files []fileReport) error {
	table := &table{out: r.out}
	for at, f := range files {
		if heading := present.HeadingAt(set.Files, at); heading != "" {
			fmt.Fprintln(table, "\n"+heading)
		}
		caution := present.FileCaution(f.ChangedFile)
		if f.Doubt == core.FollowedHead {
			caution = "" // the heading has said it
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n",
			present.FileKind(f.ChangedFile), present.FileName(f.ChangedFile), present.FileLines(f.ChangedFile), caution)
		if c.Diff {
			_ = table.Flush() // the last one tells of any trouble
			printQuoted(r.out, strings.Join(append(f.Remarks, strings.ReplaceAll(f.Diff, "\r\n", "\n")), "\n"))
		}
	}
	if len(files) == 0 && (c.Git || !slices.ContainsFunc(set.Turns, core.Turn.Unrecorded)) {
		r.say("changes.none")
	}
	var notes []string
	for _, turn := range set.Turns {
		if turn.Files > 0 && c.Turn == 0 && !c.Git {
			notes = append(notes, present.Turn(turn))
		}
	}
	notes = slices.Concat(notes, messageTexts(set.Obstacle), present.Warnings(set))
	if set.Left > 0 {
		notes = append(notes, core.NewMessage("restore.howToFinish", "Session", present.SafeLine(c.Session)).Error())
	}
	notes = append(notes, present.Notes(set)...)
	if len(notes) > 0 {
		fmt.Fprintln(table, "\n"+strings.Join(notes, "\n"))
	}
	return table.Flush()
}
