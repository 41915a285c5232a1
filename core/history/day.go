package history

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"skerry/core"
)

const longestDay = 26 * time.Hour

// A tally adds up a day, one session after another.
type tally struct {
	core.Day
	report core.DayReport
	files  map[string]bool   // the files that the report already lists
	seen   map[string]string // the session that each entry was first seen in

	// These fields are about the session that is being added.
	session       core.DaySession
	prompt, reply string // the latest of each
	changed       map[string]bool
	renames       int // each has two paths in changed
}

func (h *History) day(ctx context.Context, q core.Day) (core.DayReport, error) {
	length := q.To.Sub(q.From)
	if length <= 0 || length > longestDay {
		return core.DayReport{}, core.NewMessage("error.notADay")
	}
	h.storeForQuery(ctx, everySession)
	sessions, err := h.Store.SessionsDuring(ctx, q.From, q.To)
	sessions = slices.DeleteFunc(sessions, func(s core.Session) bool { return s.Agent == core.TestAgent })
	t := newTally(q)
	for i := 0; err == nil && i < len(sessions); i++ {
		err = h.addSession(ctx, t, sessions[i])
	}
	slices.SortStableFunc(t.report.Tasks, func(a, b core.DayTask) int { return a.At.Compare(b.At) })
	slices.SortStableFunc(t.report.Approvals, func(a, b core.Entry) int { return a.At.Compare(b.At) })
	slices.SortFunc(t.report.Files, func(a, b core.DayFile) int { return strings.Compare(a.Path, b.Path) })
	return t.report, err
}

func newTally(day core.Day) *tally {
	hours := (day.To.Sub(day.From) + time.Hour - 1) / time.Hour // rounded up
	return &tally{
		Day:   day,
		files: map[string]bool{},
		seen:  map[string]string{},
		report: core.DayReport{
			From:      day.From,
			Sessions:  []core.DaySession{},
			Tasks:     []core.DayTask{},
			Files:     []core.DayFile{},
			Approvals: []core.Entry{},
			Hours:     make([]core.DayHour, hours),
		},
	}
}

// addSession adds what one session did during the day to a tally.
func (h *History) addSession(ctx context.Context, t *tally, s core.Session) error {
	t.session = core.DaySession{
		ID:      s.ID,
		Agent:   s.Agent,
		Label:   s.Label,
		Project: s.Project,
		Root:    s.Root,
		Title:   s.Title,
		Chip:    s.Badge,
	}
	t.changed = map[string]bool{}
	t.renames = 0
	t.prompt = h.Store.PromptBefore(ctx, s.ID, t.From)
	t.reply = ""
	active := false
	err := h.Store.EachEntry(ctx, s.ID, t.From, func(e core.Entry) bool {
		if e.Kind == core.Waited {
			t.waited(e.At.Add(-e.Took), e.At)
		}
		if !e.At.Before(t.To) {
			return e.At.Sub(t.To) < longestDay // a wait is logged at its end, which may be after the day
		}
		if !t.inherited(e) {
			active = active || e.Kind != core.SessionEnded
			t.count(e)
		}
		return true
	})
	if s.State == core.Waiting {
		t.waited(s.ChangedAt, time.Now())
	}
	t.session.Files = max(len(t.changed)-t.renames, 0)
	if s.Busy() && time.Now().Before(t.To) {
		t.end(s.State, "")
	}
	if active || t.session.Waited > 0 {
		t.report.Sessions = append(t.report.Sessions, t.session)
	}
	return err
}

// inherited reports whether an entry is a fork's copy of an entry of its parent.
func (t *tally) inherited(e core.Entry) bool {
	key := core.Digest(string(e.Kind), e.At.String(), e.Text, e.Call.ID, e.Request, t.session.Root)
	if t.seen[key] == "" {
		t.seen[key] = e.Session
	}
	return t.seen[key] != e.Session
}

func (t *tally) count(e core.Entry) {
	sinceStart := max(e.At.Sub(t.From), 0)
	hour := &t.report.Hours[sinceStart/time.Hour]
	switch e.Kind {
	case core.Prompted:
		t.prompt = e.Text
		t.reply = ""
		t.end("", "")
		t.session.Prompts++
		hour.Steps++
	case core.ToolStarted:
		t.session.Steps++
		hour.Steps++
	case core.Replied:
		t.reply = e.Text
	case core.TurnFailed:
		t.end(core.Failed, e.Text)
	case core.Interrupted:
		t.end(core.Idle, "")
	case core.TurnDone:
		t.end(core.Done, core.ReplySummary(cmp.Or(e.Text, t.reply)))
		if e.Warning != nil {
			t.session.Outcome = core.DoneFailing
		}
		t.report.Tasks = append(t.report.Tasks, core.DayTask{
			Session: e.Session,
			Seq:     e.Seq,
			At:      e.At,
			Prompt:  core.FirstLine(t.prompt),
			Result:  t.session.Result,
		})
	case core.Asked:
		t.report.Approvals = append(t.report.Approvals, e)
	case core.ToolFinished, core.FilesChanged:
		if !e.Unsure {
			t.addFiles(e)
		}
	default:
	}
}

func (t *tally) addFiles(e core.Entry) {
	t.renames += e.Renames
	for _, path := range e.Call.Files {
		t.changed[path] = true
		if !t.files[path] {
			t.files[path] = true
			t.report.Files = append(t.report.Files, core.DayFile{Path: path, Session: e.Session})
		}
	}
}

// end notes how the session's latest turn has come out.
func (t *tally) end(outcome core.State, result string) {
	t.session.Outcome = outcome
	t.session.Result = result
}

// waited shares a wait out among the hours that it falls in.
func (t *tally) waited(from, to time.Time) {
	if !to.After(t.From) {
		return
	}
	// All of these times are measured from the start of the day.
	waitStart := from.Sub(t.From)
	waitEnd := to.Sub(t.From)
	dayEnd := t.To.Sub(t.From)
	for i := range t.report.Hours {
		hourStart := time.Duration(i) * time.Hour
		hourEnd := min(hourStart+time.Hour, dayEnd)
		overlap := min(waitEnd, hourEnd) - max(waitStart, hourStart)
		if seconds := overlap.Seconds(); seconds > 0 {
			t.report.Hours[i].Waited += seconds
			t.report.Waited += seconds
			t.session.Waited += seconds
		}
	}
}
