package present

import (
	"cmp"

	"skerry/core"
)

// Notice gives the title of a notification about a session that waits, is done or has failed.
func Notice(s *core.Session) string {
	return t("notice."+string(s.DisplayState()), "Agent", s.Label, "Project", Project(s))
}

// Alert words an item of the inbox for a phone's lock screen.
func Alert(snapshot *core.Snapshot, item core.Item) core.Alert {
	s := *snapshot.Session(item.Session)
	s.Machine = snapshot.Workstation.Name
	title := Notice(&s)
	body := cmp.Or(s.Question, s.Result, s.Task)
	if at := snapshot.RequestIndex(item.ID); at >= 0 {
		title, body = t("notice."+string(core.Waiting), "Agent", s.Label, "Project", Project(&s)), Gist(snapshot.Requests[at])
	} else if item.Kind == core.NoteItem {
		title, body = Join(s.Label, Project(&s)), Item(snapshot, item)
	}
	return core.Alert{
		Item: item.ID, Session: s.ID, Title: SafeLine(title), Body: SafeLine(body),
		Blocks: item.Blocks(), Warning: item.Warning,
	}
}
