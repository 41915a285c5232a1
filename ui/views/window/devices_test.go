package window_test

import (
	"testing"

	"fyne.io/fyne/v2"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
	"skerry/ui/views/window"
)

func TestADeviceIsPairedGivenTheTerminalAndRevokedInSettings(t *testing.T) {
	s := open(t, window.Settings)
	s.Tap("Devices")
	s.Field("The relay's address").SetText(agenttest.StartRelay(t, 100))
	s.Tap("Pair through the relay")
	s.Shows("refused the token")
	s.Tap("Close")
	s.Field("The relay's token (first time only)").SetText(agenttest.RelayToken)
	s.Tap("Pair through the relay")
	s.Shows("http://127.0.0.1:", "This code pairs one device")
	s.Tap("Copy the link")
	phone, _ := agenttest.NewPhone(t, t.TempDir())
	agenttest.Must(t, core.Do(t.Context(), phone, core.Join{Link: fyne.CurrentApp().Clipboard().Content()}))
	s.Lacks("Copy the link")
	s.Shows("Phone", "Connected · Relay")
	s.Tap("Always")
	s.Until("it has the right", func() bool { return s.Hub.Latest().Devices[0].Terminal == core.TerminalOn })
	s.Tap("Revoke")
	s.Shows("None yet.")
}

func TestAJoinedMachinesRequestIsMarkedAndAnsweredInTheWindow(t *testing.T) {
	box := agenttest.NewBox(t)
	box.Write(".skerry/config.toml", "machine_name = \"server\"\n")
	server := box.StartCore(agents.All{})
	s, view := openOn(t, agenttest.StartCore(t, agents.All{}), window.Settings)
	s.FollowClient(view.Render)
	s.Tap("Devices")
	s.Field("A pairing link, or ssh://HOST").SetText(agenttest.Query(server, core.Invite{Listen: "127.0.0.1:0"}).Link)
	s.Tap("Join")
	s.Button("Leave")
	hook := server.Ask("claude-code", "api", agenttest.Bash("make"))
	s.Shortcut(fyne.Key1)
	s.Shows("server:api")
	s.Tap("Allow")
	hook.WasTold("allow")
	s.Shows("Allow sent · make")
	server.Quit()
	s.Shows("Offline since")
}
