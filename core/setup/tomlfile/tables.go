package tomlfile

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"skerry/platform/files"
)

// Quote gives text as a TOML string.
func Quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted) // a JSON string is one, but for DEL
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
	return slices.Concat(text, []byte(strings.ReplaceAll(table, "\n", files.LineEnding(text))))
}

// CutTable takes whole lines out of TOML text, with the blank line before them.
func CutTable(text []byte, start, end int) []byte {
	if eol := files.LineEnding(text); bytes.HasSuffix(text[:start], []byte(eol+eol)) {
		start -= len(eol)
	}
	return slices.Concat(text[:start], text[end:])
}

// TablePlace gives the lines of the named table, and of the tables inside it that follow, or false.
func TablePlace(text []byte, name string) (start, end int, found bool) {
	var parser unstable.Parser
	for parser.Reset(text); parser.NextExpression(); {
		node := parser.Expression()
		switch key, keyEnd := DottedKey(node); {
		case node.Kind == unstable.KeyValue:
			end = LineAfter(text, int(node.Raw.Offset+node.Raw.Length))
		case found && !strings.HasPrefix(key, name+"."):
			return start, end, true
		case key == name:
			start, end, found = bytes.LastIndexByte(text[:keyEnd], '\n')+1, LineAfter(text, keyEnd), true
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
		end = int(part.Node().Raw.Offset + part.Node().Raw.Length)
	}
	return strings.Join(parts, "."), end
}

// LineAfter returns the offset of the line that follows the one with offset in it.
func LineAfter(text []byte, offset int) int {
	if n := bytes.IndexByte(text[offset:], '\n'); n >= 0 {
		return offset + n + 1
	}
	return len(text)
}
