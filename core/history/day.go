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
	files  map[string]bool
	seen   map[string]string // the session that each entry was first seen in

	session       core.DaySession
	prompt, reply string
}

func (h *History) day(ctx context.Context, q core.Day) (core.DayReport, error) {
	length := q.To.Sub(q.From)
	if length <= 0 || length > longestDay {
		return core.DayReport{}, core.NewMessage("error.notADay")
	}
	h.storeForQuery(ctx, everySession)
	sessions, err := h.Store.SessionsDuring(ctx, q.From, q.To)
	t := &tally{Day: q, files: map[string]bool{}, seen: map[string]string{}, report: core.DayReport{
		From:      q.From,
		Sessions:  []core.DaySession{},
		Tasks:     []core.DayTask{},
		Files:     []core.DayFile{},
		Approvals: []core.Entry{},
		Hours:     make([]core.DayHour, (length+time.Hour-1)/time.Hour),
	}}
	for i := 0; err == nil && i < len(sessions); i++ {
		s := sessions[i]
		t.session = core.DaySession{
			ID:      s.ID,
			Agent:   s.Agent,
			Label:   s.Label,
			Project: s.Project,
			Root:    s.Root,
			Title:   s.Title,
		}
		t.prompt = h.Store.PromptBefore(ctx, s.ID, q.From)
		t.reply = ""
		present := false
		err = h.Store.EachEntry(ctx, s.ID, q.From, func(e core.Entry) bool {
			if e.Kind == core.Waited {
				t.waited(e.At.Add(-e.Took), e.At)
			}
			if !e.At.Before(q.To) {
				return e.At.Sub(q.To) < longestDay // a wait is logged at its end
			}
			if !t.inherited(e) {
				present = present || e.Kind != core.SessionEnded
				t.count(e)
			}
			return true
		})
		if s.State == core.Waiting {
			t.waited(s.ChangedAt, time.Now())
		}
		if present || t.session.Waited > 0 {
			t.report.Sessions = append(t.report.Sessions, t.session)
		}
	}
	slices.SortStableFunc(t.report.Tasks, func(a, b core.DayTask) int { return a.At.Compare(b.At) })
	slices.SortStableFunc(t.report.Approvals, func(a, b core.Entry) int { return a.At.Compare(b.At) })
	slices.SortFunc(t.report.Files, func(a, b core.DayFile) int { return strings.Compare(a.Path, b.Path) })
	return t.report, err
}

// inherited reports whether an entry is a fork's copy of its parent's.
func (t *tally) inherited(e core.Entry) bool {
	key := core.Digest(string(e.Kind), e.At.String(), e.Text, e.Call.ID, e.Request, t.session.Root)
	t.seen[key] = cmp.Or(t.seen[key], e.Session)
	return t.seen[key] != e.Session
}

func (t *tally) count(e core.Entry) {
	hour := &t.report.Hours[max(e.At.Sub(t.From), 0)/time.Hour]
	switch e.Kind {
	case core.Prompted:
		t.prompt = e.Text
		t.reply = ""
		t.session.Prompts++
		hour.Steps++
	case core.ToolStarted:
		t.session.Steps++
		hour.Steps++
	case core.Replied:
		t.reply = e.Text
	case core.TurnDone:
		t.report.Tasks = append(t.report.Tasks, core.DayTask{
			Session: e.Session,
			Seq:     e.Seq,
			At:      e.At,
			Prompt:  core.Headline(t.prompt),
			Result:  core.ReplySummary(cmp.Or(e.Text, t.reply)),
		})
	case core.Asked:
		t.report.Approvals = append(t.report.Approvals, e)
	case core.ToolFinished, core.FilesChanged:
		for _, path := range e.Call.Files {
			if !t.files[path] && !e.Unsure {
				t.files[path] = true
				t.report.Files = append(t.report.Files, core.DayFile{Path: path, Session: e.Session})
			}
		}
	default:
	}
}

// waited shares a wait out among the hours that it falls in.
func (t *tally) waited(from, to time.Time) {
	for i := range t.report.Hours {
		start := time.Duration(i) * time.Hour
		end := min(start+time.Hour, t.To.Sub(t.From))
		if seconds := (min(to.Sub(t.From), end) - max(from.Sub(t.From), start)).Seconds(); to.After(t.From) && seconds > 0 {
			t.report.Hours[i].Waited += seconds
			t.report.Waited += seconds
			t.session.Waited += seconds
		}
	}
}
