package settingsfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"regexp"
	"slices"

	"github.com/tailscale/hujson"

	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/lazy"
	"skerry/platform/shell"
)

// Hooks returns the patch that keeps exactly these hooks of Skerry's in a file.
func Hooks(path string, hooks []Hook) adapter.Patch {
	apply := func(d *Document) error { return errors.Join(d.Install(hooks), d.Uninstall(CloseUp, hooks)) }
	revert := func(d *Document) error { return d.Uninstall(CloseUp, nil) }
	return Patch(path, apply, revert)
}

// FlatHooks is [Hooks] for the shape {"hooks": {EVENT: [HANDLER]}}. The top-level fields in defaults are added to a
// file that lacks them, and stay when the patch is reverted.
func FlatHooks(path string, defaults payload.Fields, handlers map[string]payload.Fields) adapter.Patch {
	apply := func(d *Document) error {
		for _, name := range slices.Sorted(maps.Keys(defaults)) {
			if d.top().find(name) < 0 {
				d.top().add(name, defaults[name])
			}
		}
		return d.installFlat(handlers)
	}
	return Patch(path, apply, (*Document).uninstallFlat)
}

func (d *Document) installFlat(handlers map[string]payload.Fields) error {
	events, err := d.container(d.top(), "hooks", '{')
	if err != nil {
		return err
	}
	for _, event := range slices.Sorted(maps.Keys(handlers)) {
		list, err := d.container(events, event, '[')
		if err != nil {
			return err
		}
		if at := ownHandlerIndex(list); at >= 0 {
			list.at(at).update(handlers[event])
		} else {
			list.add("", handlers[event])
		}
	}
	return nil
}

func (d *Document) uninstallFlat() error {
	events, ok := d.top().member("hooks", '{')
	if !ok {
		return nil
	}
	removed := false
	// After a removal the same index is looked at again: it holds the rest of the list, or the next event.
	for i := 0; i < events.len(); {
		list := events.at(i)
		if !list.is('[') || ownHandlerIndex(list) < 0 {
			i++
			continue
		}
		list.remove(ownHandlerIndex(list))
		if list.isEmpty() {
			events.remove(i)
		}
		removed = true
	}
	if removed {
		d.top().removeIfEmpty("hooks")
	}
	return nil
}

// ownHandlerIndex returns the index of Skerry's first handler in a flat list, or -1.
func ownHandlerIndex(handlers node) int {
	for i := range handlers.len() {
		command := fieldsOf(handlers.at(i).Value).Text("command")
		if ours, _ := shell.Recognise(command); ours {
			return i
		}
	}
	return -1
}

// update replaces an object with value, unless the two are already equal.
func (n node) update(value any) {
	if !reflect.DeepEqual(fieldsOf(n.Value), asFields(value)) {
		n.set(value)
	}
}

// Member returns the patch for a top-level member that belongs wholly to Skerry.
func Member(path, name string, value any) adapter.Patch {
	apply := func(d *Document) error {
		if at := d.top().find(name); at >= 0 {
			d.top().at(at).update(value)
		} else {
			d.top().add(name, value)
		}
		return nil
	}
	revert := func(d *Document) error {
		d.Remove(name)
		return nil
	}
	return Patch(path, apply, revert)
}

// OwnFile returns the patch for a file that belongs wholly to Skerry. Somebody else's file of the same name is left
// alone.
func OwnFile(path string, content []byte) adapter.Patch {
	apply := func(data []byte) ([]byte, error) {
		if len(bytes.TrimSpace(data)) > 0 && !ownMark.Match(data) {
			return nil, core.NewMessage("file.foreign", "File", path)
		}
		return content, nil
	}
	revert := func(data []byte) ([]byte, error) {
		if ownMark.Match(data) {
			return nil, nil
		}
		return data, nil
	}
	return adapter.Patch{File: path, Own: true, Apply: apply, Revert: revert}
}

// GeneratedNotice is the comment at the start of every script that Skerry writes.
const GeneratedNotice = "Made by Skerry, which replaces and removes this file."

// ownMark matches a file that Skerry has written: a script with the notice, or a JSON file that runs the hook.
var ownMark = lazy.Regexp(regexp.QuoteMeta(GeneratedNotice) +
	`|^\s*\{[^{]*"hooks"(?s:.*)[/\\]skerry-hook(\.exe)?('|\\")? --agent`)

// OwnJSONFile is [OwnFile] for a JSON file of hooks.
func OwnJSONFile(path string, value any) adapter.Patch {
	var content bytes.Buffer
	encoder := json.NewEncoder(&content)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) // only plain data is passed
	return OwnFile(path, content.Bytes())
}

// ParseStrict reads the settings of an agent that accepts only standard JSON, and perhaps comments. The findings say
// why the agent would not load them.
func ParseStrict(path string, settings []byte, agent string, allowComments bool) (payload.Fields, adapter.Findings) {
	d, err := Parse(path, settings)
	if err != nil {
		return nil, adapter.Findings{Obstacle: core.MessageOf(err)}
	}
	if allowComments {
		d.blankOutComments()
	}
	return d.Fields(), adapter.Findings{Obstacle: d.NonstandardError(agent)}
}

// NonstandardError says that the agent cannot read the file's first comment or trailing comma. It returns nil for
// standard JSON.
func (d *Document) NonstandardError(agent string) *core.Message {
	line := d.FirstNonstandardLine()
	if line == 0 {
		return nil
	}
	return core.NewMessage("file.nonstandard", "File", d.path, "Line", line, "Agent", agent)
}

func (d *Document) blankOutComments() {
	for v := range d.root.All() {
		blankOut(v.BeforeExtra)
		blankOut(v.AfterExtra)
		switch inner := v.Value.(type) {
		case *hujson.Object:
			blankOut(inner.AfterExtra)
		case *hujson.Array:
			blankOut(inner.AfterExtra)
		}
	}
}

// blankOut overwrites all but the newlines of extra with spaces. It works in place so that a nil extra stays nil, which
// is how hujson records that there is no trailing comma.
func blankOut(extra hujson.Extra) {
	for i, b := range extra {
		if b != '\n' {
			extra[i] = ' '
		}
	}
}
