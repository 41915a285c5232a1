package present

import (
	"cmp"

	"skerry/core"
)

// Notice gives the title of a notification about a session that waits, is done or has failed.
func Notice(s *core.Session) string {
	return t("notice."+string(s.DisplayState()), "Agent", s.Label, "Project", Project(s))
}

// Alert gives the notification for an item of the inbox, as a phone's lock screen shows it.
func Alert(snapshot *core.Snapshot, item core.InboxItem) core.Alert {
	s := *snapshot.Session(item.Session)
	s.Machine = snapshot.Workstation.Name
	title := Notice(&s)
	body := cmp.Or(s.Question, Result(&s), s.Task)
	if at := snapshot.RequestIndex(item.ID); at >= 0 {
		title = t("notice."+string(core.Waiting), "Agent", s.Label, "Project", Project(&s))
		body = Gist(snapshot.Requests[at])
	} else if item.Kind == core.NoteItem {
		title = Join(s.Label, Project(&s))
		body = Item(snapshot, item)
	}
	return core.Alert{
		Item:    item.ID,
		Session: s.ID,
		Title:   SafeLine(title),
		Body:    SafeLine(body),
		Blocks:  item.Blocks(),
		Warning: item.Warning,
	}
}
