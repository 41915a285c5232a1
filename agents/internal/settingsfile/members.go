package settingsfile

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/tailscale/hujson"

	"skerry/agents/internal/payload"
	"skerry/core/adapter"
)

// Patch makes a change to a JSON file, and the way back, from two edits.
func Patch(path string, apply, revert func(*Document) error) adapter.Patch {
	return adapter.Patch{
		File:   path,
		Apply:  func(data []byte) ([]byte, error) { return Edit(path, data, apply) },
		Revert: func(data []byte) ([]byte, error) { return Edit(path, data, revert) },
	}
}

// member gives the named value if it is there and of this kind.
func (n node) member(name string, kind hujson.Kind) (node, bool) {
	if i := n.find(name); i >= 0 && n.at(i).is(kind) {
		return n.at(i), true
	}
	return node{}, false
}

// removeIfEmpty removes the named container if nothing is left in it.
func (n node) removeIfEmpty(name string) {
	if i := n.find(name); n.at(i).isEmpty() {
		n.remove(i)
	}
}

// SetMember puts a server into a top-level object, or brings its command up to date.
func (d *Document) SetMember(parent, name string, value any) error {
	members, err := d.container(d.top(), parent, '{')
	if err != nil {
		return err
	}
	data, _ := json.Marshal(value)
	wanted, _ := payload.Parse(data)
	i := members.find(name)
	if i < 0 {
		members.add(name, value)
		return nil
	}
	if !members.at(i).is('{') {
		members.at(i).set(value)
	}
	// The rest is the user's to change, and the agent's to add to.
	for _, field := range []string{"command", "args"} {
		if entry, at := members.at(
			i,
		), members.at(i).
			find(field); wanted[field] == nil ||
			reflect.DeepEqual(fieldsOf(entry.Value)[field], wanted[field]) {
			continue
		} else if at < 0 {
			entry.add(field, wanted[field])
		} else {
			entry.at(at).set(wanted[field])
		}
	}
	return nil
}

// RemoveMember undoes [Document.SetMember].
func (d *Document) RemoveMember(parent, name string) error {
	if members, ok := d.top().member(parent, '{'); ok && members.find(name) >= 0 {
		members.remove(members.find(name))
		d.top().removeIfEmpty(parent)
	}
	return nil
}

func (n node) indexOf(text string) int {
	return slices.IndexFunc(n.items(), func(it item) bool {
		literal, ok := it.last.Value.(hujson.Literal)
		return ok && literal.String() == text
	})
}

// AddTexts appends the strings that an array inside a top-level object lacks.
func (d *Document) AddTexts(parent, name string, texts []string) error {
	list, err := d.container(d.top(), parent, '{')
	if err == nil {
		list, err = d.container(list, name, '[')
	}
	for _, text := range texts {
		if err == nil && list.indexOf(text) < 0 {
			list.add("", text)
		}
	}
	return err
}

// RemoveTexts undoes [Document.AddTexts].
func (d *Document) RemoveTexts(parent, name string, texts []string) error {
	outer, ok := d.top().member(parent, '{')
	if !ok {
		return nil
	}
	list, ok := outer.member(name, '[')
	removed := false
	for _, text := range texts {
		if ok && list.indexOf(text) >= 0 {
			list.remove(list.indexOf(text))
			removed = true
		}
	}
	if removed {
		outer.removeIfEmpty(name)
		d.top().removeIfEmpty(parent)
	}
	return nil
}

// SetText puts a string into a top-level object, unless it is there already.
func (d *Document) SetText(parent, name, text string) error {
	members, err := d.container(d.top(), parent, '{')
	switch {
	case err != nil:
		return err
	case members.find(name) < 0:
		members.add(name, text)
	case fieldsOf(members.Value).Text(name) != text:
		members.at(members.find(name)).set(text)
	}
	return nil
}

// Remove takes out a top-level member.
func (d *Document) Remove(name string) {
	if i := d.top().find(name); i >= 0 {
		d.top().remove(i)
	}
}
