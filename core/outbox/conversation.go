package outbox

import (
	"context"
	"mime"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/adapter"
)

// whyNotConnected says why a session that Skerry drives cannot be reached just now.
func (o *Outbox) whyNotConnected(session core.Session) *core.Message {
	if o.Conversation(session.ID) == nil {
		return core.NewMessage("talk.unjoined")
	}
	return nil
}

// planAfterTurn gives the request about a plan that a session's turn has ended with, or "".
func (o *Outbox) planAfterTurn(session core.Session) string {
	for _, r := range o.Hub.Latest().Requests {
		if r.Session == session.ID && r.AfterTurn() {
			return r.ID
		}
	}
	return ""
}

func isImage(path string) bool {
	return slices.Contains(
		[]string{"image/png", "image/jpeg", "image/gif", "image/webp"},
		mime.TypeByExtension(strings.ToLower(filepath.Ext(path))),
	)
}

// sendToConversation sends a message, with what else is waiting, to a session that Skerry drives.
// It needs the lock, which it lets go of meanwhile.
func (o *Outbox) sendToConversation(ctx context.Context, conversation adapter.Conversation, message core.OutboxItem) error {
	extra := o.extrasFor(message.Session, hookRoom, func(string) bool { return true })
	sent := slices.Concat(extra.items, []core.OutboxItem{message})
	if err := o.markSent(sent...); err != nil {
		return err
	}
	var images []string
	for _, item := range extra.items {
		if item.Kind == core.OutboxFile && isImage(item.Path) {
			images = append(images, item.Path)
		}
	}
	o.mu.Unlock()
	err := conversation.Say(ctx, paragraphs(sentText(message), extra.text), images)
	o.report(extra.events(time.Now())...) // the conversation has told of the prompt
	o.mu.Lock()
	for _, before := range sent {
		item, gone := o.find(before.ID)
		switch {
		case gone != nil:
		case err != nil && item.Kind == core.OutboxNote:
			o.update(before)
		case item.State != core.Unconfirmed:
		case err != nil:
			o.fail(item, core.Undelivered, core.MessageOf(err))
		default:
			item.State = core.Delivered
			o.update(item)
		}
	}
	return err
}

// Carry copies the images that go with a task. Call done with the session that got them, or with "" if none did.
func (o *Outbox) Carry(images []string) (copies []string, done func(session string), err error) {
	items := make([]core.OutboxItem, len(images))
	if len(images) > 0 {
		o.copying.Lock()
		defer o.copying.Unlock()
		for _, image := range images {
			if !isImage(image) {
				return nil, nil, core.NewMessage("launch.notAnImage", "File", image)
			}
		}
		items, err = o.copyAll("", images)
		if err != nil {
			return nil, nil, err
		}
	}
	for _, item := range items {
		copies = append(copies, item.Path)
	}
	return copies, func(session string) {
		o.mu.Lock()
		defer o.mu.Unlock()
		for _, item := range items {
			item.Session = session
			item.State = core.Delivered
			item.SentAt = time.Now()
			if session == "" || o.put(item) != nil {
				o.dropCopy(item)
			}
		}
	}, nil
}
