package settingsfile

import (
	"slices"

	"github.com/tailscale/hujson"

	"skerry/core"
	"skerry/platform/shell"
)

// A Hook is Skerry's handler for one event, in the shape
// {"hooks": {EVENT: [{"hooks": [HANDLER]}]}}.
type Hook struct {
	Event         string `json:"-"`
	Matcher       string `json:"-"`
	Type          string `json:"type"`
	Name          string `json:"name,omitempty"`
	Command       string `json:"command"`
	Shell         string `json:"shell,omitempty"`
	Timeout       int    `json:"timeout"`
	StatusMessage string `json:"statusMessage,omitempty"`
	// Wakes marks an event's second handler, which waits in the background and can wake the agent.
	Wakes bool `json:"asyncRewake,omitempty"`
}

type group struct {
	Matcher string `json:"matcher,omitempty"`
	Hooks   []Hook `json:"hooks"`
}

// A Position says where a handler is in its event's list of groups.
type Position struct {
	Group, Handler int
	wakes          bool
}

// Install adds each hook after the user's own hooks. A hook that is already there is updated in place.
func (d *Document) Install(hooks []Hook) error {
	events, err := d.container(d.top(), "hooks", '{')
	if err != nil {
		return err
	}
	for _, hook := range hooks {
		groups, err := d.container(events, hook.Event, '[')
		if err != nil {
			return err
		}
		install(groups, hook)
	}
	return nil
}

func install(groups node, hook Hook) {
	if at, found := positionIn(groups, hook.Wakes); found {
		handlers, _ := handlersOf(groups.at(at.Group))
		handler := handlers.at(at.Handler)
		current := fieldsOf(handler.Value)
		upToDate := current.Text("command") == hook.Command &&
			current.Flag("asyncRewake") == hook.Wakes &&
			current.Int("timeout") == int64(hook.Timeout)
		if !upToDate {
			handler.set(hook)
		}
		return
	}
	for i := range groups.len() {
		if handlers, ok := handlersOf(groups.at(i)); ok && handlers.isEmpty() && groups.at(i).len() == 1 {
			handlers.add("", hook) // reuses an empty group that Uninstall has left
			return
		}
	}
	groups.add("", group{Matcher: hook.Matcher, Hooks: []Hook{hook}})
}

// container returns the named object or array, and adds it if it is missing.
func (d *Document) container(parent node, name string, kind hujson.Kind) (node, error) {
	var empty any = struct{}{}
	if kind == '[' {
		empty = []any{}
	}
	i := parent.find(name)
	if i < 0 {
		return parent.add(name, empty), nil
	}
	found := parent.at(i)
	if found.is('n') { // null
		found.set(empty)
	}
	if !found.is(kind) {
		return node{}, d.errorAt(d.lineOf(found.Value), core.NewMessage("file.wrongShape", "Name", name))
	}
	return found, nil
}

// Removal says whether Uninstall may move the user's own hooks.
type Removal bool

// The ways to remove hooks.
const (
	// CloseUp removes the groups that become empty, so that later groups move up.
	CloseUp Removal = false
	// KeepPositions is for agents that trust a hook by its position.
	KeepPositions Removal = true
)

// Uninstall removes Skerry's handlers, except those in keep, and every container that held nothing else.
func (d *Document) Uninstall(how Removal, keep []Hook) error {
	at := d.top().find("hooks")
	if at < 0 || !d.top().at(at).is('{') {
		return nil
	}
	events := d.top().at(at)
	removed := false
	for i := events.len() - 1; i >= 0; i-- {
		groups := events.at(i)
		event := events.name(i)
		found := slices.DeleteFunc(positionsIn(groups), func(position Position) bool {
			return hasHook(keep, event, position.wakes)
		})
		if len(found) == 0 {
			continue
		}
		for _, position := range slices.Backward(found) {
			if err := d.removeHandler(groups, position, how); err != nil {
				return err
			}
		}
		removed = true
		if groups.isEmpty() {
			events.remove(i)
		}
	}
	if removed && events.isEmpty() {
		d.top().remove(at)
	}
	return nil
}

func hasHook(hooks []Hook, event string, wakes bool) bool {
	return slices.ContainsFunc(hooks, func(hook Hook) bool { return hook.Event == event && hook.Wakes == wakes })
}

func (d *Document) removeHandler(groups node, at Position, how Removal) error {
	handlers, _ := handlersOf(groups.at(at.Group))
	if how == KeepPositions && at.Handler < handlers.len()-1 {
		return d.errorAt(d.lineOf(handlers.at(at.Handler+1).Value), core.NewMessage("file.sharedGroup"))
	}
	handlers.remove(at.Handler)
	if handlers.isEmpty() && (how == CloseUp || at.Group == groups.len()-1) {
		groups.remove(at.Group)
	}
	return nil
}

// Position finds Skerry's handler for an event: the background handler if wakes is set, or else the ordinary one.
func (d *Document) Position(event string, wakes bool) (Position, bool) {
	n := d.top()
	for _, name := range []string{"hooks", event} {
		i := n.find(name)
		if i < 0 {
			return Position{}, false
		}
		n = n.at(i)
	}
	return positionIn(n, wakes)
}

func positionIn(groups node, wakes bool) (Position, bool) {
	for _, position := range positionsIn(groups) {
		if position.wakes == wakes {
			return position, true
		}
	}
	return Position{}, false
}

// positionsIn finds all of Skerry's handlers in an event's list of groups.
func positionsIn(groups node) []Position {
	if !groups.is('[') {
		return nil
	}
	var found []Position
	for g := range groups.len() {
		handlers, ok := handlersOf(groups.at(g))
		if !ok {
			continue
		}
		for h := range handlers.len() {
			command := fieldsOf(handlers.at(h).Value).Text("command")
			if ours, wakes := shell.Recognise(command); ours {
				found = append(found, Position{Group: g, Handler: h, wakes: wakes})
			}
		}
	}
	return found
}

func handlersOf(group node) (node, bool) { return group.member("hooks", '[') }

// Edit parses settings, applies change, and returns the new content. If nothing changes, Edit returns settings as they
// were passed.
func Edit(path string, settings []byte, change func(*Document) error) ([]byte, error) {
	d, err := Parse(path, settings)
	if err != nil {
		return nil, err
	}
	before := d.Bytes()
	if err := change(d); err != nil {
		return nil, err
	}
	if after := d.Bytes(); !slices.Equal(before, after) {
		return after, nil
	}
	return settings, nil
}
