//go:build agents

package web_test

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"golang.org/x/image/draw"

	"skerry/test/agenttest"
	"skerry/ui/present/qr"
)

// photoOf gives a JPEG of a link's QR code.
func photoOf(t *testing.T, link string) string {
	code := qr.Image(link)
	photo := image.NewRGBA(image.Rect(0, 0, 640, 480))
	draw.Draw(photo, photo.Rect, image.White, image.Point{}, draw.Src)
	draw.NearestNeighbor.Scale(photo, image.Rect(120, 40, 520, 440), code, code.Rect, draw.Src, nil)
	var encoded bytes.Buffer
	agenttest.Must(t, jpeg.Encode(&encoded, photo, nil))
	return encoded.String()
}

func TestTheInstalledAppPairsByScanningAndAsksToKeepItsStorage(t *testing.T) {
	desk := newDesk(t)
	// The browser's camera shows this file, which it reads when the camera is turned on.
	p := unpairedPhone(t, desk, "--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream",
		"--use-file-for-fake-video-capture="+desk.Path("camera.mjpeg"))
	link := p.invitation()
	desk.Write("camera.mjpeg", photoOf(t, link))
	p.OnEachLoad(`if (navigator.storage) navigator.storage.persist = async () => (globalThis.persisted = true)`)
	p.Open(p.network.URL)
	p.Tap("Scan the code")
	p.Shows("This device will see")
	if problems := p.Call("Page.getInstallabilityErrors", nil); string(problems) != `{"installabilityErrors":[]}` {
		t.Errorf("it cannot be installed: %s", problems)
	}
	p.Tap("Pair")
	p.Shows("studio · Connected")
	p.Until("the storage is to be kept", "globalThis.persisted")

	// The second workstation is at an address of its own, and the third is added from a photo.
	for _, name := range []string{"laptop", "server"} {
		other := agenttest.NewBox(t)
		other.Succeed("skerry", "config", "set", "machine_name", name)
		other.StartSkerry("serve")
		made := other.Pair("--listen", "127.0.0.1:0")
		p.Tap("Settings", "Pair another")
		if name == "laptop" {
			p.Type("Code or link", made.Address+" "+strings.ToLower(made.Code))
		} else {
			other.Write("code.jpg", photoOf(t, made.Link))
			p.PickFiles("Photo of the code", other.Path("code.jpg"))
			p.Shows(made.Address)
		}
		p.Tap("Pair")
		p.Shows(name + " · Connected")
		hook := other.Hook(claude, agenttest.Event("api", "PermissionRequest", agenttest.Bash("make")))
		p.Tap("Allow")
		hook.WasTold("allow")
	}
	p.Check("three workstations")
}

func TestALinksSecretLeavesTheAddressAndACodeAloneIsEnough(t *testing.T) {
	desk := newDesk(t)
	desk.StartSkerry("serve")
	made := desk.Pair("--listen", "127.0.0.1:0")
	page := desk.StartBrowser()
	page.Open(made.Link)
	page.Shows("This device will see")
	visited := page.Eval("location.href + JSON.stringify(navigation.entries().map((e) => e.url))")
	if strings.Contains(visited, made.Code) {
		t.Error("the secret is still in the address")
	}
	page.Open(made.Address)
	page.Type("Code or link", strings.ToLower(made.Code))
	page.Tap("Pair")
	page.Shows("Connected")
}

// firstWorker does what the service worker of 0.1.0 did: it answers every start of the app from its own cache.
const firstWorker = `const keep = (cache) => cache.add("index.html");
addEventListener("install", (e) => e.waitUntil(caches.open("first").then(keep)));
addEventListener("activate", (e) => e.waitUntil(clients.claim()));
addEventListener("fetch", (e) => e.respondWith(caches.match("index.html", { cacheName: "first" })));`

func TestAPhoneFromTheFirstReleaseUpdatesItselfAndStaysPaired(t *testing.T) {
	desk := newDesk(t)
	stored, err := os.ReadFile("testdata/first-release/storage.json")
	agenttest.Must(t, err)
	for _, name := range []string{"devices.json", "device.key"} {
		content, err := os.ReadFile("testdata/first-release/" + name)
		agenttest.Must(t, err)
		desk.Write(".skerry/"+name, string(content))
	}
	// The pairing names this address. The tests have a network of their own, so the port is free.
	const listen = "127.0.0.1:7717"
	first := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/worker.js" {
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprint(w, firstWorker)
			return
		}
		fmt.Fprint(w, `<!doctype html>The first release<script>navigator.serviceWorker.register("worker.js")</script>`)
	}))
	first.Listener, err = net.Listen("tcp", listen)
	agenttest.Must(t, err)
	first.Start()
	page := desk.StartBrowser()
	page.Open(first.URL)
	page.Until("the first worker serves the page", "navigator.serviceWorker.controller")
	page.Eval("Object.assign(localStorage, " + string(stored) + ")")
	first.Close()

	desk.Succeed("skerry", "config", "set", "direct_listen", listen)
	desk.StartSkerry("serve")
	agenttest.Eventually(t, "a start of the app has brought the new one", func() bool {
		page.Open(first.URL)
		page.Until("it has loaded", `location.protocol === "http:" && document.readyState === "complete"`)
		// A browser looks for a new worker by itself, but only some time after a start.
		page.Eval("navigator.serviceWorker.ready.then((worker) => worker.update())")
		return !strings.Contains(page.Text(), "The first release")
	})
	hook := desk.Hook(claude, agenttest.Event("api", "PermissionRequest", agenttest.Bash("make")))
	page.Tap("Allow")
	hook.WasTold("allow")
	if page.Eval(`caches.has("first")`) != "false" {
		t.Error("the old files are still there")
	}
}
