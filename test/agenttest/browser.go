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

// A Browser is a page of headless Chromium with a phone's screen, driven through the DevTools protocol.
type Browser struct {
	box    *Box
	port   string
	conn   *websocket.Conn
	serial int // the id of the latest call
	// Events holds the parameters of the latest DevTools event of each kind.
	Events map[string]json.RawMessage
	// Problems lists the page's uncaught errors and its violations of the content security policy.
	Problems []string
}

// throwOnViolation is a script that turns each violation of the content security policy into an uncaught error.
const throwOnViolation = `addEventListener("securitypolicyviolation", (e) => {
	throw new Error(e.violatedDirective + " " + e.blockedURI)
})`

// StartBrowser runs Chromium in the box and returns its page.
func (b *Box) StartBrowser() *Browser {
	b.T.Helper()
	browser := &Browser{box: b, port: b.startChromium()}
	page := browser.Attach("page")
	phoneScreen := Fields{"width": 390, "height": 844, "deviceScaleFactor": 2, "mobile": true}
	page.Call("Emulation.setDeviceMetricsOverride", phoneScreen)
	page.Call("Emulation.setTouchEmulationEnabled", Fields{"enabled": true})
	for _, domain := range []string{"Runtime", "Page", "ServiceWorker"} {
		page.Call(domain+".enable", nil)
	}
	page.OnEachLoad(throwOnViolation)
	return page
}

// startChromium starts the browser and returns the port on which it speaks the DevTools protocol.
func (b *Box) startChromium() string {
	b.T.Helper()
	debian, _ := exec.LookPath("chromium")
	fedora, _ := exec.LookPath("chromium-browser")
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--remote-debugging-port=0",
	}
	if os.Geteuid() == 0 { // as root, Chromium does not start with its sandbox
		args = append(args, "--no-sandbox")
	}
	args = append(args, "--user-data-dir="+b.Path("browser"), "about:blank")
	command := b.Command(cmp.Or(debian, fedora, "chromium"), args...)
	command.Env = append(command.Env, "PATH=/usr/bin:/bin")
	b.Start(command)

	const portFile = "browser/DevToolsActivePort"
	Eventually(b.T, "the browser listens", func() bool {
		return b.Has(portFile) && strings.Contains(b.Read(portFile), "\n")
	})
	return strings.Fields(b.Read(portFile))[0]
}

// Attach returns a Browser that drives a DevTools target of this kind, such as "service_worker".
func (p *Browser) Attach(kind string) *Browser {
	t := p.box.T
	var address string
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

// Call calls a method of the DevTools protocol and returns its result or its error.
// It also records the events that arrive before the answer.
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

// OnEachLoad makes every page that is loaded run a script before its own scripts.
func (p *Browser) OnEachLoad(script string) {
	p.Call("Page.addScriptToEvaluateOnNewDocument", Fields{"source": script})
}

// Open loads an address from scratch, even if the page already shows it.
func (p *Browser) Open(address string) {
	p.Call("Page.navigate", Fields{"url": "about:blank"})
	p.Call("Page.navigate", Fields{"url": address})
}

// Eval runs a script and returns its value, as JSON unless the value is a string. It returns "" if the script fails.
func (p *Browser) Eval(script string) string {
	var answer struct {
		Result struct{ Value json.RawMessage }
	}
	params := Fields{"expression": script, "awaitPromise": true, "returnByValue": true}
	_ = json.Unmarshal(p.Call("Runtime.evaluate", params), &answer)
	var text string
	if json.Unmarshal(answer.Result.Value, &text) != nil {
		return string(answer.Result.Value)
	}
	return text
}

// until is [Eventually], but logs the page's text and problems if the test has failed.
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

// locateControl is a script that scrolls to the control that is named %s.
// Its value is the control's centre and size, but only if a finger could tap the control now.
const locateControl = `{
	const name = %s;
	const scope = document.querySelector("dialog:last-of-type") ?? document;
	const all = [...scope.querySelectorAll("button, input, textarea, .screen")].filter((e) => e.checkVisibility());
	const named = all.find((e) => [e.ariaLabel, e.innerText, e.className].includes(name));
	const found = named ?? all.find((e) => e.innerText.includes(name));
	found.scrollIntoView({block: "nearest"});
	const box = found.getBoundingClientRect();
	const x = box.x + box.width / 2;
	const y = box.y + box.height / 2;
	const onTop = found.contains(document.elementFromPoint(x, y));
	if (!found.disabled && !found.ariaBusy && onTop) JSON.stringify({x, y, width: box.width, height: box.height});
}`

// minTouchTarget is the least width and height of a control, in CSS pixels.
const minTouchTarget = 44

// Tap touches the first control with this name, or else the first whose text contains the name.
// It waits until the control can be tapped, and fails the test if the control is too small for a finger.
func (p *Browser) Tap(name string) {
	p.box.T.Helper()
	var at struct{ X, Y, Width, Height float64 }
	script := fmt.Sprintf(locateControl, asJSON(name))
	p.until(fmt.Sprintf("%q can be tapped", name), func() bool {
		err := json.Unmarshal([]byte(p.Eval(script)), &at)
		return err == nil && at.Width > 0
	})
	if at.Height < minTouchTarget || at.Width < minTouchTarget {
		p.box.T.Errorf("%q is only %+v", name, at)
	}
	p.Call("Input.dispatchTouchEvent", Fields{"type": "touchStart", "touchPoints": []Fields{{"x": at.X, "y": at.Y}}})
	p.Call("Input.dispatchTouchEvent", Fields{"type": "touchEnd", "touchPoints": []Fields{}})
	time.Sleep(200 * time.Millisecond) // the browser sends the click a moment after the touch
}

// Type taps a field, and types there as a phone's keyboard does.
func (p *Browser) Type(field, text string) {
	p.box.T.Helper()
	p.Tap(field)
	p.Call("Input.insertText", Fields{"text": text})
}
