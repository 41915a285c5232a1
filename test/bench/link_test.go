//go:build linux

package bench_test

import (
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/remote/link"
	"skerry/test/agenttest"
)

// pairedPhone starts Skerry, pairs a phone with it, and returns the phone's snapshots.
// The workstation and the phone each reach the relay at their own URL.
func pairedPhone(b *testing.B, box *agenttest.Box, deskURL, phoneURL string) <-chan core.Snapshot {
	box.StartSkerry("serve")
	phone, _ := agenttest.NewPhone(b, b.TempDir())
	code := box.Pair("--relay", deskURL).Code
	agenttest.Must(b, core.Do(b.Context(), phone, core.Join{Link: phoneURL + " " + code}))
	snapshots, err := phone.Watch(b.Context(), core.Person)
	agenttest.Must(b, err)
	return snapshots
}

func BenchmarkRequestToPhone(b *testing.B) {
	box := agenttest.NewBox(b)
	_, relayAddress := box.RunRelay("127.0.0.1:0")
	relayURL := "http://" + relayAddress
	snapshots := pairedPhone(b, box, relayURL, relayURL)
	desk := box.Dial()
	until := func(requests int) core.Snapshot {
		for {
			if snapshot := <-snapshots; len(snapshot.Requests) == requests {
				return snapshot
			}
		}
	}
	var times []time.Duration
	for range 200 {
		start := time.Now()
		hook := box.Hook("claude-code", agenttest.Event("api", "PermissionRequest", agenttest.Bash("make")))
		request := until(1).Requests[0]
		times = append(times, time.Since(start))
		agenttest.Must(b, core.Do(b.Context(), desk, core.Deny{Request: request.ID}))
		hook.WasTold("deny")
		until(0)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medianMicros(times)/1000, "ms")
	b.ReportMetric(millis(slices.Max(times)), "ms-slowest")
}

func BenchmarkIdleLink(b *testing.B) {
	const minutes = 3
	box := agenttest.NewBox(b)
	_, relayAddress := box.RunRelay("127.0.0.1:0")
	phones := agenttest.StartNetwork(b, relayAddress)
	desks := agenttest.StartNetwork(b, relayAddress)
	pairedPhone(b, box, desks.URL, phones.URL)
	time.Sleep(settleTime)
	phones.Bytes.Store(0)
	desks.Bytes.Store(0)
	time.Sleep(minutes * time.Minute)
	agenttest.Sees(b, box.Dial(), "the link is up", func(s *core.Snapshot) bool {
		return s.Devices[0].State == core.LinkUp
	})
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(phones.Bytes.Load())/minutes, "B/min-phone")
	b.ReportMetric(float64(desks.Bytes.Load())/minutes, "B/min-workstation")
}

func BenchmarkRelayWithFiveThousandLinks(b *testing.B) {
	const links = 5000
	relay, relayAddress := agenttest.NewBox(b).RunRelay("127.0.0.1:0")
	key, _ := link.KeyOf(make([]byte, 32))
	var standing atomic.Int64
	serve := func(pipe *link.Pipe) {
		channel, _, _, err := link.Accept(pipe, key, "")
		if err != nil {
			return
		}
		if err := channel.Welcome(link.Welcome{}); err != nil {
			return
		}
		standing.Add(1)
		defer standing.Add(-1)
		link.ServeStreams(channel, func() {}, nil)
	}
	relayURL := "http://" + relayAddress
	for range links {
		owning := core.NewID()
		ready := make(chan struct{})
		listener := link.Listener{Address: relayURL, Token: agenttest.RelayToken, ChannelSecret: owning}
		go func() { _ = listener.Listen(b.Context(), func() { close(ready) }, serve) }()
		<-ready
		caller := link.Caller{Key: key, Host: key.Public}
		channel, _, _, err := caller.Dial(b.Context(), link.Route{Address: relayURL, Channel: link.ChannelOf(owning)})
		agenttest.Must(b, err)
		link.Streams(channel)
	}
	before := cpuTime(b, relay)
	time.Sleep(2 * time.Minute)
	if standing.Load() != links {
		b.Fatalf("%d links stand", standing.Load())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(memoryMB(b, relay, "VmHWM"), "MB-peak")
	b.ReportMetric(100*float64(cpuTime(b, relay)-before)/float64(2*time.Minute), "%-CPU")
}
