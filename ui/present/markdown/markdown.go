// Package markdown parses what agents write, as CommonMark with GitHub's tables, into a tree that every screen draws.
// HTML in the source stays text, and all text in the tree is safe to show.
package markdown

import (
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"skerry/ui/present"
)

const (
	// A line that is longer than maxLine is not prose, and can take the parser very long.
	maxLine = 8 << 10
	// Below maxDepth, nodes give up their children to their parent, so that no screen runs out of stack.
	maxDepth = 24
)

// A Kind says what a node is.
type Kind string

// The kinds of block.
const (
	Paragraph  Kind = "paragraph"
	Heading    Kind = "heading" // Number is its level
	Quote      Kind = "quote"
	Bullets    Kind = "bullets"
	Numbered   Kind = "numbered" // Number is that of its first item
	Item       Kind = "item"
	OpenTask   Kind = "open-task" // an item with a box
	TickedTask Kind = "ticked-task"
	CodeBlock  Kind = "code-block"
	Rule       Kind = "rule"
	Table      Kind = "table" // its first row has the headings
	Row        Kind = "row"
	Cell       Kind = "cell"
	// Verbatim is a whole text that was not parsed.
	Verbatim Kind = "verbatim"
)

// The kinds of node inside a paragraph, a heading or a cell.
const (
	Text     Kind = "text"
	Break    Kind = "break" // any line break of the source, as in a terminal
	Code     Kind = "code"
	Strong   Kind = "strong"
	Emphasis Kind = "emphasis"
	Struck   Kind = "struck"
	Link     Kind = "link"
	Image    Kind = "image" // no screen loads it
)

// A Node is a part of a document. The web app gets it as JSON, by these field names.
type Node struct {
	Kind     Kind
	Text     string `json:",omitempty"`
	Address  string `json:",omitempty"` // of a link or an image
	Language string `json:",omitempty"` // of a code block
	Align    string `json:",omitempty"` // of a cell: left, right, center or none
	Number   int    `json:",omitempty"`
	Children []Node `json:",omitempty"`
}

// The parser is put together by hand, since goldmark's own constructor would also link its HTML renderer. The
// priorities are those of goldmark's extensions.
var documents = sync.OnceValue(newParser)

func newParser() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 200)),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
		parser.WithInlineParsers(
			util.Prioritized(extension.NewTaskCheckBoxParser(), 0),
			util.Prioritized(extension.NewStrikethroughParser(), 500),
			util.Prioritized(extension.NewLinkifyParser(), 999),
		),
	)
}

func isProse(source string) bool {
	for line := range strings.Lines(source) {
		if len(line) > maxLine {
			return false
		}
	}
	return true
}

// Parse gives a document's blocks.
func Parse(source string) []Node {
	if !isProse(source) {
		return []Node{{Kind: Verbatim, Text: exact([]byte(source))}}
	}
	r := reader{source: []byte(source)}
	return r.children(documents().Parse(text.NewReader(r.source)), 0)
}

type reader struct{ source []byte }

func (r reader) children(parent ast.Node, depth int) (nodes []Node) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		if leaves, isLeaf := r.leaf(child); isLeaf {
			nodes = appendJoined(nodes, leaves...)
			continue
		}
		node := r.branch(child)
		node.Children = r.children(child, depth+1)
		if depth >= maxDepth && canFlatten(node.Kind) {
			nodes = append(nodes, childrenOf(node)...)
		} else {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

func canFlatten(kind Kind) bool {
	switch kind {
	case Quote, Bullets, Numbered, Strong, Emphasis, Struck, Image:
		return true
	default:
		return false
	}
}

// childrenOf gives what a node holds. For a list, that is what its items hold.
func childrenOf(node Node) (children []Node) {
	if node.Kind != Bullets && node.Kind != Numbered {
		return node.Children
	}
	for _, item := range node.Children {
		children = append(children, item.Children...)
	}
	return children
}

// appendJoined adds nodes, and makes one of texts that follow one another. The parser cuts a text at many spaces.
func appendJoined(nodes []Node, more ...Node) []Node {
	for _, node := range more {
		if last := len(nodes) - 1; last >= 0 && node.Kind == Text && nodes[last].Kind == Text {
			nodes[last].Text += node.Text
		} else {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// leaf converts a node that has no children in the parser's tree.
func (r reader) leaf(node ast.Node) (_ []Node, isLeaf bool) {
	switch node := node.(type) {
	case *ast.Text:
		value := node.Segment.Value(r.source)
		if !node.IsRaw() {
			value = unescaped(value)
		}
		if node.SoftLineBreak() || node.HardLineBreak() {
			return []Node{textNode(value), {Kind: Break}}, true
		}
		return []Node{textNode(value)}, true
	case *ast.RawHTML:
		return []Node{textNode(node.Segments.Value(r.source))}, true
	case *ast.AutoLink:
		label := []Node{textNode(node.Label(r.source))}
		return []Node{{Kind: Link, Address: exact(node.URL(r.source)), Children: label}}, true
	case *ast.FencedCodeBlock:
		code := exact(node.Lines().Value(r.source))
		return []Node{{Kind: CodeBlock, Text: code, Language: exact(node.Language(r.source))}}, true
	case *ast.CodeBlock:
		return []Node{{Kind: CodeBlock, Text: exact(node.Lines().Value(r.source))}}, true
	case *ast.HTMLBlock:
		written := node.Lines().Value(r.source)
		if node.HasClosure() {
			written = append(written, node.ClosureLine.Value(r.source)...)
		}
		return []Node{{Kind: CodeBlock, Text: exact(written)}}, true
	case *ast.ThematicBreak:
		return []Node{{Kind: Rule}}, true
	case *gfm.TaskCheckBox, *ast.LinkReferenceDefinition:
		return nil, true
	}
	return nil, false
}

// branch converts a node, without its children.
func (r reader) branch(node ast.Node) Node {
	switch node := node.(type) {
	case *ast.Heading:
		return Node{Kind: Heading, Number: node.Level}
	case *ast.Blockquote:
		return Node{Kind: Quote}
	case *ast.List:
		if node.IsOrdered() {
			return Node{Kind: Numbered, Number: node.Start}
		}
		return Node{Kind: Bullets}
	case *ast.ListItem:
		return Node{Kind: kindOfItem(node)}
	case *gfm.Table:
		return Node{Kind: Table}
	case *gfm.TableHeader, *gfm.TableRow:
		return Node{Kind: Row}
	case *gfm.TableCell:
		return Node{Kind: Cell, Align: node.Alignment.String()}
	case *ast.Link:
		return Node{Kind: Link, Address: exact(unescaped(node.Destination))}
	case *ast.Image:
		return Node{Kind: Image, Address: exact(unescaped(node.Destination))}
	case *ast.CodeSpan:
		return Node{Kind: Code}
	case *ast.Emphasis:
		if node.Level > 1 {
			return Node{Kind: Strong}
		}
		return Node{Kind: Emphasis}
	case *gfm.Strikethrough:
		return Node{Kind: Struck}
	}
	return Node{Kind: Paragraph}
}

func kindOfItem(item ast.Node) Kind {
	if item.FirstChild() == nil {
		return Item
	}
	box, isTask := item.FirstChild().FirstChild().(*gfm.TaskCheckBox)
	switch {
	case !isTask:
		return Item
	case box.IsChecked:
		return TickedTask
	}
	return OpenTask
}

func textNode(value []byte) Node { return Node{Kind: Text, Text: present.SafeLine(string(value))} }

func exact(value []byte) string {
	return present.ExactText(strings.ReplaceAll(string(value), "\r\n", "\n"))
}

func unescaped(value []byte) []byte {
	return util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(value)))
}
