//go:build agents

package web_test

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"math/big"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"skerry/core"
	"skerry/test/agenttest"
)

var base64URL = base64.RawURLEncoding

// A pushService plays a browser vendor's push service. It also decrypts each push as the browser would.
// It follows RFC 8291 and RFC 8292.
type pushService struct {
	*httptest.Server
	t      *testing.T
	key    *ecdh.PrivateKey
	auth   []byte
	pushes chan push
	gone   atomic.Bool // if true, the service says that the subscription no longer exists
}

type push struct {
	core.Alert
	text   string // the decrypted body
	sender string // the public key that signed the push
}

func startPushService(t *testing.T) *pushService {
	s := &pushService{t: t, auth: []byte("sixteen bytes!!!"), pushes: make(chan push, 16)}
	s.key, _ = ecdh.P256().GenerateKey(rand.Reader)
	s.Server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.gone.Load() {
			w.WriteHeader(http.StatusGone)
			return
		}
		body, _ := io.ReadAll(r.Body)
		p := push{text: s.decrypt(body), sender: s.verify(r.Header.Get("Authorization"))}
		err := json.Unmarshal([]byte(p.text), &p.Alert)
		readableByService := strings.Contains(fmt.Sprint(r.Header, string(body)), "planted")
		if err != nil || len(body) > 3000 || readableByService {
			t.Errorf("the service got %v %q", r.Header, p.text)
		}
		s.pushes <- p
		w.WriteHeader(http.StatusCreated)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *pushService) decrypt(body []byte) string {
	salt := body[:16]
	sender := body[21:86]
	sealed := body[86:]
	theirs, _ := ecdh.P256().NewPublicKey(sender)
	shared, _ := s.key.ECDH(theirs)
	info := "WebPush: info\x00" + string(s.key.PublicKey().Bytes()) + string(sender)
	secret, _ := hkdf.Key(sha256.New, shared, s.auth, info, 32)
	key, _ := hkdf.Key(sha256.New, secret, salt, "Content-Encoding: aes128gcm\x00", 16)
	nonce, _ := hkdf.Key(sha256.New, secret, salt, "Content-Encoding: nonce\x00", 12)
	block, _ := aes.NewCipher(key)
	gcm, _ := cipher.NewGCM(block)
	plain, _ := gcm.Open(nil, nonce, sealed, nil)
	return strings.TrimSuffix(strings.TrimRight(string(plain), "\x00"), "\x02")
}

// verify returns the key that has signed a request's Authorization header, or "" if the signature is wrong.
func (s *pushService) verify(header string) string {
	token, key, _ := strings.Cut(strings.TrimPrefix(header, "vapid t="), ", k=")
	point, _ := base64URL.DecodeString(key)
	public, err := ecdsa.ParseUncompressedPublicKey(elliptic.P256(), point)
	signed := token[:max(strings.LastIndex(token, "."), 0)]
	signature, _ := base64URL.DecodeString(strings.TrimPrefix(token, signed+"."))
	if err != nil || len(signature) != 64 {
		return ""
	}
	sum := sha256.Sum256([]byte(signed))
	firstHalf := new(big.Int).SetBytes(signature[:32])
	secondHalf := new(big.Int).SetBytes(signature[32:])
	if !ecdsa.Verify(public, sum[:], firstHalf, secondHalf) {
		return ""
	}
	return key
}

func (s *pushService) trustedBy(box *agenttest.Box) {
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})
	box.Write("push.pem", string(certificate))
	box.Env = append(box.Env, "SSL_CERT_FILE="+box.Path("push.pem"))
}

// serves makes a page subscribe to this service. It replaces the one call that would go to the browser's vendor.
func (s *pushService) serves(page *agenttest.Browser) {
	page.OnEachLoad(fmt.Sprintf(`if (globalThis.PushManager) PushManager.prototype.subscribe = async (options) => {
		localStorage.boundTo = options.applicationServerKey;
		return { toJSON: () => ({ endpoint: localStorage.endpoint ?? %q, keys: { p256dh: %q, auth: %q } }) };
	}`, s.URL+"/mine", base64URL.EncodeToString(s.key.PublicKey().Bytes()), base64URL.EncodeToString(s.auth)))
}

func (s *pushService) next() push {
	s.t.Helper()
	select {
	case p := <-s.pushes:
		return p
	case <-time.After(agenttest.Patience):
		s.t.Fatal("no push has come")
		return push{}
	}
}

// turnAlertsOn first fails to turn alerts on in two ways, then succeeds and has a test alert sent.
func turnAlertsOn(t *testing.T, page *agenttest.Browser, origin string, service *pushService) {
	t.Helper()
	page.Tap("Settings")
	for _, try := range []struct{ permission, script, refusal string }{
		{"denied", "", "not allowed"},
		{"granted", "localStorage.endpoint = 'http://127.0.0.1/x'", "has to start with https://"},
	} {
		permission := fields{"origin": origin, "permission": fields{"name": "notifications"}, "setting": try.permission}
		page.Call("Browser.setPermission", permission)
		page.Eval(try.script)
		page.Tap("Turn alerts on")
		page.Shows(try.refusal)
		page.Tap("Close")
	}
	page.Eval("delete localStorage.endpoint")
	page.Tap("Turn alerts on")
	page.Shows("one · Alerts are on")
	page.Tap("Send a test")
	if p := service.next(); p.Body != "Alerts reach this device." {
		t.Errorf("the test alert is %+v", p)
	}
}

// listNotifications is a script that gives the texts of the notifications on show, sorted and in brackets.
const listNotifications = `navigator.serviceWorker.ready
	.then((r) => r.getNotifications())
	.then((all) => "[" + all.map((n) => n.body || n.title).sort() + "]")`

// clickNotification is a script for the service worker, which clicks the notification with the tag %q.
const clickNotification = `registration.getNotifications({ tag: %q })
	.then(([notification]) => dispatchEvent(new NotificationEvent("notificationclick", { notification })))`

func TestTwoWorkstationsPushToOneBrowserWhoseWorkerShowsOpensAndWithdraws(t *testing.T) {
	t.Parallel()
	service := startPushService(t)
	phone := agenttest.NewBox(t)
	_, address := phone.RunRelay("127.0.0.1:0")
	origin := "http://" + address
	page := phone.StartBrowser()
	service.serves(page)
	var desks []*agenttest.Box
	for _, name := range []string{"one", "two"} {
		desk := agenttest.NewBox(t)
		service.trustedBy(desk)
		desk.Succeed("skerry", "config", "set", "machine_name", name)
		desk.StartSkerry("serve")
		page.Open(desk.Pair("--relay", origin).Link)
		page.Tap("Pair")
		page.Shows(name + " · Connected")
		desks = append(desks, desk)
		if name == "one" {
			turnAlertsOn(t, page, origin, service)
		}
		agenttest.Sees(t, desk.Dial(), "it has subscribed", func(s *core.Snapshot) bool { return s.Devices[0].Alerts })
	}
	boundTo := page.Eval("localStorage.boundTo")
	if strings.Contains(desks[0].Read(".skerry/devices.json"), "mine") {
		t.Error("the subscription is stored in the clear")
	}
	inHand := desks[0].Hook("claude-code", agenttest.Event("api", "PermissionRequest", agenttest.Bash("in hand")))
	page.Shows("in hand")
	time.Sleep(4 * time.Second) // no push may come during this time, because the app is open
	page.Tap("Deny")
	inHand.WasTold("deny")

	page.Open(origin + "/healthz") // the app is closed
	var registrations struct {
		Registrations []struct{ RegistrationID string }
	}
	agenttest.Must(t, json.Unmarshal(page.Events["ServiceWorker.workerRegistrationUpdated"], &registrations))
	deliver := func(p push, shown string) {
		t.Helper()
		registration := registrations.Registrations[0].RegistrationID
		message := fields{"origin": origin, "registrationId": registration, "data": p.text}
		// Chromium can drop a notification that is listed while it is being shown. The tag makes a repeat harmless.
		agenttest.Eventually(t, "the notifications are "+shown, func() bool {
			page.Call("ServiceWorker.deliverPushMessage", message)
			time.Sleep(300 * time.Millisecond)
			return page.Eval(listNotifications) == shown
		})
	}
	var hooks []*agenttest.Process
	var last push
	for i, want := range []struct{ title, shown string }{
		{"one:api", "[make planted0]"},
		{"two:api", "[make planted0,make planted1]"},
	} {
		event := agenttest.Event("api", "PermissionRequest", agenttest.Bash(fmt.Sprint("make planted", i)))
		hooks = append(hooks, desks[i].Hook("codex", event))
		last = service.next()
		if last.sender != boundTo || !strings.Contains(last.Title, want.title) {
			t.Errorf("the push is %+v, and the subscription is bound to %s", last, boundTo)
		}
		deliver(last, want.shown)
	}
	worker := page.Attach("service_worker")
	if loud := worker.Eval(`registration.getNotifications().then((all) => all.every((n) => n.renotify))`); loud != "true" {
		t.Error("an alert that replaces another would make no sound")
	}
	agenttest.Eventually(
		t,
		"the badge counts both",
		func() bool { return worker.Eval(readWaiting) == `{"one":1,"two":1}` },
	)

	// iOS starts the closed app without the address that the worker gives.
	worker.Eval(`clients.matchAll = async () => []; clients.openWindow = async () => (globalThis.opened = true)`)
	worker.Eval(fmt.Sprintf(clickNotification, last.Item))
	worker.Until("the tap has been taken", "globalThis.opened")
	page.Open(origin)
	page.Shows("2 of 2", "To the terminal in")
	page.Check("a countdown")
	page.Tap("Allow")
	hooks[1].WasTold("allow")
	service.next()
	page.Eval(`location.hash = "inbox=gone"`)
	page.Shows("no longer waiting")
	page.Hides("Allow")

	page.Open(origin + "/healthz")
	desks[0].Succeed("skerry", "deny", desks[0].UntilRequests(1)[0].ID)
	deliver(service.next(), "[Answered]")
	page.Open(origin)
	agenttest.Eventually(t, "the start has cleared it", func() bool { return page.Eval(listNotifications) == "[]" })

	service.gone.Store(true)
	page.Tap("Settings", "Send a test")
	page.Shows("one · It sends no alerts to this phone.", "Turn alerts on")
	page.Hides("Alerts are on")
}

// readWaiting is a script that gives how many things wait on each workstation, as the app's badge counts them.
const readWaiting = `new Promise((resolve) => {
	indexedDB.open("keyval-store").onsuccess = ({ target }) => {
		target.result.transaction("keyval").objectStore("keyval").get("waiting").onsuccess = (e) => resolve(e.target.result);
	};
})`
