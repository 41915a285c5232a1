//go:build linux

package bench_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"skerry/core"
	"skerry/test/agenttest"
)

// timeScrolling is a script that scrolls for ten seconds at a speed in pixels a second. It gives the length of each
// frame, and of 40 looks at the middle of the screen, the number that found no row and the number that found another.
const timeScrolling = `(speed) => new Promise((resolve) => {
	const middle = () => document.elementFromPoint(180, 400);
	const list = middle().closest(".virtual") ?? document.scrollingElement;
	const seen = { Lengths: [], Blank: 0, Moves: 0 };
	let [looks, last, rowBefore] = [0];
	const scroll = (now) => {
		if (last) {
			seen.Lengths.push(now - last);
			list.scrollBy(0, (speed * (now - last)) / 1000);
		}
		last = now;
		if (looks < 40) requestAnimationFrame(scroll);
	};
	requestAnimationFrame(scroll);
	const looking = setInterval(() => {
		const row = middle().closest("[data-index]");
		if (!row) seen.Blank++;
		if (row !== rowBefore) seen.Moves++;
		rowBefore = row;
		if (++looks < 40) return;
		clearInterval(looking);
		resolve(seen);
	}, 250);
})`

// plainRows is a script that fills an empty page with rows of text that no script draws.
const plainRows = `document.head.append(Object.assign(document.createElement("meta"), {
	name: "viewport", content: "width=device-width",
}));
for (let n = 0; n < 2000; n++) {
	const row = Object.assign(document.createElement("div"), { textContent: "value := compute(text, 1) // " + n });
	row.dataset.index = n;
	document.body.append(row);
}`

// makeLongTimeline starts a session whose 10,000 steps each have a row of their own.
func makeLongTimeline(box *agenttest.Box, native string) {
	send := func(event string, fields ...agenttest.Fields) {
		_, err := box.CallDirectly("claude-code", agenttest.Event(native, event, fields...))
		agenttest.Must(box.T, err)
	}
	for n := range 2500 {
		send("UserPromptSubmit", agenttest.Fields{"prompt": fmt.Sprint("Go on with part ", n)})
		for _, outcome := range []string{"PostToolUseFailure", "PostToolUse"} {
			call := agenttest.Bash(fmt.Sprint("make part", n))
			call["tool_use_id"] = core.NewID()
			send("PreToolUse", call)
			send(outcome, call, agenttest.Fields{"error": "Exit code 1\nNo rule to make the target."})
		}
		const reply = "Part %d is **built**, with `make`.\n\n- The first try failed.\n- The second passed."
		send("Stop", agenttest.Fields{"last_assistant_message": fmt.Sprintf(reply, n)})
	}
}

// reportScrolling scrolls by two screens a second, on a CPU that is four times slower. A direction of 1 is down.
func reportScrolling(b *testing.B, page *agenttest.Browser, direction int) {
	time.Sleep(time.Second)
	page.Call("Emulation.setCPUThrottlingRate", agenttest.Fields{"rate": 4})
	answer := page.Eval(fmt.Sprintf("(%s)(%d)", timeScrolling, direction*1500))
	page.Call("Emulation.setCPUThrottlingRate", agenttest.Fields{"rate": 1})
	var frames struct {
		Lengths      []float64
		Blank, Moves float64
	}
	agenttest.Must(b, json.Unmarshal([]byte(answer), &frames))
	if frames.Moves < 35 {
		b.Errorf("the page has moved at only %v of 40 looks", frames.Moves)
	}
	var total float64
	for _, length := range frames.Lengths {
		total += length
	}
	slices.Sort(frames.Lengths)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1000*float64(len(frames.Lengths))/total, "frames/s")
	b.ReportMetric(frames.Lengths[len(frames.Lengths)*95/100], "ms-p95")
	b.ReportMetric(slices.Max(frames.Lengths), "ms-slowest")
	b.ReportMetric(frames.Blank, "blank-of-40")
}

func BenchmarkWebScrolling(b *testing.B) {
	box := agenttest.NewBox(b)
	box.StartSkerry("serve")
	makeBigDiff(box, "big")
	makeLongTimeline(box, "long")
	app := openWebApp(b, box)
	app.Tap("Pair", "Sessions")
	app.network.Slow(mobileDelay, 0)
	b.Run("timeline", func(b *testing.B) {
		app.Tap("Go on with part")
		app.Shows("The second passed")
		reportScrolling(b, app.Browser, -1)
	})
	b.Run("diff", func(b *testing.B) {
		app.Open(app.network.URL + "/#sessions")
		app.Tap("Work", "Changes")
		app.Until("the diff has colours", `document.querySelector(".diff .literal")`)
		reportScrolling(b, app.Browser, 1)
	})
	b.Run("plain page", func(b *testing.B) {
		app.Open("about:blank")
		app.Eval(plainRows)
		reportScrolling(b, app.Browser, 1)
	})
}
