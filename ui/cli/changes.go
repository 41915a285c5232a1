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
	Turn   int  `placeholder:"N" xor:"scope"`
	Git    bool `xor:"scope"`
	Branch bool `xor:"scope" about:"whole-branch"`
	Diff   bool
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

// messageText returns a message's text, or "" for nil.
func messageText(message *core.Message) string {
	if message == nil {
		return ""
	}
	return present.Problem(message)
}

// messageTexts returns the texts of the messages that are not nil. The result is never nil, so its JSON is a list.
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
	c.Git = c.Git || c.Branch
	return r.withCoreLong(func(ctx context.Context, client core.Client) error {
		scope := core.Scope{Session: c.Session, Turn: c.Turn, Git: c.Git, Branch: c.Branch}
		set, err := core.Ask(ctx, client, core.ChangedFiles{Scope: scope})
		if err != nil {
			return err
		}
		files, err := c.fileReports(ctx, client, scope, set.Files)
		if err != nil {
			return err
		}
		if c.JSON {
			return r.printJSON(changesReport{
				Root:     set.Root,
				Turns:    set.Turns,
				Files:    files,
				Obstacle: messageText(set.Obstacle),
				Gaps:     messageTexts(set.Gaps...),
				Moved:    messageText(set.Moved),
				Commits:  messageText(set.Commits),
				Left:     set.Left,
			})
		}
		return c.print(r, set, files)
	})
}

// fileReports describes the changed files. It fetches their diffs only with --diff.
func (c changesCommand) fileReports(
	ctx context.Context, client core.Client, scope core.Scope, files []core.ChangedFile,
) ([]fileReport, error) {
	comparisons := make([]core.Comparison, len(files))
	if c.Diff {
		ids := make([]string, len(files))
		for i, file := range files {
			ids[i] = file.ID
		}
		var err error
		comparisons, err = core.AskDiffs(ctx, client, scope, ids)
		if err != nil {
			return nil, err
		}
	}
	reports := []fileReport{}
	for i, file := range files {
		reports = append(reports, fileReport{
			ChangedFile: file,
			Obstacle:    messageText(file.Obstacle),
			Diff:        comparisons[i].Diff,
			Remarks:     messageTexts(comparisons[i].Remarks...),
		})
	}
	return reports, nil
}

// print lists the changed files, and then the turns and the notes about them.
func (c changesCommand) print(r *run, set core.ChangeSet, files []fileReport) error {
	table := &table{out: r.out}
	for at, f := range files {
		if heading := present.HeadingAt(set.Files, at); heading != "" {
			fmt.Fprintln(table, "\n"+heading)
		}
		file := f.ChangedFile
		caution := present.FileCaution(file)
		if f.Doubt == core.ChangedByGit {
			caution = "" // the heading already says this
		}
		table.addRow(present.FileKind(file), present.FileName(file), present.FileLines(file), caution)
		if c.Diff {
			_ = table.Flush() // the last Flush reports any trouble
			diff := strings.ReplaceAll(f.Diff, "\r\n", "\n")
			printQuoted(r.out, strings.Join(append(f.Remarks, diff), "\n"))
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
