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

// whyNotConnected says why a session that Skerry drives cannot be reached just now, or returns nil.
func (o *Outbox) whyNotConnected(session core.Session) *core.Message {
	if o.Conversation(session.ID) == nil {
		return core.NewMessage("talk.unjoined")
	}
	return nil
}

// planAfterTurn returns the id of the request to approve a plan that a session's turn ended with, or "".
func (o *Outbox) planAfterTurn(session core.Session) string {
	for _, request := range o.Hub.Latest().Requests {
		if request.Session == session.ID && request.AfterTurn() {
			return request.ID
		}
	}
	return ""
}

func isImage(path string) bool {
	switch mime.TypeByExtension(strings.ToLower(filepath.Ext(path))) {
	case "image/png", "image/jpeg", "image/gif", "image/webp":
		return true
	default:
		return false
	}
}

// sendToConversation sends a message and the queued extras to a session that Skerry drives.
// The caller holds the lock, which is released while the message is sent.
func (o *Outbox) sendToConversation(
	ctx context.Context,
	conversation adapter.Conversation,
	message core.OutboxItem,
) error {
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
	o.report(extra.events(time.Now())...) // the conversation itself reports the prompt
	o.mu.Lock()
	for _, before := range sent {
		o.afterSend(before, err)
	}
	return err
}

// afterSend records the result of sending an item to a conversation.
// Before is the item as it was before it was marked as sent. The caller holds the lock.
func (o *Outbox) afterSend(before core.OutboxItem, err error) {
	item, findErr := o.find(before.ID)
	if findErr != nil {
		return
	}
	if err != nil && item.Kind == core.OutboxNote {
		o.update(before) // the note is queued again
		return
	}
	if item.State != core.Unconfirmed {
		return
	}
	if err != nil {
		o.fail(item, core.Undelivered, core.MessageOf(err))
		return
	}
	item.State = core.Delivered
	o.update(item)
}

// Carry copies the images that go with a task, and returns the paths of the copies.
// Call done with the session that got the images, or with "" if no session did.
func (o *Outbox) Carry(images []string) (copies []string, done func(session string), err error) {
	items, err := o.copyImages(images)
	if err != nil {
		return nil, nil, err
	}
	for _, item := range items {
		copies = append(copies, item.Path)
	}
	return copies, func(session string) { o.keepImages(session, items) }, nil
}

func (o *Outbox) copyImages(images []string) ([]core.OutboxItem, error) {
	if len(images) == 0 {
		return nil, nil
	}
	o.copying.Lock()
	defer o.copying.Unlock()
	for _, image := range images {
		if !isImage(image) {
			return nil, core.NewMessage("launch.notAnImage", "File", image)
		}
	}
	return o.copyAll("", images)
}

// keepImages stores copied images as delivered to a session. Without a session, it removes the copies.
func (o *Outbox) keepImages(session string, items []core.OutboxItem) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if session == "" {
		o.dropCopies(items)
		return
	}
	for _, item := range items {
		item.Session = session
		item.State = core.Delivered
		item.SentAt = time.Now()
		if err := o.put(item); err != nil {
			o.dropCopy(item)
		}
	}
}
