package agenttest

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

// A WebKit is a window of WebKitGTK, which has Safari's engine, driven through WebDriver.
type WebKit struct {
	box     *Box
	session string // the address of the WebDriver session
}

// StartWebKit runs WebKit on a screen of its own.
func (b *Box) StartWebKit() *WebKit {
	b.T.Helper()
	b.StartScreen(1280, 1000)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	Must(b.T, err)
	address := free.Addr().(*net.TCPAddr)
	Must(b.T, free.Close())
	b.Start(b.Command("WebKitWebDriver", fmt.Sprint("--port=", address.Port)))
	Eventually(b.T, "WebKit's driver listens", func() bool {
		conn, err := net.Dial("tcp", address.String())
		return err == nil && conn.Close() == nil
	})
	w := &WebKit{box: b, session: "http://" + address.String() + "/session"}
	var started struct{ SessionID, Message string }
	Must(b.T, json.Unmarshal(w.call(http.MethodPost, "", Fields{"capabilities": Fields{}}), &started))
	if started.SessionID == "" {
		b.T.Fatal("WebKit has not started: ", started.Message)
	}
	w.session += "/" + started.SessionID
	b.T.Cleanup(func() { w.call(http.MethodDelete, "", nil) })
	w.call(http.MethodPost, "/window/rect", Fields{"width": 390, "height": 844})
	return w
}

// call gives the value of a WebDriver command, or its error.
func (w *WebKit) call(method, path string, params Fields) json.RawMessage {
	w.box.T.Helper()
	var body bytes.Buffer
	if params != nil {
		body.WriteString(asJSON(params))
	}
	request, err := http.NewRequest(method, w.session+path, &body)
	Must(w.box.T, err)
	response, err := (&http.Client{Timeout: Patience}).Do(request)
	Must(w.box.T, err)
	defer response.Body.Close()
	var answer struct{ Value json.RawMessage }
	Must(w.box.T, json.NewDecoder(response.Body).Decode(&answer))
	return answer.Value
}

// Open loads an address.
func (w *WebKit) Open(address string) { w.call(http.MethodPost, "/url", Fields{"url": address}) }

// Reload loads the page again.
func (w *WebKit) Reload() { w.call(http.MethodPost, "/refresh", Fields{}) }

// Eval runs a script and returns its value as text, or "" if it fails.
func (w *WebKit) Eval(script string) (text string) {
	params := Fields{"script": "return Promise.resolve(" + script + ").then(String)", "args": []any{}}
	_ = json.Unmarshal(w.call(http.MethodPost, "/execute/sync", params), &text)
	return text
}

// Until waits until a script is true.
func (w *WebKit) Until(what, script string) {
	w.box.T.Helper()
	defer func() {
		if w.box.T.Failed() {
			w.box.T.Logf("the page shows:\n%s", w.Eval("document.body.innerText"))
		}
	}()
	Eventually(w.box.T, what, func() bool { return w.Eval("Boolean("+script+")") == "true" })
}

// Shows waits until the page has a text.
func (w *WebKit) Shows(text string) {
	w.box.T.Helper()
	w.Until("the page shows "+text, "document.body.innerText.includes("+asJSON(text)+")")
}

func (w *WebKit) perform(kind string, actions ...Fields) {
	w.call(http.MethodPost, "/actions", Fields{"actions": []Fields{{"id": kind, "type": kind, "actions": actions}}})
}

// Click clicks the controls with these names, one after the other, each once it takes clicks.
func (w *WebKit) Click(names ...string) {
	w.box.T.Helper()
	for _, name := range names {
		var at Spot
		Eventually(w.box.T, name+" can be clicked", func() bool {
			found := w.Eval(fmt.Sprintf(locateControl, Control(name)))
			return strings.HasPrefix(found, "{") && json.Unmarshal([]byte(found), &at) == nil
		})
		w.perform("pointer",
			Fields{"type": "pointerMove", "x": int(at.X), "y": int(at.Y)},
			Fields{"type": "pointerDown", "button": 0},
			Fields{"type": "pointerUp", "button": 0},
		)
	}
}

// Type clicks a field, and types there.
func (w *WebKit) Type(field, text string) {
	w.box.T.Helper()
	w.Click(field)
	for _, letter := range strings.Split(text, "") {
		w.perform("key", Fields{"type": "keyDown", "value": letter}, Fields{"type": "keyUp", "value": letter})
	}
}

// Look fails the test if the page does not fit the window. It saves a screenshot, if screenshots are wanted.
func (w *WebKit) Look(name string) {
	w.box.T.Helper()
	if wide := w.Eval(findTooWide); wide != "" {
		w.box.T.Errorf("%s has %q past its edge", name, wide)
	}
	if ShotsFolder() == "" {
		return
	}
	var encoded string
	Must(w.box.T, json.Unmarshal(w.call(http.MethodGet, "/screenshot", nil), &encoded))
	picture, _ := base64.StdEncoding.DecodeString(encoded)
	Must(w.box.T, os.WriteFile(filepath.Join(ShotsFolder(), "webkit-"+name+".png"), picture, 0o600))
}
