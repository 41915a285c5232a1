package present

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"skerry/core"
	"skerry/platform/files"
)

// maxDetail is how many lines an opened step shows of each of its parts.
const maxDetail = 2000

// A StepMark is the shape before a step's line.
type StepMark string

// The marks.
const (
	RunningMark StepMark = "working"
	FailedMark  StepMark = "failed"
	WarningMark StepMark = "warning"
	DoneMark    StepMark = "done"
	WaitingMark StepMark = "waiting"
	AskedMark   StepMark = "asked"
	// OpensMark is for a step that has more to show, and PlainMark for one that has not.
	OpensMark StepMark = "opens"
	PlainMark StepMark = "plain"
)

// A StepLine is what a timeline shows of an action that is no message, or of a run of actions.
type StepLine struct {
	Text, Trail string
	Mark        StepMark
	// Depth is how many steps the line is indented by.
	Depth int
	// Whole says that the text is never cut to one line, and Bright that it is not dimmed.
	Whole, Bright bool
	Opens         bool
}

// StepLine words a block. running is from [Action.Running], and afterReply says that the block above is a reply.
func (b Block) StepLine(running, afterReply bool, now time.Time) StepLine {
	if b.Run != nil {
		text, decisions := RunLine(b.Run)
		return StepLine{Text: text, Trail: decisions, Mark: OpensMark, Opens: true}
	}
	e := b.Entry
	line := StepLine{Mark: b.mark(running), Bright: b.IsWritten(), Opens: b.opens()}
	line.Text, line.Trail = b.Line(running, afterReply)
	if e.Subagent != "" && e.Kind != core.SubagentStarted && e.Kind != core.SubagentStopped {
		line.Depth++
	}
	if b.InRun {
		line.Depth++
	}
	switch e.Kind {
	case core.Warned, core.NoteLeft, core.TurnFailed:
		line.Whole = true
		line.Bright = true
	case core.TurnDone:
		line.Trail = When(e.At, now)
	default:
	}
	return line
}

// opens reports whether an action has more to show than its line.
func (a Action) opens() bool {
	e := a.Entry
	hasList := e.Kind == core.PlanSet || e.Kind == core.FilesChanged
	return a.IsTool() || a.Request != nil || hasList || e.HasBody || e.Relation.Session != ""
}

func (a Action) mark(running bool) StepMark {
	e := a.Entry
	switch {
	case running:
		return RunningMark
	case a.Failed():
		return FailedMark
	case e.Warning != nil:
		return WarningMark
	case e.Kind == core.TurnDone:
		return DoneMark
	case a.Waits():
		return WaitingMark
	case a.IsQuestion() || e.Kind == core.AskedInTerminal:
		return AskedMark
	case a.opens():
		return OpensMark
	}
	return PlainMark
}

// Bodies are the whole texts of an action's entries or, until those have come, their short forms.
type Bodies struct{ Call, Request, Result core.Body }

// Details are what an opened step shows. Their texts are as the agent gave them, and not yet safe to show.
type Details struct {
	// Document is a plan's Markdown.
	Document string
	// Command is cut short if it is very long, and WholeCommand is not.
	Command, WholeCommand, Input string
	Changes                      []core.FileChange
	Files, Output                string
	// Source says who decided, which tool was used and when. It is safe to show.
	Source string
}

// Details decides what an opened action shows. Files in root are named by their paths from there.
func (a Action) Details(bodies Bodies, root string) Details {
	settlement := a.Settlement()
	settlement.Answers = nil
	d := Details{Source: Join(Provenance(&settlement), a.Entry.Call.Tool, Moment(a.Entry.At))}
	if a.IsQuestion() { // its answers are shown in any case
		return d
	}
	if a.IsWritten() {
		d.Document = bodies.Request.Text
		return d
	}
	call := bodies.Call.Call
	if a.Request != nil { // a request has all that the user was shown
		call = bodies.Request.Call
		call.Command = cmp.Or(call.Command, bodies.Call.Call.Command)
	}
	var input struct{ Plan string }
	if call.Kind == core.CallPlan && json.Unmarshal([]byte(call.Input), &input) == nil && input.Plan != "" {
		d.Document = input.Plan // no request was logged for it, as in an imported conversation
		return d
	}
	d.WholeCommand = call.Command
	d.Command = firstLines(call.Command)
	d.Input = firstLines(call.Input)
	changes := bodies.Result.Call.Changes // the edit as it was really made
	if len(changes) == 0 {
		changes = call.Changes
	}
	for _, change := range changes {
		change.Path = files.NameIn(root, change.Path)
		change.Diff = firstLines(change.Diff)
		d.Changes = append(d.Changes, change)
	}
	if len(changes) == 0 {
		d.Files = firstLines(strings.Join(a.Entry.Call.Files, "\n"))
	}
	if a.Entry.Relation.Session != "" {
		d.Output = firstLines(WithoutMarks(bodies.Call.Text))
	} else if a.Entry.Kind != core.PlanSet {
		d.Output = firstLines(cmp.Or(bodies.Result.Text, bodies.Call.Text))
	}
	return d
}

func firstLines(text string) string {
	count := 0
	end := 0
	for line := range strings.Lines(text) {
		count++
		end += len(line)
		if count == maxDetail && end < len(text) {
			return text[:end] + " " + t("timeline.moreLines", "N", strings.Count(text[end:], "\n"))
		}
	}
	return text
}
