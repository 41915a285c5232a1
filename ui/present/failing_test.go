package present_test

import (
	"strings"
	"testing"
	"time"

	"skerry/core"
	"skerry/ui/present"
	"skerry/ui/present/triage"
)

func doneWith(result core.TestResult) *core.Snapshot {
	return &core.Snapshot{Sessions: []core.Session{{
		ID: "one", Facts: core.Facts{Label: "Codex", Project: "api"}, State: core.Done, Result: "All set.",
		Evidence: core.Evidence{Test: "go test", Result: result},
	}}}
}

func TestATurnThatEndsWithFailingTestsIsWordedAsAWarning(t *testing.T) {
	for _, result := range []core.TestResult{core.TestsFailed, core.TestsPassed, core.TestsUnknown} {
		failed := result == core.TestsFailed
		snapshot := doneWith(result)
		session := &snapshot.Sessions[0]
		item := snapshot.Inbox()[0]
		alert := present.Alert(snapshot, item)
		row := triage.RowOf(snapshot, session)
		offline := *session
		offline.Offline = time.Now()

		for screen, warns := range map[string]bool{
			"a row":             strings.Contains(present.Status(snapshot, session, time.Now()), "tests failed"),
			"an offline row":    strings.Contains(present.Status(snapshot, &offline, time.Now()), "tests failed"),
			"the inbox's words": strings.Contains(present.Item(snapshot, item), "tests failed"),
			"the inbox's mark":  item.Warning,
			"a notification":    strings.Contains(present.Notice(session), "failing tests"),
			"a phone's alert":   strings.Contains(alert.Title, "failing tests") && alert.Warning,
			"the tray":          present.Urgency(session) == core.DoneFailing,
			"a row's mark":      row.State() == core.DoneFailing,
			"a row's detail":    strings.Contains(row.Detail(snapshot, time.Now()), "tests failed"),
		} {
			if warns != failed {
				t.Errorf("with tests %s, %s warns: %v", result, screen, warns)
			}
		}
	}
}
