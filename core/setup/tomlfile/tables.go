package tomlfile

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"skerry/platform/files"
)

// Quote returns text as a TOML string.
func Quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted) // A JSON string is a TOML string too, once DEL is escaped.
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text)
	return strings.ReplaceAll(strings.TrimSpace(quoted.String()), "\x7f", `\u007f`)
}

// AppendTable adds a table at the end of TOML text, after a blank line.
func AppendTable(text []byte, table string) []byte {
	switch {
	case len(text) == 0:
	case text[len(text)-1] == '\n':
		table = "\n" + table
	default:
		table = "\n\n" + table
	}
	table = strings.ReplaceAll(table, "\n", files.LineEnding(text))
	return slices.Concat(text, []byte(table))
}

// CutTable takes whole lines out of TOML text, with the blank line before them.
func CutTable(text []byte, start, end int) []byte {
	if eol := files.LineEnding(text); bytes.HasSuffix(text[:start], []byte(eol+eol)) {
		start -= len(eol)
	}
	return slices.Concat(text[:start], text[end:])
}

// TablePlace returns the offsets of the lines of the named table, together with the tables inside it that follow.
func TablePlace(text []byte, name string) (start, end int, found bool) {
	var parser unstable.Parser
	parser.Reset(text)
	for parser.NextExpression() {
		node := parser.Expression()
		key, keyEnd := DottedKey(node)
		switch {
		case node.Kind == unstable.KeyValue:
			end = LineAfter(text, EndOf(node))
		case found && !strings.HasPrefix(key, name+"."):
			return start, end, true
		case key == name:
			start = LineStart(text, keyEnd)
			end = LineAfter(text, keyEnd)
			found = true
		default:
			end = LineAfter(text, keyEnd)
		}
	}
	return start, end, found
}

// DottedKey returns the key of an assignment or a table, and the offset at which it ends.
func DottedKey(node *unstable.Node) (key string, end int) {
	var parts []string
	for part := node.Key(); part.Next(); {
		parts = append(parts, string(part.Node().Data))
		end = EndOf(part.Node())
	}
	return strings.Join(parts, "."), end
}

// EndOf returns the offset just past a key or an assignment.
func EndOf(node *unstable.Node) int { return int(node.Raw.Offset + node.Raw.Length) }

// LineStart returns the offset of the line that has offset in it.
func LineStart(text []byte, offset int) int { return bytes.LastIndexByte(text[:offset], '\n') + 1 }

// LineAfter returns the offset of the line that follows the one with offset in it.
func LineAfter(text []byte, offset int) int {
	if n := bytes.IndexByte(text[offset:], '\n'); n >= 0 {
		return offset + n + 1
	}
	return len(text)
}
