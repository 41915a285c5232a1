// Package settingsfile makes minimal edits to agents' JSON settings. Comments,
// order, layout, line endings and a byte order mark all stay as they were.
package settingsfile

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/platform/files"
)

const (
	whitespace = " \t\r\n"
	maxDepth   = 200
)

// A Document is a settings file whose top level is an object.
type Document struct {
	path          string
	byteOrderMark []byte
	root          hujson.Value
	eol           string
	indentUnit    string // one level of indentation
}

// Parse reads a file's content. The path is used only in errors. An empty file counts as an empty object.
func Parse(path string, data []byte) (*Document, error) {
	mark, text := files.CutBOM(data)
	d := &Document{path: path, byteOrderMark: mark, eol: files.LineEnding(text), indentUnit: "  "}
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, d.errorAt(1, core.NewMessage("file.notUTF8"))
	}
	if tooDeep(text) {
		return nil, d.errorAt(1, core.NewMessage("file.tooDeep", "Limit", maxDepth))
	}
	root, err := hujson.Parse(slices.Clone(text))
	if err != nil {
		// A file that is empty, or has only comments, is valid once an object is appended.
		root, _ = hujson.Parse(slices.Concat(text, []byte("{}"+d.eol)))
		if root.StartOffset != len(text) || root.Value == nil {
			return nil, d.syntaxError(err)
		}
	}
	d.root = root
	object, ok := root.Value.(*hujson.Object)
	if !ok {
		return nil, d.errorAt(d.lineOf(&d.root), core.NewMessage("file.notObject"))
	}
	if len(object.Members) > 0 {
		if indent, ownLine := indentIn(object.Members[0].Name.BeforeExtra); ownLine && indent != "" {
			d.indentUnit = indent
		}
	}
	return d, nil
}

// syntaxError turns an error of hujson into a message that names the file and the line.
func (d *Document) syntaxError(err error) error {
	line := 1
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &line)
	_, cause, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ": ")
	return d.errorAt(line, cause)
}

// tooDeep reports whether text is nested too deeply for the parser, which recurses. Brackets in strings are counted
// too, but they tend to balance.
func tooDeep(text []byte) bool {
	depth := 0
	for _, b := range text {
		switch b {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(depth-1, 0)
		}
		if depth > maxDepth {
			return true
		}
	}
	return false
}

// Bytes returns the file's content.
func (d *Document) Bytes() []byte { return append(slices.Clone(d.byteOrderMark), d.root.Pack()...) }

// Fields returns the settings as plain data.
func (d *Document) Fields() payload.Fields { return fieldsOf(&d.root) }

// HasByteOrderMark reports whether the file starts with a byte order mark.
func (d *Document) HasByteOrderMark() bool { return len(d.byteOrderMark) > 0 }

// FirstNonstandardLine returns the line of the first comment or trailing comma, or 0.
func (d *Document) FirstNonstandardLine() int {
	standard := d.root.Clone()
	standard.Standardize() // replaces comments and trailing commas with spaces
	written := d.root.Pack()
	plain := standard.Pack()
	for i := range written {
		if i >= len(plain) || written[i] != plain[i] {
			return 1 + bytes.Count(written[:i], []byte("\n"))
		}
	}
	return 0
}

func (d *Document) lineOf(v *hujson.Value) int {
	d.root.UpdateOffsets()
	return 1 + bytes.Count(d.root.Pack()[:v.StartOffset], []byte("\n"))
}

func (d *Document) errorAt(line int, cause any) error {
	return core.NewMessage("file.broken", "File", d.path, "Line", line, "Cause", cause)
}

func fieldsOf(v *hujson.Value) payload.Fields {
	plain := v.Clone()
	plain.Minimize()
	fields, _ := payload.Parse(plain.Pack())
	return fields
}

// indentIn returns the indentation at the end of extra, and whether that indentation starts a new line.
func indentIn(extra hujson.Extra) (indent string, ownLine bool) {
	tail := extra[len(bytes.TrimRight(extra, whitespace)):]
	at := bytes.LastIndexByte(tail, '\n')
	return string(tail[at+1:]), at >= 0
}
