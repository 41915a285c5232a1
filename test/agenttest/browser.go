package agenttest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// A Browser is a page of headless Chromium with a phone's screen, driven through its DevTools protocol.
type Browser struct {
	box    *Box
	port   string
	conn   *websocket.Conn
	serial int
	// Events has the latest of each kind, and Problems each error that a page has not caught or a policy has stopped.
	Events   map[string]json.RawMessage
	Problems []string
}

// StartBrowser runs one on the box's home.
func (b *Box) StartBrowser() *Browser {
	b.T.Helper()
	debian, _ := exec.LookPath("chromium")
	fedora, _ := exec.LookPath("chromium-browser")
	args := strings.Fields(
		"--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --remote-debugging-port=0",
	)
	if os.Geteuid() == 0 { // it does not start otherwise
		args = append(args, "--no-sandbox")
	}
	command := b.Command(
		cmp.Or(debian, fedora, "chromium"),
		append(args, "--user-data-dir="+b.Path("browser"), "about:blank")...)
	command.Env = append(command.Env, "PATH=/usr/bin:/bin")
	b.Start(command)
	Eventually(b.T, "the browser listens", func() bool {
		return b.Has("browser/DevToolsActivePort") && strings.Contains(b.Read("browser/DevToolsActivePort"), "\n")
	})
	page := (&Browser{box: b, port: strings.Fields(b.Read("browser/DevToolsActivePort"))[0]}).Attach("page")
	page.Call(
		"Emulation.setDeviceMetricsOverride",
		Fields{"width": 390, "height": 844, "deviceScaleFactor": 2, "mobile": true},
	)
	page.Call("Emulation.setTouchEmulationEnabled", Fields{"enabled": true})
	for _, domain := range []string{"Runtime", "Page", "ServiceWorker"} {
		page.Call(domain+".enable", nil)
	}
	page.OnEachLoad(
		`addEventListener("securitypolicyviolation", (e) => { throw new Error(e.violatedDirective + " " + e.blockedURI) })`,
	)
	return page
}

// Attach drives the browser's first target of a kind, such as its service_worker.
func (p *Browser) Attach(kind string) *Browser {
	t, address := p.box.T, ""
	Eventually(t, "the browser has a "+kind, func() bool {
		var targets []struct{ Type, URL, WebSocketDebuggerURL string }
		if response, err := http.Get("http://127.0.0.1:" + p.port + "/json"); err == nil {
			defer response.Body.Close()
			_ = json.NewDecoder(response.Body).Decode(&targets)
		}
		for _, target := range targets {
			if target.Type == kind && !strings.HasPrefix(target.URL, "chrome") {
				address = target.WebSocketDebuggerURL
			}
		}
		return address != ""
	})
	conn, _, err := websocket.Dial(t.Context(), address, nil)
	Must(t, err)
	conn.SetReadLimit(-1)
	t.Cleanup(func() { _ = conn.CloseNow() })
	return &Browser{box: p.box, port: p.port, conn: conn, Events: map[string]json.RawMessage{}}
}

// Call gives the result of one of the protocol's methods.
func (p *Browser) Call(method string, params Fields) json.RawMessage {
	t := p.box.T
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	p.serial++
	Must(t, wsjson.Write(ctx, p.conn, Fields{"id": p.serial, "method": method, "params": params}))
	for {
		var message struct {
			ID                    int
			Method                string
			Params, Result, Error json.RawMessage
		}
		Must(t, wsjson.Read(ctx, p.conn, &message))
		p.Events[message.Method] = message.Params
		if message.Method == "Runtime.exceptionThrown" {
			p.Problems = append(p.Problems, string(message.Params))
		} else if message.ID == p.serial {
			return append(message.Result, message.Error...)
		}
	}
}

// OnEachLoad runs a script before any of the page's own.
func (p *Browser) OnEachLoad(script string) {
	p.Call("Page.addScriptToEvaluateOnNewDocument", Fields{"source": script})
}

// Open loads an address afresh.
func (p *Browser) Open(address string) {
	p.Call("Page.navigate", Fields{"url": "about:blank"})
	p.Call("Page.navigate", Fields{"url": address})
}

// Eval gives the value of a script, as JSON unless it is a string. One that fails gives "".
func (p *Browser) Eval(script string) string {
	var answer struct {
		Result struct{ Value json.RawMessage }
	}
	_ = json.Unmarshal(
		p.Call("Runtime.evaluate", Fields{"expression": script, "awaitPromise": true, "returnByValue": true}),
		&answer,
	)
	var text string
	if json.Unmarshal(answer.Result.Value, &text) != nil {
		return string(answer.Result.Value)
	}
	return text
}

func (p *Browser) until(what string, holds func() bool) {
	p.box.T.Helper()
	defer func() {
		if p.box.T.Failed() {
			p.box.T.Logf("the page shows:\n%s\n%s", p.Eval("document.body.innerText"), p.Problems)
		}
	}()
	Eventually(p.box.T, what, holds)
}

// Shows waits until the page has each of these texts.
func (p *Browser) Shows(texts ...string) {
	p.box.T.Helper()
	for _, text := range texts {
		p.until("the page shows "+text, func() bool { return strings.Contains(p.Eval("document.body.innerText"), text) })
	}
}

// Tap touches the first control that is named so, or else whose text has that, once a finger could. That has to be a large enough target.
func (p *Browser) Tap(name string) {
	p.box.T.Helper()
	var at struct{ X, Y, Width, Height float64 }
	p.until(fmt.Sprintf("%q can be tapped", name), func() bool {
		return json.Unmarshal([]byte(p.Eval(`{
			const name = `+asJSON(name)+`, all = [...(document.querySelector("dialog:last-of-type") ?? document).querySelectorAll("button, input, textarea, .screen")].filter((e) => e.checkVisibility());
			const found = all.find((e) => [e.ariaLabel, e.innerText, e.className].includes(name)) ?? all.find((e) => e.innerText.includes(name));
			found.scrollIntoView({block: "nearest"});
			const box = found.getBoundingClientRect(), [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
			if (!found.disabled && !found.ariaBusy && found.contains(document.elementFromPoint(x, y))) JSON.stringify({x, y, width: box.width, height: box.height});
		}`)), &at) == nil && at.Width > 0
	})
	if at.Height < 44 || at.Width < 44 {
		p.box.T.Errorf("%q is only %+v", name, at)
	}
	p.Call("Input.dispatchTouchEvent", Fields{"type": "touchStart", "touchPoints": []Fields{{"x": at.X, "y": at.Y}}})
	p.Call("Input.dispatchTouchEvent", Fields{"type": "touchEnd", "touchPoints": []Fields{}})
	time.Sleep(200 * time.Millisecond) // for the click that follows
}

// Type taps a field, and types there as a phone's keyboard does.
func (p *Browser) Type(field, text string) {
	p.box.T.Helper()
	p.Tap(field)
	p.Call("Input.insertText", Fields{"text": text})
}
