//go:build linux

package bench_test

import (
	"strconv"
	"testing"
	"time"

	"skerry/test/agenttest"
)

// noteFirstCard is a script that sets usableAt to the time at which the page first shows a card.
const noteFirstCard = `new MutationObserver(() => {
	if (document.querySelector(".card .lines")) globalThis.usableAt ??= performance.now();
}).observe(document, { childList: true, subtree: true })`

func BenchmarkWebApp(b *testing.B) {
	box := agenttest.NewBox(b)
	box.StartSkerry("serve")
	_, relayAddress := box.RunRelay("127.0.0.1:0")
	address, passed := countBytes(b, relayAddress)
	page := box.StartBrowser()
	page.Open(address + "/#pair=" + box.Pair("--relay", "http://"+relayAddress).Code)
	page.Shows("Pair with")
	page.Eval("navigator.serviceWorker.ready.then(() => {})")
	firstLoad := passed.Load()
	page.Tap("Pair")
	box.Hook("claude-code", agenttest.Event("api", "PermissionRequest", agenttest.Bash("make all")))
	page.OnEachLoad(noteFirstCard)
	var times []time.Duration
	for range 9 {
		page.Open(address)
		page.Shows("make all")
		ms, _ := strconv.ParseFloat(page.Eval("usableAt"), 64)
		times = append(times, time.Duration(ms*float64(time.Millisecond)))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(firstLoad)/1e6, "MB-first-load")
	b.ReportMetric(medianMicros(times)/1000, "ms-to-inbox")
}
