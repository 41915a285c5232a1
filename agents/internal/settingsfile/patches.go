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

// Hooks gives the patch that keeps exactly these hooks of Skerry's in a file.
func Hooks(path string, hooks []Hook) adapter.Patch {
	return Patch(path,
		func(d *Document) error { return errors.Join(d.Install(hooks), d.Uninstall(CloseUp, hooks)) },
		func(d *Document) error { return d.Uninstall(CloseUp, nil) })
}

// FlatHooks is [Hooks] for the shape {"hooks": {EVENT: [HANDLER]}}. A file that lacks the fields in top gets them, and keeps them.
func FlatHooks(path string, top payload.Fields, handlers map[string]payload.Fields) adapter.Patch {
	return Patch(path, func(d *Document) error {
		for _, name := range slices.Sorted(maps.Keys(top)) {
			if d.top().find(name) < 0 {
				d.top().add(name, top[name])
			}
		}
		events, err := d.container(d.top(), "hooks", '{')
		for _, event := range slices.Sorted(maps.Keys(handlers)) {
			var list node
			if err == nil {
				list, err = d.container(events, event, '[')
			}
			if err != nil {
				return err
			}
			if at := ownHandlerIndex(list); at < 0 {
				list.add("", handlers[event])
			} else {
				list.at(at).update(handlers[event])
			}
		}
		return nil
	}, func(d *Document) error {
		events, ok := d.top().member("hooks", '{')
		removed := false
		for i := 0; ok && i < events.len(); i++ {
			if list := events.at(i); list.is('[') && ownHandlerIndex(list) >= 0 {
				list.remove(ownHandlerIndex(list))
				if list.isEmpty() {
					events.remove(i)
				}
				i = i - 1
				removed = true
			}
		}
		if removed {
			d.top().removeIfEmpty("hooks")
		}
		return nil
	})
}

func ownHandlerIndex(handlers node) int {
	for i := range handlers.len() {
		if ours, _ := shell.Recognise(fieldsOf(handlers.at(i).Value).Text("command")); ours {
			return i
		}
	}
	return -1
}

// update replaces a value unless it is that already.
func (n node) update(value any) {
	data, _ := json.Marshal(value)
	if wanted, _ := payload.Parse(data); !reflect.DeepEqual(fieldsOf(n.Value), wanted) {
		n.set(value)
	}
}

// Member gives the patch for a top-level object that is all Skerry's.
func Member(path, name string, value any) adapter.Patch {
	return Patch(path, func(d *Document) error {
		if at := d.top().find(name); at < 0 {
			d.top().add(name, value)
		} else {
			d.top().at(at).update(value)
		}
		return nil
	}, func(d *Document) error {
		d.Remove(name)
		return nil
	})
}

// OwnFile gives the patch for a file that is all Skerry's, as its naming the hook or the socket shows. Another's of that name is left alone.
func OwnFile(path string, content []byte) adapter.Patch {
	isOurs := func(data []byte) bool { return ownMark.Match(data) }
	return adapter.Patch{
		File: path, Own: true,
		Apply: func(data []byte) ([]byte, error) {
			if len(bytes.TrimSpace(data)) > 0 && !isOurs(data) {
				return nil, core.NewMessage("file.foreign", "File", path)
			}
			return content, nil
		},
		Revert: func(data []byte) ([]byte, error) {
			if isOurs(data) {
				return nil, nil
			}
			return data, nil
		},
	}
}

// GeneratedNotice starts every script that Skerry makes.
const GeneratedNotice = "Made by Skerry, which replaces and removes this file."

var ownMark = lazy.Regexp(regexp.QuoteMeta(GeneratedNotice) + `|^\s*\{[^{]*"hooks"(?s:.*)[/\\]skerry-hook(\.exe)?('|\\")? --agent`)

// OwnJSONFile is [Own] for a file of hooks.
func OwnJSONFile(path string, value any) adapter.Patch {
	var content bytes.Buffer
	encoder := json.NewEncoder(&content)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) // plain data
	return OwnFile(path, content.Bytes())
}

// ParseStrict says why an agent that takes only standard JSON, or that and comments, would not load its settings.
func ParseStrict(path string, settings []byte, agent string, comments bool) (payload.Fields, adapter.Findings) {
	d, err := Parse(path, settings)
	if err != nil {
		return nil, adapter.Findings{Obstacle: core.MessageOf(err)}
	}
	if comments {
		for v := range d.root.All() {
			v.BeforeExtra, v.AfterExtra = blankOut(v.BeforeExtra), blankOut(v.AfterExtra)
			switch inner := v.Value.(type) {
			case *hujson.Object:
				inner.AfterExtra = blankOut(inner.AfterExtra)
			case *hujson.Array:
				inner.AfterExtra = blankOut(inner.AfterExtra)
			}
		}
	}
	if line := d.FirstNonstandardLine(); line > 0 {
		return d.Fields(), adapter.Findings{
			Obstacle: core.NewMessage("file.nonstandard", "File", path, "Line", line, "Agent", agent),
		}
	}
	return d.Fields(), adapter.Findings{}
}

// blankOut keeps a nil one nil, since that is how a trailing comma is told.
func blankOut(extra hujson.Extra) hujson.Extra {
	for i, b := range extra {
		if b != '\n' {
			extra[i] = ' '
		}
	}
	return extra
}
