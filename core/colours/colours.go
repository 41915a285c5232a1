// Package colours colours source code for screens that have no lexers.
package colours

import (
	"context"

	"github.com/alecthomas/chroma/v2"

	"skerry/core"
	"skerry/platform/syntax"
)

// Colours serves [core.Colours].
type Colours struct{}

// Handlers returns the actions and queries that this feature serves.
func (Colours) Handlers() []core.Handler { return []core.Handler{core.OnQuery(colour)} }

func colour(_ context.Context, q core.Colours) ([][]core.ColouredText, error) {
	var lexer chroma.Lexer
	if q.File != "" {
		lexer = syntax.ForFile(q.File)
	} else if q.Language != "" {
		lexer = syntax.Named(q.Language)
	}
	lines := make([][]core.ColouredText, len(q.Lines))
	for i, pieces := range syntax.Colour(lexer, q.Lines) {
		for _, piece := range pieces {
			lines[i] = append(lines[i], core.ColouredText{Bytes: len(piece.Text), Kind: string(piece.Kind)})
		}
	}
	return lines, nil
}
