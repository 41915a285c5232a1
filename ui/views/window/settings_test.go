package window_test

import (
	"testing"

	"skerry/core"
	"skerry/test/agenttest"
	"skerry/ui/views/window"
)

func TestPrivacyShowsTheFolderSetsRetentionAndErasesOnlyAfterAsking(t *testing.T) {
	s := open(t, window.Settings)
	s.Tell("claude-code", "api", "UserPromptSubmit", fields{"prompt": "planted"})
	found := func() int { return len(agenttest.Query(s.Core, core.Search{Text: "planted", Limit: 1})) }
	s.Tap("Privacy")
	s.Shows(".skerry")
	s.Tap("90 days")
	s.Until("history is kept for 90 days", func() bool { return s.Hub.Latest().Settings.Keep.History == 90 })
	s.Tap("Erase…")
	s.Shows("cannot be undone")
	if found() != 1 {
		t.Fatal("it is erased before the user has agreed")
	}
	s.Tap("Erase")
	s.Shows("The data is erased.")
	if found() != 0 {
		t.Error("it is still there")
	}
}

func TestANewerReleaseIsOfferedInTheWayThatWorksHere(t *testing.T) {
	s := open(t, window.Settings)
	s.Tap("About")
	s.Shows("Skerry "+core.Version, "model-made", "no release address")
	s.Tap("Notifications")
	s.Hub.SetUpdate(core.Update{Possible: true, Version: "9.0.0"})
	s.Tap("Update")
	s.Shows("9.0.0 is available", "Open the download page")
	s.Hub.SetUpdate(core.Update{Possible: true, Version: "9.0.0", Installs: true})
	s.Shows("Install and restart")
	s.Lacks("download page")
}
