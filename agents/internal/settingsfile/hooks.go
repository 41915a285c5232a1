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
	// Wakes marks a second handler, which waits in the background.
	Wakes bool `json:"asyncRewake,omitempty"`
}

type group struct {
	Matcher string `json:"matcher,omitempty"`
	Hooks   []Hook `json:"hooks"`
}

// A Position is where a handler stands in its event's list.
type Position struct {
	Group, Handler int
	wakes          bool
}

// Install adds each hook after the user's own, or brings it up to date where it stands.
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
		if f := fieldsOf(
			handler.Value,
		); f.Text("command") != hook.Command || f.Flag("asyncRewake") != hook.Wakes ||
			f.Int("timeout") != int64(hook.Timeout) {
			handler.set(hook)
		}
		return
	}
	for i := range groups.len() {
		if handlers, ok := handlersOf(groups.at(i)); ok && handlers.isEmpty() && groups.at(i).len() == 1 {
			handlers.add("", hook) // a place that Uninstall kept
			return
		}
	}
	groups.add("", group{Matcher: hook.Matcher, Hooks: []Hook{hook}})
}

// container gives the named object or array, and adds it if it is missing.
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
	if found.is('n') {
		found.set(empty)
	}
	if !found.is(kind) {
		return node{}, d.errorAt(d.lineOf(found.Value), core.NewMessage("file.wrongShape", "Name", name))
	}
	return found, nil
}

// Removal says how much Uninstall may disturb.
type Removal bool

// The ways to remove hooks.
const (
	CloseUp Removal = false
	// KeepPositions is for agents that trust a hook by its position.
	KeepPositions Removal = true
)

// Uninstall removes Skerry's handlers, other than those to keep, and whatever held only them.
func (d *Document) Uninstall(how Removal, keep []Hook) error {
	at := d.top().find("hooks")
	if at < 0 || !d.top().at(at).is('{') {
		return nil
	}
	events := d.top().at(at)
	removed := false
	for i := events.len() - 1; i >= 0; i-- {
		groups := events.at(i)
		found := slices.DeleteFunc(positionsIn(groups), func(at Position) bool {
			return slices.ContainsFunc(
				keep,
				func(hook Hook) bool { return hook.Event == events.name(i) && hook.Wakes == at.wakes },
			)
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

// Position says where Skerry's handler for an event stands.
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

func positionsIn(groups node) []Position {
	var found []Position
	for g := 0; groups.is('[') && g < groups.len(); g++ {
		handlers, ok := handlersOf(groups.at(g))
		for h := 0; ok && h < handlers.len(); h++ {
			command := fieldsOf(handlers.at(h).Value).Text("command")
			if ours, wakes := shell.Recognise(command); ours {
				found = append(found, Position{Group: g, Handler: h, wakes: wakes})
			}
		}
	}
	return found
}

func handlersOf(group node) (node, bool) { return group.member("hooks", '[') }

// Edit parses settings, applies change, and gives the new content. If nothing changed, that is settings itself.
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
