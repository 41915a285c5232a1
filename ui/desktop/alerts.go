//go:build cgo

package desktop

import (
	"cmp"
	"context"
	"log/slog"
	"slices"

	"skerry/core"
	"skerry/platform/notify"
	"skerry/translations"
	"skerry/ui/present"
)

// maxQueued bounds how far notifications fall behind a slow service. Further ones are dropped.
const maxQueued = 16

// A notification with no title withdraws the earlier notification for its request.
type notification struct{ request, title, body string }

// alerts sends the system's notifications, off the UI goroutine.
type alerts struct{ queue chan notification }

func newAlerts(ctx context.Context) *alerts {
	a := &alerts{queue: make(chan notification, maxQueued)}
	go a.deliver(ctx)
	return a
}

// deliver hands the queued notifications to the system, until ctx ends.
func (a *alerts) deliver(ctx context.Context) {
	withdrawals := map[string]func(){} // by request
	for {
		var n notification
		select {
		case <-ctx.Done():
			return
		case n = <-a.queue:
		}
		if withdraw := withdrawals[n.request]; withdraw != nil {
			withdraw()
			delete(withdrawals, n.request)
		}
		if n.title == "" {
			continue
		}
		withdraw, err := notify.Show(n.title, n.body)
		if err != nil {
			slog.Info("cannot show a notification", "error", err)
		} else if n.request != "" {
			withdrawals[n.request] = withdraw
		}
	}
}

// announce notifies the user of items that the island does not show, and of new problems.
// It also withdraws the notifications of requests that have been settled.
func (a *alerts) announce(before, now *core.Snapshot, items []present.News, islandHidden bool) {
	for _, request := range before.Requests {
		if now.RequestIndex(request.ID) < 0 {
			a.post(notification{request: request.ID})
		}
	}
	if !now.Settings.Notifications {
		return
	}
	for _, item := range items {
		if !item.Seen {
			a.send(now, notificationOf(item))
		}
	}
	for _, notice := range now.Notices {
		if islandHidden && notice.Kind == core.RuleAppeared && !slices.Contains(before.Notices, notice) {
			a.send(now, notification{title: translations.T("notice.rule-appeared"), body: present.Pattern(notice.Rule)})
		}
	}
	for _, problem := range now.Problems {
		known := slices.ContainsFunc(before.Problems, func(p core.Problem) bool { return p.Topic == problem.Topic })
		if !problem.Past && !known {
			a.send(now, notification{title: translations.T("notice.problem"), body: problem.Message.Error()})
		}
	}
}

func notificationOf(item present.News) notification {
	s := item.Session
	n := notification{title: present.Notice(s), body: cmp.Or(s.Question, present.Result(s), s.Task)}
	switch {
	case item.Request != nil:
		n.request = item.Request.ID
		n.body = present.Gist(*item.Request)
	case item.Note:
		n.title = present.Join(s.Label, present.Project(s), s.Note().Title)
		n.body = s.Note().Text
	case s.State == core.Done && s.Evidence.Test != "":
		parts, _ := present.Evidence(s.Evidence)
		parts[0] = n.body // in place of the number of files
		n.body = present.Join(parts...)
	}
	return n
}

func (a *alerts) send(snapshot *core.Snapshot, n notification) {
	if snapshot.Demo {
		n.title = present.Join(translations.T("demo.tag"), n.title)
	}
	n.title = present.SafeLine(n.title)
	n.body = present.SafeLine(n.body)
	a.post(n)
}

func (a *alerts) post(n notification) {
	select {
	case a.queue <- n:
	default:
	}
}
