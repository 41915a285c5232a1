//go:build linux

package bench_test

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"skerry/test/agenttest"
)

// noteInbox is a script that notes when the page first shows the request, and when it first has a card to answer it on.
const noteInbox = `new MutationObserver(() => {
	if (document.body?.textContent.includes("make all")) globalThis.shownAt ??= performance.now();
	if (document.querySelector(".card")) globalThis.liveAt ??= performance.now();
}).observe(document, { childList: true, subtree: true })`

// timeReturn is a script that brings the page to the front, and gives the milliseconds until it shows the text %q.
const timeReturn = `new Promise((resolve) => {
	const start = performance.now();
	Object.defineProperty(document, "hidden", { value: false, configurable: true });
	document.dispatchEvent(new Event("visibilitychange"));
	const look = () => {
		if (document.body.textContent.includes(%q)) resolve(performance.now() - start);
		else requestAnimationFrame(look);
	};
	look();
})`

// mobileDelay is the time that a packet takes each way on a usual mobile network.
const mobileDelay = 30 * time.Millisecond

// A webApp is a browser that has been offered a pairing, on a network of its own.
type webApp struct {
	*agenttest.Browser
	b       *testing.B
	network *agenttest.Network
}

func openWebApp(b *testing.B, box *agenttest.Box) webApp {
	_, relayAddress := box.RunRelay("127.0.0.1:0")
	app := webApp{Browser: box.StartBrowser(), b: b, network: agenttest.StartNetwork(b, relayAddress)}
	app.Open(app.network.URL + "/#pair=" + box.Pair("--relay", "http://"+relayAddress).Code)
	app.Shows("Pair with")
	app.Eval("navigator.serviceWorker.ready.then(() => {})")
	return app
}

// timeOf runs a script whose value is in milliseconds.
func (app webApp) timeOf(script string) time.Duration {
	ms, err := strconv.ParseFloat(app.Eval(script), 64)
	agenttest.Must(app.b, err)
	return time.Duration(ms * float64(time.Millisecond))
}

func BenchmarkWebApp(b *testing.B) {
	const rounds = 9
	box := agenttest.NewBox(b)
	box.StartSkerry("serve")
	app := openWebApp(b, box)
	firstLoad := app.network.Bytes.Load()
	app.Tap("Pair")
	app.network.Slow(mobileDelay, 0)

	var returns []time.Duration
	for round := range rounds {
		app.Shows("Connected")
		app.SetInFront(false)
		app.network.Forget()
		command := fmt.Sprint("make part", round)
		hook := box.Hook("claude-code", agenttest.Event("api", "PermissionRequest", agenttest.Bash(command)))
		box.UntilRequests(1)
		returns = append(returns, app.timeOf(fmt.Sprintf(timeReturn, command)))
		app.Tap("Allow")
		hook.WasTold("allow")
	}

	box.Hook("claude-code", agenttest.Event("api", "PermissionRequest", agenttest.Bash("make all")))
	app.Shows("make all")
	app.OnEachLoad(noteInbox)
	var shown, live []time.Duration
	for range rounds {
		app.Open(app.network.URL)
		app.Shows("make all", "Connected")
		shown = append(shown, app.timeOf("shownAt"))
		live = append(live, app.timeOf("liveAt"))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(firstLoad)/1e6, "MB-first-load")
	b.ReportMetric(medianMicros(shown)/1000, "ms-to-inbox")
	b.ReportMetric(medianMicros(live)/1000, "ms-to-card")
	b.ReportMetric(medianMicros(returns)/1000, "ms-from-dead-link")
}
