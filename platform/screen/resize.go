package screen

import (
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"
)

// Resize changes the screen's size. As in tmux, a shorter screen loses the rows below the cursor first and then
// those at the top. The emulator would cut them all from the bottom, where the newest output is.
func (s *Screen) Resize(columns, rows int) {
	s.With(func(e *vt.Emulator) {
		if excess := e.CursorPosition().Y + 1 - rows; excess > 0 {
			moveUp(e, excess)
		}
		e.Resize(columns, rows)
	})
}

// moveUp scrolls by copying cells. An escape sequence could land in the middle of a sequence from the program.
func moveUp(e *vt.Emulator, rows int) {
	if !e.IsAltScreen() {
		for y := range rows {
			e.Scrollback().Push(lineAt(e, y))
		}
	}
	for y := rows; y < e.Height(); y++ {
		for x, cell := range lineAt(e, y) {
			if cell.Width > 0 { // the rest of a wide letter is set along with its start
				e.SetCell(x, y-rows, &cell)
			}
		}
	}
}

func lineAt(e *vt.Emulator, y int) uv.Line {
	line := make(uv.Line, e.Width())
	for x := range line {
		line[x] = *e.CellAt(x, y)
	}
	return line
}
