package textview

import (
	"image/color"

	"skerry/core"
)

// withGround gives spans with a ground behind some parts of their text. It splits a span where a part starts or ends.
func withGround(spans []Span, parts []core.Span, ground color.NRGBA) (result []Span) {
	at := 0
	for _, span := range spans {
		for rest := span.Text; rest != ""; {
			for len(parts) > 0 && parts[0].To <= at {
				parts = parts[1:]
			}
			piece := span
			length := len(rest)
			if len(parts) > 0 && parts[0].From <= at {
				piece.Ground = ground
				length = min(length, parts[0].To-at)
			} else if len(parts) > 0 {
				length = min(length, parts[0].From-at)
			}
			piece.Text = rest[:length]
			rest = rest[length:]
			at += length
			result = append(result, piece)
		}
	}
	return result
}
