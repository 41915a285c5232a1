package agents_test

import (
	"maps"
	"strings"
	"testing"

	"skerry/test/agenttest"
)

func TestSettingsThatAreSyncedToAnotherHomeWorkThereAndAreSilentWithoutSkerry(t *testing.T) {
	forEach(t, func(t *testing.T, u user) {
		u.connect()
		synced := u.files()
		delete(synced, ".claude.json") // this file belongs to one machine, and is not synced
		other := userOf(t, u.name)
		for name, content := range synced {
			if strings.Contains(content, u.Home) {
				t.Errorf("%s names this machine's home", name)
			}
			other.Write(name, content)
		}
		for event, command := range other.commands() {
			if strings.HasPrefix(command, `"$HOME/`) {
				continue // a script, which the copy has not made executable
			}
			result := other.start(command, fields{"session_id": "s", "hook_event_name": event}).Wait()
			if result != (agenttest.Result{}) {
				t.Errorf("without Skerry, %s gives %+v", event, result)
			}
		}

		other.connect()
		now := other.files()
		delete(now, ".claude.json")
		if !maps.Equal(now, synced) {
			t.Errorf("connecting there rewrites the settings as %q", now)
		}
	})
}

func TestASyncedHookReachesTheSkerryOfItsNewHome(t *testing.T) {
	first := userOf(t, "claude-code")
	first.connect()
	other := userOf(t, "claude-code")
	other.Write(".claude/settings.json", first.Read(".claude/settings.json"))
	other.StartSkerry("serve")
	event := fields{"session_id": "s", "hook_event_name": "SessionStart"}
	other.start(other.commands()["SessionStart"], event).WasNeutral()
	other.UntilStates("idle")
}

func TestHooksThatNameTheWholePathStillCountAsConnected(t *testing.T) {
	u := userOf(t, "claude-code")
	u.connect()
	wanted := u.Health(u.name)
	whole := strings.ReplaceAll(u.Read(".claude/settings.json"), "~/'.skerry", "'"+u.Path(".skerry"))
	if whole == u.Read(".claude/settings.json") {
		t.Fatal("the settings have no path from the home")
	}
	u.Write(".claude/settings.json", whole)
	if health := u.Health(u.name); health != wanted {
		t.Errorf("doctor says %s, not %s", health, wanted)
	}
	u.Succeed("skerry", "disconnect", u.name)
	if u.Has(".claude/settings.json") && strings.Contains(u.Read(".claude/settings.json"), "skerry") {
		t.Errorf("disconnecting leaves %s", u.Read(".claude/settings.json"))
	}
}
