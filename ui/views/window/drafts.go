package window

import (
	"context"
	"maps"
	"slices"
	"time"
	"unicode/utf8"

	"skerry/core"
	"skerry/ui/present/compose"
	"skerry/ui/widgets"
)

const (
	// DraftDelay is the most time between a key and the saving of its draft.
	DraftDelay = 200 * time.Millisecond
	// draftPatience is how long the core gets to read or save drafts, also while the app waits to quit.
	draftPatience = 2 * time.Second
	draftRetry    = 5 * time.Second
)

// A draftBook has every session's draft, and keeps the core's copies up to date.
type draftBook struct {
	env widgets.Env
	// changed is called when drafts have come from the core, or saving has begun or ceased to fail.
	changed func()
	failure error

	drafts  map[string]core.Draft
	sending []*core.Draft   // these stay in the core until their sending has succeeded
	unsaved map[string]bool // by session
	edited  map[string]bool // since the drafts were last asked for

	loaded, stale bool
	answers       chan loadedDrafts // is nil unless the drafts are being loaded
	saving        widgets.Alarm
	last          chan struct{} // is closed when every call so far has ended
}

func newDraftBook(env widgets.Env, changed func()) *draftBook {
	b := &draftBook{
		env:     env,
		changed: changed,
		drafts:  map[string]core.Draft{},
		unsaved: map[string]bool{},
		edited:  map[string]bool{},
		stale:   true,
		last:    make(chan struct{}),
	}
	close(b.last)
	return b
}

func (b *draftBook) of(session string) core.Draft {
	draft := b.drafts[session]
	draft.Session = session
	return draft
}

func (b *draftBook) set(draft core.Draft) {
	b.drafts[draft.Session] = draft
	b.touch(draft.Session, DraftDelay)
}

// addMessage puts a text at the end of a session's message.
func (b *draftBook) addMessage(session, text string) {
	added := core.Draft{Session: session, Message: core.Typed{Text: text, Caret: utf8.RuneCountInString(text)}}
	b.set(compose.Merge(b.of(session), added))
	b.changed()
}

func (b *draftBook) touch(session string, delay time.Duration) {
	b.unsaved[session] = true
	b.edited[session] = true
	if !b.saving.Pending() {
		b.saving.Set(b.env, delay, b.save)
	}
}

// hold keeps a text that has left the field. The function that it gives ends that, and puts the text back on an error.
func (b *draftBook) hold(sent core.Draft) func(error) {
	b.sending = append(b.sending, &sent)
	return func(err error) {
		b.sending = slices.DeleteFunc(b.sending, func(other *core.Draft) bool { return other == &sent })
		draft := b.of(sent.Session)
		if err != nil {
			draft = compose.Merge(sent, draft)
		}
		b.set(compose.Tidy(draft))
		b.save()
	}
}

// inTurn makes a call after those before it, so that an old draft never overtakes a newer one.
func (b *draftBook) inTurn(call func(context.Context) error, done func(error)) {
	before := b.last
	ended := make(chan struct{})
	b.last = ended
	go func() {
		<-before
		ctx, cancel := context.WithTimeout(context.WithoutCancel(b.env.Ctx), draftPatience)
		defer cancel()
		err := call(ctx)
		close(ended)
		b.env.Do(func() { done(err) })
	}()
}

// load asks for the drafts if they may have changed, as when the user has been to the settings to erase them.
func (b *draftBook) load() {
	if !b.stale || b.answers != nil {
		return
	}
	b.stale = false
	b.edited = maps.Clone(b.unsaved)
	for _, sent := range b.sending {
		b.edited[sent.Session] = true
	}
	answers := make(chan loadedDrafts, 1)
	b.answers = answers
	ask := func(ctx context.Context) error {
		drafts, err := core.Ask(ctx, b.env.Client, core.Drafts{})
		answers <- loadedDrafts{drafts, err}
		return err
	}
	b.inTurn(ask, func(error) { b.takeAnswer() })
}

type loadedDrafts struct {
	drafts []core.Draft
	err    error
}

// takeAnswer ends a loading whose answer has come.
func (b *draftBook) takeAnswer() {
	if len(b.answers) == 0 {
		return
	}
	answer := <-b.answers
	b.answers = nil
	b.failure = answer.err
	if answer.err == nil {
		b.adopt(answer.drafts)
	} else {
		b.saving.Set(b.env, draftRetry, b.save)
	}
	b.changed()
}

// adopt takes in the core's drafts. What was typed before they first came is added to them.
func (b *draftBook) adopt(stored []core.Draft) {
	maps.DeleteFunc(b.drafts, func(session string, _ core.Draft) bool { return !b.edited[session] })
	for _, draft := range stored {
		if !b.edited[draft.Session] || !b.loaded {
			b.drafts[draft.Session] = compose.Merge(draft, b.of(draft.Session))
		}
	}
	b.loaded = true
	b.save()
}

func (b *draftBook) save() {
	b.saving.Stop()
	if !b.loaded { // saving now could replace a draft that has not been seen
		b.stale = b.answers == nil
		b.load()
		return
	}
	for session := range b.unsaved {
		draft := b.of(session)
		for _, sent := range slices.Backward(b.sending) {
			if sent.Session == session {
				draft = compose.Merge(*sent, draft)
			}
		}
		action := core.SaveDraft{Draft: compose.Tidy(draft)}
		b.inTurn(func(ctx context.Context) error { return core.Do(ctx, b.env.Client, action) }, func(err error) {
			if err != nil {
				b.touch(session, draftRetry)
			}
			if err != nil || b.failure != nil {
				b.failure = err
				b.changed()
			}
		})
	}
	clear(b.unsaved)
}

// leave saves what has changed, and has the drafts read again when they are next shown.
func (b *draftBook) leave() {
	if len(b.unsaved) > 0 {
		b.save()
	}
	b.stale = true
}

// await returns once the core has every draft, or has taken too long.
func (b *draftBook) await() {
	deadline := time.After(draftPatience)
	for range 2 { // the first loading holds back what was typed meanwhile
		select {
		case <-b.last:
			b.takeAnswer()
		case <-deadline:
			return
		}
	}
}

// A replyDraft is the part of a session's draft that is for one request.
type replyDraft struct {
	book    *draftBook
	request core.Request
}

// Get implements [card.Draft].
func (r replyDraft) Get() string {
	if draft := r.book.of(r.request.Session); draft.Request == r.request.ID {
		return draft.Reply.Text
	}
	return ""
}

// Set implements [card.Draft].
func (r replyDraft) Set(text string) {
	draft := r.book.of(r.request.Session)
	if draft.Request != r.request.ID {
		draft = compose.Release(draft)
	}
	draft.Request = r.request.ID
	draft.Reply = core.Typed{Text: text, Caret: utf8.RuneCountInString(text)}
	r.book.set(draft)
}

// Answers implements [card.Draft].
func (r replyDraft) Answers() []string {
	if answered := r.book.of(r.request.Session).Answered; answered.Request == r.request.ID {
		return answered.Answers
	}
	return nil
}

// SetAnswers implements [card.Draft].
func (r replyDraft) SetAnswers(answers []string) {
	draft := r.book.of(r.request.Session)
	draft.Answered = core.EarlierAnswers{Request: r.request.ID, Answers: answers}
	r.book.set(draft)
}
