//go:build linux

package bench_test

import (
	"io"
	"net"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/remote/link"
	"skerry/test/agenttest"
)

type counter struct{ atomic.Int64 }

func (c *counter) Write(data []byte) (int, error) {
	c.Add(int64(len(data)))
	return len(data), nil
}

// countBytes stands in front of a place, and counts what passes it both ways.
func countBytes(b *testing.B, relayAddress string) (address string, passed *counter) {
	port, err := net.Listen("tcp", "127.0.0.1:0")
	agenttest.Must(b, err)
	b.Cleanup(func() { _ = port.Close() })
	passed = &counter{}
	go func() {
		for near, err := port.Accept(); err == nil; near, err = port.Accept() {
			if far, err := net.Dial("tcp", relayAddress); err == nil {
				go func() { _, _ = io.Copy(io.MultiWriter(far, passed), near); _ = far.Close() }()
				go func() { _, _ = io.Copy(io.MultiWriter(near, passed), far); _ = near.Close() }()
			}
		}
	}()
	return "http://" + port.Addr().String(), passed
}

func pairedPhone(b *testing.B, box *agenttest.Box, relay, phonesWay string) <-chan core.Snapshot {
	box.StartSkerry("serve")
	phone, _ := agenttest.NewPhone(b, b.TempDir())
	agenttest.Must(b, core.Do(b.Context(), phone, core.Join{Link: phonesWay + " " + box.Pair("--relay", relay).Code}))
	snapshots, err := phone.Watch(b.Context(), core.Person)
	agenttest.Must(b, err)
	return snapshots
}

func BenchmarkRequestToPhone(b *testing.B) {
	box := agenttest.NewBox(b)
	_, relayAddress := box.RunRelay("127.0.0.1:0")
	snapshots, desk := pairedPhone(b, box, "http://"+relayAddress, "http://"+relayAddress), box.Dial()
	until := func(requests int) (s core.Snapshot) {
		for s = <-snapshots; len(s.Requests) != requests; {
			s = <-snapshots
		}
		return s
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
	b.ReportMetric(float64(slices.Max(times).Microseconds())/1000, "ms-slowest")
}

func BenchmarkIdleLink(b *testing.B) {
	const minutes = 3
	box := agenttest.NewBox(b)
	_, relayAddress := box.RunRelay("127.0.0.1:0")
	toPhone, phones := countBytes(b, relayAddress)
	toDesk, desks := countBytes(b, relayAddress)
	pairedPhone(b, box, toDesk, toPhone)
	time.Sleep(settleTime)
	phones.Store(0)
	desks.Store(0)
	time.Sleep(minutes * time.Minute)
	agenttest.Sees(
		b,
		box.Dial(),
		"the link stands",
		func(s *core.Snapshot) bool { return s.Devices[0].State == core.LinkUp },
	)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(phones.Load())/minutes, "B/min-phone")
	b.ReportMetric(float64(desks.Load())/minutes, "B/min-workstation")
}

func BenchmarkRelayWithFiveThousandLinks(b *testing.B) {
	const links = 5000
	relay, relayAddress := agenttest.NewBox(b).RunRelay("127.0.0.1:0")
	key, _ := link.KeyOf(make([]byte, 32))
	var standing atomic.Int64
	for range links {
		owning := core.NewID()
		ready := make(chan struct{})
		go func() {
			_ = link.Listener{
				Address: "http://" + relayAddress,
				Token:   agenttest.RelayToken,
				Owning:  owning,
			}.Listen(
				b.Context(),
				func() { close(ready) },
				func(pipe *link.Pipe) {
					if channel, _, _, err := link.Accept(pipe, key, ""); err == nil && channel.Welcome(link.Welcome{}) == nil {
						standing.Add(1)
						defer standing.Add(-1)
						link.ServeStreams(channel, func() {}, nil)
					}
				},
			)
		}()
		<-ready
		channel, _, _, err := link.Caller{
			Key:  key,
			Host: key.Public,
		}.Dial(
			b.Context(),
			link.Route{Address: "http://" + relayAddress, Channel: link.ChannelOf(owning)},
		)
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
