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

// A notification with no title withdraws the one for its request.
type notification struct{ request, title, body string }

// alerts sends the system's notifications, off the UI goroutine.
type alerts struct{ queue chan notification }

func newAlerts(ctx context.Context) *alerts {
	a := &alerts{queue: make(chan notification, maxQueued)}
	go func() {
		for shown := map[string]func(){}; ; {
			select {
			case <-ctx.Done():
				return
			case n := <-a.queue:
				if withdraw := shown[n.request]; withdraw != nil {
					withdraw()
					delete(shown, n.request)
				}
				if n.title == "" {
					continue
				}
				if withdraw, err := notify.Show(n.title, n.body); err != nil {
					slog.Info("cannot show a notification", "error", err)
				} else if n.request != "" {
					shown[n.request] = withdraw
				}
			}
		}
	}()
	return a
}

// announce announces items that the island does not show, and new problems.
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
		if item.Seen {
			continue
		}
		s := item.Session
		title := present.Notice(s)
		request := ""
		body := cmp.Or(s.Question, s.Result, s.Task)
		if item.Request != nil {
			request = item.Request.ID
			body = present.Gist(*item.Request)
		} else if item.Note {
			title, body = present.Join(s.Label, present.Project(s), s.Note().Title), s.Note().Text
		} else if parts, _ := present.Evidence(s.Evidence); s.State == core.Done && s.Evidence.Test != "" {
			body = present.Join(append([]string{body}, parts[1:]...)...)
		}
		a.send(now, request, title, body)
	}
	for _, notice := range now.Notices {
		if islandHidden && notice.Kind == core.RuleAppeared && !slices.Contains(before.Notices, notice) {
			a.send(now, "", translations.T("notice.rule-appeared"), present.Pattern(notice.Rule))
		}
	}
	for _, problem := range now.Problems {
		if !problem.Past &&
			!slices.ContainsFunc(before.Problems, func(p core.Problem) bool { return p.Topic == problem.Topic }) {
			a.send(now, "", translations.T("notice.problem"), problem.Message.Error())
		}
	}
}

func (a *alerts) send(snapshot *core.Snapshot, request, title, body string) {
	if snapshot.Demo {
		title = present.Join(translations.T("demo.tag"), title)
	}
	a.post(notification{request, present.SafeLine(title), present.SafeLine(body)})
}

func (a *alerts) post(n notification) {
	select {
	case a.queue <- n:
	default:
	}
}
