package fleet_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"skerry/agents"
	"skerry/core"
	"skerry/core/remote/fleet"
	"skerry/core/remote/link"
	"skerry/test/agenttest"
)

type fields = agenttest.Fields

const claude = "claude-code"

func TestMain(m *testing.M) { os.Exit(agenttest.MainWithCore(m)) }

// A desk is a workstation behind a tapped relay, with a phone.
type desk struct {
	*agenttest.Core
	tap   *agenttest.Tap
	phone *fleet.Fleet
}

func workstation(t *testing.T, name string) *agenttest.Core {
	box := agenttest.NewBox(t)
	box.Write(".skerry/config.toml", fmt.Sprintf("machine_name = %q\n", name))
	box.Env = append(box.Env, "SKERRY_RELAY_TOKEN="+agenttest.RelayToken)
	return box.StartCore(agents.All{})
}

func newDesk(t *testing.T) *desk {
	t.Parallel()
	d := &desk{Core: workstation(t, "desk"), tap: agenttest.StartTap(t, agenttest.StartRelay(t, 100))}
	d.phone, _ = agenttest.NewPhone(t, t.TempDir())
	d.do(d.phone, core.Join{Link: d.invite().Link})
	return d
}

func (d *desk) invite() core.Invitation {
	return agenttest.Query(d.Core, core.Invite{Relay: d.tap.URL})
}

func (d *desk) do(client core.Client, action core.Action) {
	d.T.Helper()
	agenttest.Must(d.T, core.Do(d.T.Context(), client, action))
}

func (d *desk) refused(client core.Client, action core.Action, cause string) {
	d.T.Helper()
	if err := core.Do(d.T.Context(), client, action); !strings.Contains(fmt.Sprint(err), cause) {
		d.T.Errorf("%+v gives %v, not %q", action, err, cause)
	}
}

func (d *desk) sees(what string, holds func(*core.Snapshot) bool) core.Snapshot {
	d.T.Helper()
	return agenttest.Sees(d.T, d.phone, what, holds)
}

func (d *desk) seesARequest() core.Snapshot {
	d.T.Helper()
	return d.sees("a request", func(s *core.Snapshot) bool {
		return len(s.Requests) == 1 && s.Machines[0].State == core.LinkUp
	})
}

// dropToDevice is a way of meddling that loses every frame on its way to a device.
func dropToDevice(toDevice bool, f link.Frame) []link.Frame {
	if toDevice {
		return nil
	}
	return []link.Frame{f}
}

func TestAPhoneAnswersAndTheRelayHearsNothingOfIt(t *testing.T) {
	d := newDesk(t)
	hook := d.Ask(claude, "planted-project", agenttest.Bash("make planted-target"))
	s := d.seesARequest()
	if s.Sessions[0].Machine != "desk" || s.Requests[0].Call.Command != "make planted-target" || s.Devices != nil {
		t.Errorf("it sees %+v", s)
	}
	d.do(d.phone, core.Deny{Request: hook.Request, Reason: "planted-reason"})
	if reason := hook.WasTold("deny"); !strings.Contains(reason, "planted-reason") {
		t.Errorf("the reason is %q", reason)
	}
	d.refused(d.phone, core.Allow{Request: hook.Request}, core.ErrSettled.Error())
	heard := d.tap.Heard()
	leaked := strings.Contains(heard, "planted") || strings.Contains(heard, "Phone") || strings.Contains(heard, "desk")
	if len(heard) < 2000 || leaked {
		t.Errorf("the relay has heard %q", heard)
	}
}

func TestEachWayToPairWorksOnceAndLastsPastARestart(t *testing.T) {
	d := newDesk(t)
	folder := t.TempDir()
	second, stop := agenttest.NewPhone(t, folder)
	made := d.invite()
	d.refused(second, core.Join{Link: made.Address + " " + strings.Repeat("7", 20)}, "typing errors")
	d.refused(d.Fleet, core.Join{Link: made.Link}, "this same Skerry")
	d.do(second, core.Join{Link: made.Address + " " + strings.ToLower(made.Code)})
	third, _ := agenttest.NewPhone(t, t.TempDir())
	d.refused(third, core.Join{Link: made.Link}, "has been used")
	d.do(third, core.Join{Link: agenttest.Query(d.Core, core.Invite{Listen: "127.0.0.1:0"}).Link, As: "Tablet"})
	_, err := core.Ask(t.Context(), d.Hub, core.Invite{Relay: d.tap.URL + "/other", Token: "wrong"})
	if err == nil || d.Hub.Latest().Settings.Relay != d.tap.URL {
		t.Errorf("a bad relay gives %v, and the setting is %s", err, d.Hub.Latest().Settings.Relay)
	}

	stop()
	d.Quit()
	d.Core = d.StartCore(agents.All{})
	agenttest.NewPhone(t, folder)
	agenttest.Sees(t, d.Hub, "all are back", func(s *core.Snapshot) bool {
		names := []string{"Phone", "Phone 2", "Tablet"}
		return slices.EqualFunc(s.Devices, names, func(device core.Device, name string) bool {
			return device.Name == name && device.State == core.LinkUp
		})
	})
}

func TestARevokedDeviceIsCutOffAtOnceAndTheLastOneClosesTheRoute(t *testing.T) {
	d := newDesk(t)
	folder := t.TempDir()
	away, stop := agenttest.NewPhone(t, folder)
	d.do(away, core.Join{Link: d.invite().Link, As: "Away"})
	stop()
	hook := d.Ask(claude, "api", agenttest.Bash("make"))
	d.seesARequest()
	d.do(d.Hub, core.Revoke{Device: "away"})
	away, _ = agenttest.NewPhone(t, folder)
	d.do(d.Hub, core.Revoke{Device: "phone"})
	for _, phone := range []core.Client{d.phone, away} {
		d.refused(phone, core.Allow{Request: hook.Request}, "revoked")
		agenttest.Sees(t, phone, "it is refused", func(s *core.Snapshot) bool {
			return s.Machines[0].State == core.LinkRefused && len(s.Sessions) == 0
		})
	}
	d.Quit()
	if routes := d.StartCore(agents.All{}).Hub.Latest().Routes; len(routes) != 1 || routes[0].State != core.LinkUnused {
		t.Errorf("the routes are %+v", routes)
	}
}

func TestACommandWhoseReplyIsLostRunsOnce(t *testing.T) {
	d := newDesk(t)
	d.Tell(claude, "api", "UserPromptSubmit", fields{"prompt": "Work"})
	hook := d.Ask(claude, "api", agenttest.Bash("make"))
	session := d.seesARequest().Sessions[0].ID
	queued := func() bool { return len(agenttest.Query(d.Core, core.OutboxItems{})) > 0 }
	for action, done := range map[core.Action]func() bool{
		core.SendMessage{Session: session, Text: "Only once"}: queued,
		core.Allow{Request: hook.Request}:                     hook.Ended,
	} {
		d.tap.Meddle(dropToDevice)
		result := make(chan error)
		go func() { result <- core.Do(t.Context(), d.phone, action) }()
		agenttest.Eventually(t, "it is carried out", done)
		d.tap.Shut(false)
		d.tap.Meddle(nil)
		agenttest.Must(t, <-result)
	}
	hook.WasTold("allow")
	if len(agenttest.Query(d.Core, core.OutboxItems{})) != 1 {
		t.Errorf("the outbox holds %+v", agenttest.Query(d.Core, core.OutboxItems{}))
	}
}

func TestACommandIsNotSentAgainToASkerryThatHasForgottenIt(t *testing.T) {
	d := newDesk(t)
	d.Tell(claude, "api", "UserPromptSubmit", fields{"prompt": "Work"})
	session := d.sees("the session", func(s *core.Snapshot) bool { return len(s.Sessions) == 1 }).Sessions[0].ID
	d.tap.Meddle(dropToDevice)
	result := make(chan error)
	go func() { result <- core.Do(t.Context(), d.phone, core.SendMessage{Session: session, Text: "Once"}) }()
	agenttest.Eventually(t, "it is queued", func() bool { return len(agenttest.Query(d.Core, core.OutboxItems{})) > 0 })
	d.Quit()
	d.tap.Meddle(nil)
	d.Core = d.StartCore(agents.All{})
	err := <-result
	// A slow relay may still have had the first answer when the meddling ended. That answer is true.
	answered := err == nil && os.Getenv(agenttest.RelayVariable) != ""
	unsure := errors.Is(err, core.NewMessage("fleet.unsure"))
	items := agenttest.Query(d.Core, core.OutboxItems{})
	if !answered && !unsure || len(items) != 1 {
		t.Errorf("it gives %v, and the outbox holds %+v", err, items)
	}
}

func TestMeddlingIsRefusedWithItsReasonAndTheLinkComesBack(t *testing.T) {
	d := newDesk(t)
	for why, meddle := range map[link.Reason]func(link.Frame) []link.Frame{
		link.Altered:  func(f link.Frame) []link.Frame { f.Data[0] ^= 1; return []link.Frame{f} },
		link.Replayed: func(f link.Frame) []link.Frame { return []link.Frame{f, f} },
		link.Missing:  func(f link.Frame) []link.Frame { f.Number += 1000; return []link.Frame{f} },
	} {
		for _, direction := range []bool{false, true} {
			hook := d.Ask(claude, "api", agenttest.Bash("make"))
			d.seesARequest()
			var done atomic.Bool
			d.tap.Meddle(func(toDevice bool, f link.Frame) []link.Frame {
				if toDevice == direction && !done.Swap(true) {
					return meddle(f)
				}
				return []link.Frame{f}
			})
			d.do(d.phone, core.Allow{Request: hook.Request})
			hook.WasTold("allow")
			d.sees("it knows "+string(why), func(s *core.Snapshot) bool {
				return s.Machines[0].Error != nil && s.Machines[0].Error.Is(why.Message()) && len(s.Requests) == 0
			})
			agenttest.Sees(t, d.Hub, "the workstation knows "+string(why), func(s *core.Snapshot) bool {
				return s.Devices[0].Error != nil && s.Devices[0].Error.Is(why.Message())
			})
		}
	}
}

func TestAMachineThatDropsOffShowsAsOfflineAndCatchesUp(t *testing.T) {
	d := newDesk(t)
	_, err := d.phone.Watch(t.Context(), core.Person)
	agenttest.Must(t, err)
	d.Tell(claude, "web", "UserPromptSubmit", fields{"prompt": "Work"})
	d.sees("the session", func(s *core.Snapshot) bool { return len(s.Sessions) == 1 })
	hook := d.Ask("codex", "api", agenttest.Bash("make")) // this agent's request waits only while someone is watching
	d.seesARequest()
	d.tap.Shut(true)
	s := d.sees("it is offline", func(s *core.Snapshot) bool { return s.Machines[0].State == core.LinkDown })
	if len(s.Requests) > 0 || s.Sessions[0].Busy() || s.Sessions[0].Offline.IsZero() {
		t.Errorf("it sees %+v", s)
	}
	d.refused(d.phone, core.Allow{Request: hook.Request}, "desk is offline")
	d.Tell(claude, "web", "Stop", fields{"last_assistant_message": "Meanwhile."})
	d.tap.Shut(false)
	if s := d.seesARequest(); s.Sessions[0].Result != "Meanwhile." || !s.Sessions[0].Offline.IsZero() {
		t.Errorf("it sees %+v", s)
	}
	d.do(d.phone, core.Allow{Request: hook.Request})
	hook.WasTold("allow")
}

func TestTheTerminalIsARightAndOutlastsAReconnection(t *testing.T) {
	d := newDesk(t)
	d.Script("claude", `while read line; do echo "got $line"; done`)
	d.WritePicture("shot.png")
	images := []string{d.Path("shot.png")}
	d.do(d.phone, core.Launch{Ticket: "a-long-ticket", Agent: claude, Folder: "~", Task: "Look", Images: images})
	session, err := core.Ask(t.Context(), d.phone, core.Launched{Ticket: "a-long-ticket"})
	agenttest.Must(t, err)
	open := func(client core.Client) (core.Stream, error) {
		return client.Open(t.Context(), session.ID, core.Size{Columns: 60, Rows: 20})
	}
	_, viaRecording := core.Ask(t.Context(), d.phone, core.Recordings{Session: session.ID})
	if _, err := open(d.phone); !errors.Is(err, core.NewMessage("link.noTerminal")) || !errors.Is(viaRecording, err) {
		t.Fatalf("over a relay it gives %v and %v", err, viaRecording)
	}
	near, _ := agenttest.NewPhone(t, t.TempDir())
	d.do(near, core.Join{Link: agenttest.Query(d.Core, core.Invite{Listen: "127.0.0.1:0"}).Link})
	direct, err := open(near)
	agenttest.Must(t, errors.Join(err, direct.Close()))

	d.do(d.Hub, core.ChangeDevice{Device: "Phone", Terminal: core.TerminalOn})
	stream, err := open(d.phone)
	agenttest.Must(t, err)
	defer stream.Close()
	var shown atomic.Value
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		screen := bufio.NewReader(stream)
		all := ""
		for {
			b, err := screen.ReadByte()
			if err != nil {
				return
			}
			all += string(rune(b))
			shown.Store(all)
		}
	}()
	for _, word := range []string{"planted-one", "planted-two"} {
		agenttest.Eventually(t, word+" is echoed", func() bool {
			_, _ = io.WriteString(stream, word+"\r")
			return strings.Contains(fmt.Sprint(shown.Load()), "got "+word)
		})
		d.tap.Shut(false)
	}
	d.do(d.Hub, core.ChangeDevice{Device: "Phone", Terminal: core.TerminalOff})
	<-ended
	if strings.Contains(d.tap.Heard(), "planted") {
		t.Error("the relay has heard the terminal")
	}
}

func TestADesktopShowsSeveralMachinesAndEachCallGoesToItsOwn(t *testing.T) {
	d := newDesk(t)
	here := workstation(t, "laptop")
	other := workstation(t, "desk")
	d.do(here.Fleet, core.Join{Link: d.invite().Link})
	d.do(here.Fleet, core.Join{Link: agenttest.Query(other, core.Invite{Listen: "127.0.0.1:0"}).Link})
	d.do(d.Fleet, core.Join{Link: agenttest.Query(here, core.Invite{Listen: "127.0.0.1:0"}).Link}) // and back
	client := here.Dial()
	cores := map[string]*agenttest.Core{"": here, "desk": d.Core, "desk 2": other}
	here.Write("big.bin", strings.Repeat("0123456789", 70_000))
	for name, c := range cores {
		c.Commit("api")
		actor := c.Actor(claude, "same-id", "api")
		actor.Prompt("Find the needle")
		actor.Write("a.txt", "on "+name+"\n")
		actor.Finish("Done.")
	}
	s := agenttest.Sees(t, client, "three sessions", func(s *core.Snapshot) bool {
		return len(s.Sessions) == 3 &&
			!slices.ContainsFunc(s.Sessions, func(s core.Session) bool { return s.State != core.Done })
	})
	for _, session := range s.Sessions {
		c := cores[session.Machine]
		scope := core.Scope{Session: session.ID[:10]}
		changed, err := core.Ask(t.Context(), client, core.ChangedFiles{Scope: scope})
		agenttest.Must(t, err)
		diff, err := core.Ask(t.Context(), client, core.FileDiff{Scope: scope, File: changed.Files[0].ID})
		if !strings.Contains(diff.Diff, "+on "+session.Machine+"\n") {
			t.Errorf("%q has the diff %q: %v", session.Machine, diff.Diff, err)
		}
		d.do(client, core.SendFiles{Session: session.ID, Paths: []string{here.Path("big.bin")}})
		items := agenttest.Query(c, core.OutboxItems{})
		if len(items) != 1 || c.Read(strings.TrimPrefix(items[0].Path, c.Home)) != here.Read("big.bin") {
			t.Errorf("%q has %+v", session.Machine, items)
		}
		if session.Machine != "" {
			d.refused(client, core.SendFiles{Session: session.ID, Paths: []string{here.Home}}, "cannot go to another machine")
		}
		c.Actor(claude, "same-id", "api").Send("SessionEnd")
	}
	agenttest.Eventually(t, "History and the search have all three", func() bool {
		past, _ := core.Ask(t.Context(), client, core.History{Limit: 9})
		hits, _ := core.Ask(t.Context(), client, core.Search{Text: "needle", Limit: 9})
		return len(past) == 3 && len(hits) == 3
	})
	if s, _ := core.Ask(t.Context(), d.phone, core.CurrentSnapshot{}); len(s.Sessions) > 1 {
		t.Errorf("the desk's phone sees the machines that the desk has joined: %+v", s.Sessions)
	}
	ofAgent := core.WithCaller(context.Background(), core.Caller{Unidentified: true})
	hook := d.Ask(claude, "api", agenttest.Bash("make"))
	agenttest.Sees(t, client, "the request", func(s *core.Snapshot) bool { return len(s.Requests) == 1 })
	_, inviting := core.Ask(ofAgent, here.Fleet, core.Invite{})
	allowing := core.Do(ofAgent, here.Fleet, core.Allow{Request: hook.Request})
	leaving := core.Do(ofAgent, here.Fleet, core.Leave{Machine: "desk"})
	for _, err := range []error{inviting, allowing, leaving} {
		if !errors.Is(err, core.ErrFromAgent) {
			t.Errorf("an agent gets %v", err)
		}
	}
	d.do(client, core.Leave{Machine: "desk"})
	agenttest.Sees(t, client, "it has left", func(s *core.Snapshot) bool {
		return len(s.Requests) == 0 && len(s.Machines) == 1
	})
}
