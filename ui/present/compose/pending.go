package compose

import (
	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
)

// A Pending is what a screen says and offers for a message or a file on its way to a session.
type Pending struct {
	Name, Status string
	// State is the one whose colour the status has.
	State core.State
	// SendNow releases a message that is held back. It is nil for any other item.
	SendNow core.Action
	// CanEdit offers to change the message, and CanCopy to copy one that cannot be changed.
	CanEdit, CanCopy bool
	// Remove takes the item back or, once it has been sent, off the list.
	Remove      core.Action
	RemoveLabel string
}

// PendingOf decides an outbox item's row.
func PendingOf(item core.OutboxItem) Pending {
	queued := item.State == core.Queued
	isMessage := item.Kind == core.OutboxMessage
	p := Pending{
		Name:        present.Join(core.FirstLine(item.Text)),
		Status:      present.OutboxState(item),
		State:       core.Idle,
		CanEdit:     isMessage && queued && len(item.Text) <= core.MaxMessage, // a field is too slow with a longer one
		Remove:      core.Withdraw{Item: item.ID, Sent: !queued},
		RemoveLabel: translations.T("parcel.clear"),
	}
	p.CanCopy = isMessage && !p.CanEdit && item.State != core.Delivered
	if item.Kind == core.OutboxFile {
		p.Name = present.Join(p.Name, present.Size(item.Size))
	}
	if queued {
		p.RemoveLabel = translations.T("parcel.cancel")
	}
	if item.Held() {
		p.SendNow = core.EditMessage{Item: item.ID, Text: item.Text}
	}
	switch {
	case item.State == core.Delivered:
		p.State = core.Done
	case item.State == core.Undelivered:
		p.State = core.Failed
	case item.Why != nil:
		p.State = core.Waiting
	}
	return p
}
