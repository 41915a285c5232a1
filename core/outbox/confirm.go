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
	// An agent's record is watched for an item for this long.
	checkRecordFor = 2 * time.Minute
	// A message that has left no trace after this long has probably been lost. "codex queue" can take 10 s.
	warnAfter = 30 * time.Second
	// Agents round the times in their records.
	clockSlack = 20 * time.Millisecond
)

var errNoTrace = core.NewMessage("talk.noTrace")

// checkRecord looks for an item in its agent's record, and reports whether to look again. It needs the lock.
func (o *Outbox) checkRecord(session core.Session, item core.OutboxItem, looking *sync.WaitGroup, now time.Time) bool {
	witness, ok := o.Agents.Named(session.Agent).(adapter.DeliveryChecker)
	if !ok || now.Sub(item.SentAt) > checkRecordFor && now.Sub(o.startedAt) > checkRecordFor {
		return false
	}
	if state := o.stateOf(session.ID); now.Sub(state.recordCheckedAt) >= retryEvery/2 {
		state.recordCheckedAt = now
		looking.Go(func() {
			for _, record := range witness.Sent(session, item.SentAt.Add(-clockSlack)) {
				o.Received(session.ID, record.Text, record.At)
			}
		})
	}
	return true
}

// warnIfUnconfirmed tells the sender once a message should have shown in its agent's record.
// Until then it gives the time at which it should. It needs the lock.
func (o *Outbox) warnIfUnconfirmed(session *core.Session, item core.OutboxItem, now time.Time) (due time.Time) {
	if item.Kind != core.OutboxMessage || item.Why != nil || session != nil && !o.keepsRecord(*session) {
		return time.Time{}
	}
	due = item.SentAt.Add(warnAfter)
	// After a restart, the record has to be read first.
	if caughtUp := o.startedAt.Add(2 * retryEvery); due.Before(caughtUp) {
		due = caughtUp
	}
	if now.Before(due) {
		return due
	}
	o.fail(item, core.Unconfirmed, errNoTrace)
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

// fail says why an item has not arrived, or may not have, and warns of a message in the inbox. It needs the lock.
func (o *Outbox) fail(item core.OutboxItem, state core.OutboxState, why *core.Message) {
	item.State = state
	item.Why = why
	item.FailedAt = time.Now()
	o.update(item)
	if item.Kind == core.OutboxMessage {
		warning := core.NewMessage("talk.lost", "Cause", why)
		o.report(core.Event{Kind: core.Warned, Session: item.Session, At: item.FailedAt, Warning: warning})
	}
}

// Received confirms the items in a text that an agent's own record shows going to its model at some time.
func (o *Outbox) Received(session, text string, at time.Time) {
	o.mu.Lock()
	defer o.mu.Unlock()
	var sent []core.OutboxItem
	for _, item := range o.items {
		if item.Session == session && !item.SentAt.IsZero() && !at.Before(item.SentAt.Add(-clockSlack)) {
			sent = append(sent, item)
		}
	}
	if !slices.ContainsFunc(sent, func(item core.OutboxItem) bool { return item.State != core.Delivered }) {
		return
	}
	record := recordOf(text)
	// A record tells of one message: the last that it fits. So the same words, sent twice, need two records.
	sawMessage := false
	for _, item := range slices.Backward(sent) {
		isMessage := item.Kind == core.OutboxMessage
		if item.Kind == core.OutboxNote || isMessage && sawMessage || !record.holds(item) {
			continue
		}
		sawMessage = sawMessage || isMessage
		if item.State != core.Delivered {
			item.State = core.Delivered
			item.Why = nil
			o.update(item)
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

func (r record) holds(item core.OutboxItem) bool {
	mark := item.Path
	if mark == "" {
		mark = core.Framed(item.Text)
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
