package talk

import (
	"context"
	"mime"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/core"
)

// unjoined says why a session that Skerry drives cannot be reached just now.
func (o *Outbox) unjoined(session core.Session) *core.Message {
	if o.Launcher.Conversation(session.ID) == nil {
		return core.Say("talk.unjoined")
	}
	return nil
}

// planAfterTurn gives the request about a plan that a session's turn has ended with, or "".
func (o *Outbox) planAfterTurn(session core.Session) string {
	for _, r := range o.hub.Latest().Requests {
		if r.Session == session.ID && r.AfterTurn() {
			return r.ID
		}
	}
	return ""
}

func isImage(path string) bool {
	return slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, mime.TypeByExtension(strings.ToLower(filepath.Ext(path))))
}

// say sends a message, with the files that are waiting, to a session that Skerry drives. It needs the lock, which it lets go of meanwhile.
func (o *Outbox) say(ctx context.Context, conversation core.Conversation, message core.Parcel) error {
	waiting := o.queued(message.Session, core.FileParcel, core.FolderParcel)
	text, events := o.pack(core.Event{Session: message.Session, At: time.Now()}, &message, room)
	if text == "" {
		return core.Say("talk.unjoined")
	}
	var images []string
	sent := []string{message.ID}
	for _, before := range waiting {
		if now, _ := o.find(before.ID); now.State == core.Unconfirmed {
			if sent = append(sent, now.ID); now.Kind == core.FileParcel && isImage(now.Path) {
				images = append(images, now.Path)
			}
		}
	}
	o.mu.Unlock()
	err := conversation.Say(ctx, text, images)
	_, _ = o.hub.Report(events[1:]...) // the conversation has told of the prompt
	o.mu.Lock()
	for _, id := range sent {
		if parcel, gone := o.find(id); gone == nil && parcel.State == core.Unconfirmed {
			if parcel.State, parcel.Why = core.Delivered, core.MessageOf(err); err != nil {
				parcel.State = core.Undelivered
			}
			_ = o.put(parcel) // it then stays unconfirmed
		}
	}
	return err
}

// Carry copies the images that go with a task. Call done with the session that got them, or with "" if none did.
func (o *Outbox) Carry(images []string) (copies []string, done func(session string), err error) {
	parcels := make([]core.Parcel, len(images))
	if len(images) > 0 {
		o.copying.Lock()
		defer o.copying.Unlock()
		for _, image := range images {
			if !isImage(image) {
				return nil, nil, core.Say("launch.notAnImage", "File", image)
			}
		}
		if parcels, err = o.copyAll("", images); err != nil {
			return nil, nil, err
		}
	}
	for _, parcel := range parcels {
		copies = append(copies, parcel.Path)
	}
	return copies, func(session string) {
		o.mu.Lock()
		defer o.mu.Unlock()
		for _, parcel := range parcels {
			if parcel.Session, parcel.State, parcel.SentAt = session, core.Delivered, time.Now(); session == "" || o.put(parcel) != nil {
				o.dropCopy(parcel)
			}
		}
	}, nil
}
