package cli

import (
	"bytes"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// A table lines up the cells of the lines that are written to it, which have tabs between them.
// Unlike tabwriter, it knows that Japanese and Chinese characters are wide.
type table struct {
	bytes.Buffer
	out io.Writer
}

func (t *table) addRow(cells ...string) { t.WriteString(strings.Join(cells, "\t") + "\n") }

// Flush prints the lines so far, and empties the table.
func (t *table) Flush() error {
	var rows [][]string
	widths := map[int]int{}
	for line := range strings.Lines(t.String()) {
		cells := strings.Split(line, "\t")
		for i, cell := range cells[:len(cells)-1] {
			widths[i] = max(widths[i], ansi.StringWidth(cell))
		}
		rows = append(rows, cells)
	}
	t.Reset()
	for _, cells := range rows {
		for i, cell := range cells[:len(cells)-1] {
			padding := widths[i] - ansi.StringWidth(cell) + 2
			t.WriteString(cell + strings.Repeat(" ", padding))
		}
		t.WriteString(cells[len(cells)-1])
	}
	_, err := t.WriteTo(t.out)
	return err
}
