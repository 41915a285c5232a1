package widgets

import (
	"slices"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// A paragraph of more than longParagraph letters is shown in pieces of about half that length.
const longParagraph = 400

// An Editor is a [Field] for text of any length. At each key Fyne wraps the paragraph again, in a time that grows with
// the square of its length. So an editor ends some rows of a long paragraph with line breaks of its own, which are in
// Text but not in [Editor.Written].
type Editor struct {
	*Field
	// OnEdited is called when the user has changed the text.
	OnEdited func()

	shown   []rune // the field's text, as of the last change
	breaks  []int  // the places of the editor's own line breaks in it, in order
	written string
	setting bool
}

// NewEditor makes an editor of one row.
func NewEditor() *Editor {
	e := &Editor{Field: NewArea("", 1)}
	e.OnChanged = e.changed
	e.copied = e.mendCopy
	return e
}

// Written gives the text as the user wrote it.
func (e *Editor) Written() string { return e.written }

// Caret gives the number of written letters before the caret.
func (e *Editor) Caret() int {
	caret := e.CursorTextOffset()
	before, _ := slices.BinarySearch(e.breaks, caret)
	return caret - before
}

// Settled reports whether the editor has taken in the field's latest change, so that text and caret belong together.
func (e *Editor) Settled() bool { return !e.setting && e.Text == string(e.shown) }

// Write replaces the text, and puts the caret after a number of letters.
func (e *Editor) Write(text string, caret int) {
	// A selection would outlast its text, and the next key would erase a part of the new one. Only an arrow ends it.
	e.setting = true
	e.Entry.KeyUp(&fyne.KeyEvent{Name: desktop.KeyShiftLeft})
	e.Entry.TypedKey(&fyne.KeyEvent{Name: fyne.KeyLeft})
	e.written = text
	e.breaks = nil
	e.show([]rune(text), caret)
	e.breakLongParagraphs()
}

func (e *Editor) show(letters []rune, caret int) {
	e.setting = true
	e.shown = letters
	e.SetText(string(letters))
	e.moveCaret(min(max(caret, 0), len(letters)))
	e.setting = false
}

// moveCaret has to search, since the entry knows only rows and columns.
func (e *Editor) moveCaret(letters int) {
	starts := e.rowStarts()
	after, _ := slices.BinarySearch(starts, letters+1)
	e.CursorRow = after - 1
	e.CursorColumn = letters - starts[after-1]
	e.Refresh()
}

// rowStarts gives the place of each row's first letter. The entry tells that only of the row that has the caret.
func (e *Editor) rowStarts() []int {
	row, column := e.CursorRow, e.CursorColumn
	starts := []int{0}
	e.CursorColumn = 0
	for e.CursorRow = 1; e.CursorTextOffset() > 0; e.CursorRow++ { // a row that does not exist begins at 0
		starts = append(starts, e.CursorTextOffset())
	}
	e.CursorRow, e.CursorColumn = row, column
	return starts
}

func (e *Editor) changed(text string) {
	if e.setting {
		return
	}
	e.follow([]rune(text))
	e.written = e.writtenBetween(0, len(e.shown))
	e.breakLongParagraphs()
	if e.OnEdited != nil {
		e.OnEdited()
	}
}

// follow moves the breaks with the text around them, and forgets those in the part that was replaced.
func (e *Editor) follow(letters []rune) {
	old := e.shown
	shared := min(len(old), len(letters))
	var head, tail int
	for head < shared && old[head] == letters[head] {
		head++
	}
	for head+tail < shared && old[len(old)-1-tail] == letters[len(letters)-1-tail] {
		tail++
	}
	var kept []int
	for _, at := range e.breaks {
		if at < head {
			kept = append(kept, at)
		} else if at >= len(old)-tail {
			kept = append(kept, at+len(letters)-len(old))
		}
	}
	e.shown = letters
	e.breaks = kept
}

func (e *Editor) writtenBetween(from, to int) string {
	var text strings.Builder
	for _, at := range e.breaks {
		if at >= from && at < to {
			text.WriteString(string(e.shown[from:at]))
			from = at + 1
		}
	}
	return text.String() + string(e.shown[from:to])
}

// breakLongParagraphs breaks only where a row ends anyway, so that nothing is seen to change.
func (e *Editor) breakLongParagraphs() {
	isLong := func(line string) bool { return utf8.RuneCountInString(line) > longParagraph }
	if !slices.ContainsFunc(strings.Split(e.Text, "\n"), isLong) {
		return
	}
	starts := e.rowStarts()
	oldCaret := e.CursorTextOffset()
	caret := oldCaret
	var letters []rune
	var breaks []int
	length := 0 // of the piece so far
	for at, letter := range e.shown {
		_, startsRow := slices.BinarySearch(starts, at)
		// A break at the caret would come back each time that it is deleted.
		if startsRow && length > longParagraph/2 && at != oldCaret {
			breaks = append(breaks, len(letters))
			letters = append(letters, '\n')
			length = 0
			if at < oldCaret {
				caret++
			}
		}
		if slices.Contains(e.breaks, at) {
			breaks = append(breaks, len(letters))
		}
		letters = append(letters, letter)
		length++
		if letter == '\n' {
			length = 0
		}
	}
	if len(breaks) > len(e.breaks) {
		e.breaks = breaks
		e.show(letters, caret)
	}
}

// mendCopy is called before the selection is copied or cut. The function that it gives is called afterwards.
func (e *Editor) mendCopy(clipboard fyne.Clipboard) func() {
	selected := e.SelectedText()
	before, _, found := strings.Cut(e.Text, selected)
	if selected == "" || !found {
		return func() {}
	}
	from := utf8.RuneCountInString(before)
	written := e.writtenBetween(from, from+utf8.RuneCountInString(selected))
	return func() { clipboard.SetContent(written) }
}
