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

// StartBrowser runs Chromium in the box, with any further flags, and returns its page.
func (b *Box) StartBrowser(flags ...string) *Browser {
	b.T.Helper()
	browser := &Browser{box: b, port: b.startChromium(flags)}
	page := browser.Attach("page")
	page.SetScreen(390, 844)
	page.Call("Emulation.setTouchEmulationEnabled", Fields{"enabled": true})
	for _, domain := range []string{"Runtime", "Page", "DOM", "ServiceWorker"} {
		page.Call(domain+".enable", nil)
	}
	page.OnEachLoad(throwOnViolation)
	page.Call("Page.setInterceptFileChooserDialog", Fields{"enabled": true})
	return page
}

// startChromium starts the browser and returns the port on which it speaks the DevTools protocol.
func (b *Box) startChromium(flags []string) string {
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
	args = append(args, flags...)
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

// Reload loads the page again, and returns once the old one has gone.
func (p *Browser) Reload() {
	p.Eval("globalThis.isOld = true")
	p.Call("Page.reload", nil)
	p.Until("the page has been loaded again", "!globalThis.isOld")
}

// SetScreen gives the phone's screen a size, in CSS pixels.
func (p *Browser) SetScreen(width, height int) {
	p.Call(
		"Emulation.setDeviceMetricsOverride",
		Fields{"width": width, "height": height, "deviceScaleFactor": 2, "mobile": true},
	)
}

// SetInFront makes the page believe that it has gone to the background, or has come back.
func (p *Browser) SetInFront(inFront bool) {
	const script = `Object.defineProperty(document, "hidden", { value: %t, configurable: true });
		document.dispatchEvent(new Event("visibilitychange"))`
	p.Eval(fmt.Sprintf(script, !inFront))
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
			p.box.T.Logf("the page shows:\n%s\n%s", p.Text(), p.Problems)
		}
	}()
	Eventually(p.box.T, what, holds)
}

// Shows waits until the page has each of these texts.
func (p *Browser) Shows(texts ...string) {
	p.box.T.Helper()
	for _, text := range texts {
		p.until("the page shows "+text, func() bool { return strings.Contains(p.Text(), text) })
	}
}

// Until waits until a script is true.
func (p *Browser) Until(what, script string) {
	p.box.T.Helper()
	p.until(what, func() bool { return p.Eval("Boolean("+script+")") == "true" })
}

// Text returns what the page shows.
func (p *Browser) Text() string { return p.Eval("document.body.innerText") }

// Hides waits until the page no longer has a text.
func (p *Browser) Hides(text string) {
	p.box.T.Helper()
	p.until("the page no longer shows "+text, func() bool { return !strings.Contains(p.Text(), text) })
}
