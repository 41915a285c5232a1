package fleet_test

import (
	"errors"
	"testing"
	"time"

	"skerry/agents"
	"skerry/core"
	"skerry/core/remote/link"
	"skerry/test/agenttest"
	"skerry/ui/present"
)

func TestPairingAfterTheFileIsMendedKeepsTheEarlierDevices(t *testing.T) {
	d := newDesk(t)
	d.Quit()
	whole := d.Read(".skerry/devices.json")
	d.Write(".skerry/devices.json", whole[:20])
	d.Core = d.StartCore(agents.All{})
	d.Write(".skerry/devices.json", "\ufeff"+whole)
	second, _ := agenttest.NewPhone(t, t.TempDir())
	d.do(second, core.Join{Link: d.invite().Link})
	agenttest.Sees(t, d.Hub, "both are connected", func(s *core.Snapshot) bool {
		return len(s.Devices) == 2 && s.Devices[0].State == core.LinkUp && len(s.Problems) == 0
	})
}

func TestTheDirectRouteIsTriedFirstAndACodeEndsWithItsRoute(t *testing.T) {
	d := newDesk(t)
	made := d.invite()
	near, _ := agenttest.NewPhone(t, t.TempDir())
	d.do(near, core.Join{Link: agenttest.Query(d.Core, core.Invite{Listen: "127.0.0.1:0"}).Link})
	comesBy := func(way core.RouteKind) {
		agenttest.Sees(t, d.Hub, "it comes by "+string(way), func(s *core.Snapshot) bool {
			return s.Devices[1].State == core.LinkUp && s.Devices[1].RouteKind == way
		})
	}
	place := d.Hub.Latest().Settings.DirectListen
	d.do(d.Hub, core.SetSetting{Key: "direct_listen"})
	comesBy(core.Relayed)
	d.do(d.Hub, core.SetSetting{Key: "direct_listen", Value: place})
	agenttest.Sees(t, d.Hub, "it listens", func(s *core.Snapshot) bool { return s.Routes[0].State == core.LinkUp })
	d.do(d.Hub, core.ChangeDevice{Device: "Phone 2"})
	comesBy(core.Direct)

	d.do(d.Hub, core.SetSetting{Key: "relay"})
	d.sees("the relay has lost it", func(s *core.Snapshot) bool {
		return s.Machines[0].Error != nil && s.Machines[0].Error.Is(link.Nobody.Message())
	})
	late, _ := agenttest.NewPhone(t, t.TempDir())
	d.refused(late, core.Join{Link: made.Link}, "No workstation at that address knows that code")
}

func TestAJoinedMachinesMessagesProblemsAndOldResults(t *testing.T) {
	d := newDesk(t)
	here := workstation(t, "laptop")
	d.Tell(claude, "old", "Stop", fields{"last_assistant_message": "Long ago."})
	d.Tell(claude, "api", "UserPromptSubmit", fields{"prompt": "Work"})
	d.do(here.Fleet, core.Join{Link: d.invite().Link})
	d.Write(".skerry/config.toml", "broken")
	s := agenttest.Sees(t, here.Fleet, "its problem", func(s *core.Snapshot) bool {
		return len(s.Problems) == 1 && s.Problems[0].Message.Values["Name"] == "desk"
	})
	if items := present.NewsSince(&core.Snapshot{}, &s); len(items) > 0 {
		t.Errorf("the news is %+v", items[0].Session)
	}
	item := core.NewID()
	d.do(here.Fleet, core.SendMessage{Session: d.Session("api").ID, ID: item, Text: "Hello"})
	d.do(here.Fleet, core.Withdraw{Item: item[:8]})

	d.tap.Meddle(dropToDevice)
	result := make(chan error)
	go func() {
		result <- core.Do(t.Context(), here.Fleet, core.SendMessage{Session: d.Session("api").ID, Text: "Lost"})
	}()
	agenttest.Eventually(t, "it is queued", func() bool { return len(agenttest.Query(d.Core, core.OutboxItems{})) == 1 })
	d.do(here.Fleet, core.Leave{Machine: "desk"})
	select {
	case err := <-result:
		if !errors.Is(err, core.NewMessage("fleet.unsure")) {
			t.Error(err)
		}
	case <-time.After(agenttest.Patience / 2):
		t.Error("the command outlasts its machine")
	}
}
