package settingsfile

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/tailscale/hujson"
)

// A node is a JSON value, with what is needed to lay out new text inside the value.
type node struct {
	*hujson.Value
	doc     *Document
	indent  string // the indentation of the line that the value starts on
	compact bool   // the value shares that line with its siblings
}

// An item is an array's element or an object's member. For a member, first is the name and last is the value. For an
// element, both are the element.
type item struct{ first, last *hujson.Value }

func (d *Document) top() node { return node{Value: &d.root, doc: d} }

func (n node) item(i int) item {
	if object, ok := n.Value.Value.(*hujson.Object); ok {
		return item{&object.Members[i].Name, &object.Members[i].Value}
	}
	element := &n.Value.Value.(*hujson.Array).Elements[i]
	return item{element, element}
}

func (n node) items() []item {
	items := make([]item, n.len())
	for i := range items {
		items[i] = n.item(i)
	}
	return items
}

// closing returns the text before the closing bracket.
func (n node) closing() *hujson.Extra {
	if object, ok := n.Value.Value.(*hujson.Object); ok {
		return &object.AfterExtra
	}
	return &n.Value.Value.(*hujson.Array).AfterExtra
}

func (n node) is(kind hujson.Kind) bool { return n.Value.Value.Kind() == kind }

func (n node) len() int {
	switch v := n.Value.Value.(type) {
	case *hujson.Object:
		return len(v.Members)
	case *hujson.Array:
		return len(v.Elements)
	}
	return 0
}

func (n node) at(i int) node {
	it := n.item(i)
	indent, ownLine := indentIn(it.first.BeforeExtra)
	if !ownLine {
		indent = n.indent
	}
	return node{Value: it.last, doc: n.doc, indent: indent, compact: !ownLine}
}

func (n node) name(i int) string { return n.item(i).first.Value.(hujson.Literal).String() }

// find returns the index of a member, or -1. If two members have the same name, agents read the last.
func (n node) find(name string) int {
	if !n.is('{') {
		return -1
	}
	for i := n.len() - 1; i >= 0; i-- {
		if n.name(i) == name {
			return i
		}
	}
	return -1
}

// set replaces the value, and keeps the comments around it.
func (n node) set(value any) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if !n.compact {
		encoder.SetIndent(n.indent, n.doc.indentUnit)
	}
	_ = encoder.Encode(value) // only plain data is passed
	laidOut := bytes.ReplaceAll(text.Bytes(), []byte("\n"), []byte(n.doc.eol))
	parsed, _ := hujson.Parse(laidOut)
	n.Value.Value = parsed.Value
}

// add appends a member to an object, or an element to an array, laid out like the item before it.
func (n node) add(name string, value any) node {
	items := n.items()
	closing := n.closing()
	comments := bytes.TrimRight(*closing, whitespace)
	rest := (*closing)[len(comments):]
	lead := n.doc.eol + n.indent + n.doc.indentUnit // the white space before the new item
	var trailingComma hujson.Extra                  // hujson writes a trailing comma if this is not nil
	switch {
	case len(items) > 0:
		last := items[len(items)-1]
		if indent, ownLine := indentIn(last.first.BeforeExtra); ownLine {
			lead = n.doc.eol + indent
		} else if len(comments) == 0 {
			lead = ""
		}
		if last.last.AfterExtra != nil {
			trailingComma = hujson.Extra{}
		}
	case n.compact && len(comments) == 0:
		lead = ""
	case !bytes.Contains(rest, []byte("\n")):
		rest = hujson.Extra(n.doc.eol + n.indent)
	}
	*closing = slices.Clone(rest)

	before := slices.Concat(comments, hujson.Extra(lead))
	switch v := n.Value.Value.(type) {
	case *hujson.Object:
		member := hujson.ObjectMember{Name: hujson.Value{BeforeExtra: before, Value: hujson.String(name)}}
		member.Value.AfterExtra = trailingComma
		if lead != "" {
			member.Value.BeforeExtra = hujson.Extra(" ")
		}
		v.Members = append(v.Members, member)
	case *hujson.Array:
		v.Elements = append(v.Elements, hujson.Value{BeforeExtra: before, AfterExtra: trailingComma})
	}
	added := n.at(len(items))
	added.set(value)
	return added
}

// remove takes out an item. The comments before the item stay, since they may be about the item above.
func (n node) remove(i int) {
	items := n.items()
	closing := n.closing()
	next := closing
	if i+1 < len(items) {
		next = &items[i+1].first.BeforeExtra
	}
	before := items[i].first.BeforeExtra
	comments := bytes.TrimRight(before, whitespace)
	nextEndsLine := bytes.HasPrefix(bytes.TrimLeft(*next, " \t\r"), []byte("\n"))
	if len(comments) > 0 && !nextEndsLine {
		comments = before // keeps the line ending that a line comment needs
	}
	*next = slices.Concat(comments, *next)
	if next == closing && i > 0 && items[i].last.AfterExtra == nil {
		// The previous item becomes the last, and must not get a trailing comma.
		previous := items[i-1].last
		*closing = slices.Concat(previous.AfterExtra, *closing)
		previous.AfterExtra = nil
	}
	if len(items) == 1 && len(bytes.Trim(*closing, whitespace)) == 0 {
		*closing = nil
	}
	switch v := n.Value.Value.(type) {
	case *hujson.Object:
		v.Members = slices.Delete(v.Members, i, i+1)
	case *hujson.Array:
		v.Elements = slices.Delete(v.Elements, i, i+1)
	}
}

// isEmpty reports whether a container holds nothing, not even a comment.
func (n node) isEmpty() bool { return n.len() == 0 && len(bytes.Trim(*n.closing(), whitespace)) == 0 }
