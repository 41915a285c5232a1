package settingsfile

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/tailscale/hujson"

	"skerry/agents/internal/payload"
	"skerry/core/adapter"
)

// Patch makes a patch for a JSON file from an edit and the edit that undoes it.
func Patch(path string, apply, revert func(*Document) error) adapter.Patch {
	return adapter.Patch{
		File:   path,
		Apply:  func(data []byte) ([]byte, error) { return Edit(path, data, apply) },
		Revert: func(data []byte) ([]byte, error) { return Edit(path, data, revert) },
	}
}

// member returns the named value if it is there and of this kind.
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

// SetMember puts an MCP server's entry into the top-level object named parent. In an entry that is already there, only
// the command and its arguments are updated.
func (d *Document) SetMember(parent, name string, value any) error {
	members, err := d.container(d.top(), parent, '{')
	if err != nil {
		return err
	}
	i := members.find(name)
	if i < 0 {
		members.add(name, value)
		return nil
	}
	entry := members.at(i)
	if !entry.is('{') {
		entry.set(value)
	}
	// The other fields are left alone, because the user may have changed them and the agent may have added some.
	wanted := asFields(value)
	for _, field := range []string{"command", "args"} {
		if wanted[field] == nil || reflect.DeepEqual(fieldsOf(entry.Value)[field], wanted[field]) {
			continue
		}
		if at := entry.find(field); at >= 0 {
			entry.at(at).set(wanted[field])
		} else {
			entry.add(field, wanted[field])
		}
	}
	return nil
}

// asFields returns value as it would be read back from a file.
func asFields(value any) payload.Fields {
	data, _ := json.Marshal(value)
	fields, _ := payload.Parse(data)
	return fields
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

// AddTexts appends each missing text to the array called name, in the top-level object named parent.
func (d *Document) AddTexts(parent, name string, texts []string) error {
	outer, err := d.container(d.top(), parent, '{')
	if err != nil {
		return err
	}
	list, err := d.container(outer, name, '[')
	if err != nil {
		return err
	}
	for _, text := range texts {
		if list.indexOf(text) < 0 {
			list.add("", text)
		}
	}
	return nil
}

// RemoveTexts undoes [Document.AddTexts].
func (d *Document) RemoveTexts(parent, name string, texts []string) error {
	outer, ok := d.top().member(parent, '{')
	if !ok {
		return nil
	}
	list, ok := outer.member(name, '[')
	if !ok {
		return nil
	}
	removed := false
	for _, text := range texts {
		if i := list.indexOf(text); i >= 0 {
			list.remove(i)
			removed = true
		}
	}
	if removed {
		outer.removeIfEmpty(name)
		d.top().removeIfEmpty(parent)
	}
	return nil
}

// SetText sets a string in the top-level object named parent, unless the string already has that value.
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
