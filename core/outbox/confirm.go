package outbox

import (
	"html"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/lazy"
)

const (
	// An agent's record is watched for a parcel for this long.
	witnessFor = 2 * time.Minute
	// A message that has left no trace after this long has probably been lost. "codex queue" can take 10 s.
	doubtAfter = 30 * time.Second
	// Agents round the times in their records.
	clockSlack = 20 * time.Millisecond
)

var errNoTrace = core.NewMessage("talk.noTrace")

// consult looks for a parcel in its agent's record, and reports whether to look again. It needs the lock.
func (o *Outbox) consult(session core.Session, p core.OutboxItem, looking *sync.WaitGroup, now time.Time) bool {
	witness, ok := o.Agents.Named(session.Agent).(adapter.DeliveryChecker)
	if !ok || now.Sub(p.SentAt) > witnessFor && now.Sub(o.startedAt) > witnessFor {
		return false
	}
	if l := o.line(session.ID); now.Sub(l.consultedAt) >= retryEvery/2 {
		l.consultedAt = now
		looking.Go(func() {
			for _, record := range witness.Sent(session, p.SentAt.Add(-clockSlack)) {
				o.Received(session.ID, record.Text, record.At)
			}
		})
	}
	return true
}

// doubt tells the sender once a message should have shown in its agent's record.
// Until then it gives the time at which it should. It needs the lock.
func (o *Outbox) doubt(session *core.Session, p core.OutboxItem, now time.Time) (due time.Time) {
	if p.Kind != core.OutboxMessage || p.Why != nil || session != nil && !o.keepsRecord(*session) {
		return time.Time{}
	}
	due = p.SentAt.Add(doubtAfter)
	// After a restart, the record has to be read first.
	if caughtUp := o.startedAt.Add(2 * retryEvery); due.Before(caughtUp) {
		due = caughtUp
	}
	if now.Before(due) {
		return due
	}
	o.fail(p, core.Unconfirmed, errNoTrace)
	return time.Time{}
}

// keepsRecord reports whether Skerry can learn what a session's model was sent.
func (o *Outbox) keepsRecord(session core.Session) bool {
	switch o.Agents.Named(session.Agent).(type) {
	case adapter.DeliveryChecker, adapter.TranscriptReader, adapter.Plugin:
		return true
	default:
		return false
	}
}

// fail says why a parcel has not arrived, or may not have, and warns of a message in the inbox. It needs the lock.
func (o *Outbox) fail(p core.OutboxItem, state core.OutboxState, why *core.Message) {
	p.State = state
	p.Why = why
	p.FailedAt = time.Now()
	o.update(p)
	if p.Kind == core.OutboxMessage {
		warning := core.NewMessage("talk.lost", "Cause", why)
		o.report(core.Event{Kind: core.Warned, Session: p.Session, At: p.FailedAt, Warning: warning})
	}
}

// Received confirms the parcels in a text that an agent's own record shows going to its model at some time.
func (o *Outbox) Received(session, text string, at time.Time) {
	o.mu.Lock()
	defer o.mu.Unlock()
	var sent []core.OutboxItem
	for _, p := range o.parcels {
		if p.Session == session && !p.SentAt.IsZero() && !at.Before(p.SentAt.Add(-clockSlack)) {
			sent = append(sent, p)
		}
	}
	if !slices.ContainsFunc(sent, func(p core.OutboxItem) bool { return p.State != core.Delivered }) {
		return
	}
	record := recordOf(text)
	// A record tells of one message: the last that it fits. So the same words, sent twice, need two records.
	sawMessage := false
	for _, p := range slices.Backward(sent) {
		isMessage := p.Kind == core.OutboxMessage
		if p.Kind == core.OutboxNote || isMessage && sawMessage || !record.holds(p) {
			continue
		}
		sawMessage = sawMessage || isMessage
		if p.State != core.Delivered {
			p.State = core.Delivered
			p.Why = nil
			o.update(p)
		}
	}
}

// SaveConfirmations fails while a confirmation is only in memory, where a crash would lose it.
func (o *Outbox) SaveConfirmations() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.saveUnsaved()
}

// A record is an agent's text: as it is, without its layout, and also with its markup's escapes undone.
type record struct{ text, plain, unescaped string }

func recordOf(text string) record {
	return record{text: text, plain: withoutLayout(text), unescaped: withoutLayout(html.UnescapeString(text))}
}

// shortWord matches a message such as "ok", which could also be a part of some other word.
var shortWord = lazy.Regexp(`^\pL{1,12}$`)

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) }

func (r record) holds(p core.OutboxItem) bool {
	mark := p.Path
	if mark == "" {
		mark = core.Framed(p.Text)
	}
	if shortWord.MatchString(mark) {
		return slices.Contains(strings.FieldsFunc(r.text, isNoLetter), mark)
	}
	mark = withoutLayout(mark)
	return strings.Contains(r.plain, mark) || strings.Contains(r.unescaped, mark)
}

func withoutLayout(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsControl(r) {
			return -1
		}
		return r
	}, text)
}
