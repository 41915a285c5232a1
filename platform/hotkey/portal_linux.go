package hotkey

import (
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/godbus/dbus/v5"
)

const (
	portalName = "org.freedesktop.portal.Desktop"
	portalPath = "/org/freedesktop/portal/desktop"
	shortcuts  = "org.freedesktop.portal.GlobalShortcuts"
	request    = "org.freedesktop.portal.Request"
)

// ErrDeclined means that the desktop, or the user, did not grant the shortcuts.
var ErrDeclined = errors.New("the desktop did not grant them")

type options = map[string]dbus.Variant

type portalShortcut struct {
	Name    string
	Options options
}

type portalListener struct {
	bus       *dbus.Conn
	responses chan *dbus.Signal
	mu        sync.Mutex
	session   dbus.ObjectPath
}

// onPortal listens through the desktop portal, which is the only way under Wayland.
func onPortal(bus *dbus.Conn, pressed func(name string)) (Listener, error) {
	l := &portalListener{bus: bus, responses: make(chan *dbus.Signal, 8)}
	for _, name := range []string{shortcuts, request} {
		if err := bus.AddMatchSignal(dbus.WithMatchSender(portalName), dbus.WithMatchInterface(name)); err != nil {
			return nil, err
		}
	}
	signals := make(chan *dbus.Signal, 32)
	bus.Signal(signals)
	go l.listen(signals, pressed)
	return l, nil
}

func (l *portalListener) listen(signals <-chan *dbus.Signal, pressed func(string)) {
	defer close(l.responses)
	held := map[string]bool{} // some desktops repeat Activated while a key is down
	for signal := range signals {
		if signal.Name == request+".Response" && len(l.responses) < cap(l.responses) {
			l.responses <- signal
		}
		l.mu.Lock()
		ours := len(signal.Body) >= 2 && signal.Body[0] == l.session
		l.mu.Unlock()
		if !ours {
			continue
		}
		name, _ := signal.Body[1].(string)
		down := signal.Name == shortcuts+".Activated"
		if down && !held[name] {
			pressed(name)
		}
		held[name] = down
	}
}

// call makes a request of the portal, whose result comes later as a signal.
func (l *portalListener) call(method string, extra options, args ...any) (results options, err error) {
	extra["handle_token"] = dbus.MakeVariant("skerry" + rand.Text())
	var handle dbus.ObjectPath
	portal := l.bus.Object(portalName, portalPath)
	if err := portal.Call(shortcuts+"."+method, 0, append(args, extra)...).Store(&handle); err != nil {
		return nil, err
	}
	for response := range l.responses {
		if response.Path != handle {
			continue
		}
		var code uint32
		if dbus.Store(response.Body, &code, &results) != nil || code != 0 {
			return nil, ErrDeclined
		}
		return results, nil
	}
	return nil, ErrDeclined
}

// Bind starts a new session with the portal, because a session can be bound only once.
func (l *portalListener) Bind(bindings []Binding) ([]Conflict, error) {
	if l.session != "" {
		l.bus.Object(portalName, l.session).Call("org.freedesktop.portal.Session.Close", 0)
	}
	bindings, conflicts := distinct(bindings)
	if len(bindings) == 0 {
		return conflicts, nil
	}
	created, err := l.call("CreateSession", options{"session_handle_token": dbus.MakeVariant("skerry" + rand.Text())})
	if err != nil {
		return nil, err
	}
	session, _ := created["session_handle"].Value().(string)
	l.mu.Lock()
	l.session = dbus.ObjectPath(session)
	l.mu.Unlock()

	wanted := make([]portalShortcut, len(bindings))
	for i, b := range bindings {
		wanted[i] = portalShortcut{Name: b.Name, Options: options{
			"description":       dbus.MakeVariant(b.Description),
			"preferred_trigger": dbus.MakeVariant(trigger(b.Shortcut)),
		}}
	}
	bound, err := l.call("BindShortcuts", options{}, dbus.ObjectPath(session), wanted, "")
	if err != nil {
		return nil, err
	}
	var granted []portalShortcut
	if list, ok := bound["shortcuts"]; ok {
		_ = list.Store(&granted) // if the list cannot be read, no shortcut counts as granted
	}
	for _, b := range bindings {
		if !slices.ContainsFunc(granted, func(s portalShortcut) bool { return s.Name == b.Name }) {
			conflicts = append(conflicts, Conflict{Name: b.Name, Taken: true})
		}
	}
	return conflicts, nil
}

// trigger writes a shortcut as the XDG shortcuts specification does, with the key by its xkb name.
func trigger(s Shortcut) string {
	key := s.Key
	if key == "ENTER" {
		key = "Return"
	} else if len(key) == 1 || key == "SPACE" {
		key = strings.ToLower(key)
	}
	return strings.Join(append(modifiers(s, "CTRL", "ALT", "SHIFT", "LOGO"), key), "+")
}
