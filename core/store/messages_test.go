package store

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"skerry/core"
)

func TestAnErasedMessageIsInNoForkWheneverThatIsImported(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "skerry.db"))
	const message = "the axolotl"
	fork := func(session string) {
		entries := []core.Entry{
			{Session: session, Kind: core.Prompted, At: noon.Add(time.Second), Text: message, Body: &core.Body{Text: message}},
			{Session: session, Kind: core.Prompted, At: noon.Add(time.Minute), Text: "its own prompt"},
		}
		importEntries(t, s, Reading{Path: session}, entries...)
	}
	must(t, s.Save(prompt(message, nil)))
	must(t, s.MarkMessage("s", message, noon))
	fork("before")

	must(t, s.MarkRepeats(t.Context()))
	lines, err := s.MarkedMessages(t.Context())
	must(t, err)
	must(t, s.ForgetMessages(t.Context(), lines))
	fork("after")

	for _, session := range []string{"before", "after"} {
		page, err := s.Timeline(t.Context(), core.Timeline{Session: session, Limit: 10})
		must(t, err)
		if shown := fmt.Sprint(page.Entries); strings.Contains(shown, message) || !strings.Contains(shown, "its own") {
			t.Errorf("the fork %q has %s", session, shown)
		}
	}
	var bodies int
	must(t, s.reader.QueryRow("SELECT count(*) FROM bodies").Scan(&bodies))
	if bodies != 0 {
		t.Errorf("%d full texts are left", bodies)
	}
}
