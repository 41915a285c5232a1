package hunks

import (
	"cmp"
	"slices"
	"strings"

	"skerry/core"
)

// A Step is one change to a file, with who made it.
type Step struct {
	Before, After string
	// Author is who made all of the change. If that is unsure, claims decide for each line.
	Author core.Author
}

// Claims has the lines that this session and others are known to have written or removed, each after its sign.
type Claims struct{ Own, Others map[string]bool }

// A Piece is a patch to the last commit's text that has one author.
type Piece struct {
	Patch
	Author core.Author
	// Line is where it is in the present text, counted from 1.
	Line int
}

// A line is one line of a version, with where it came from.
type line struct {
	text string
	// origin is its place in the last commit's text, or -1. A line that is not from there has an author.
	origin int
	author core.Author
}

// A history follows a file's lines through its versions.
type history struct {
	head     string
	claims   Claims
	lines    []line
	text     string
	removers []core.Author // of the last commit's lines
}

// Split divides the difference between the last commit's text and the present one among its authors.
// What happened outside of the steps is the work of the author given as outside.
func Split(head, present string, steps []Step, outside core.Author, claims Claims) (pieces []Piece) {
	h := &history{head: head, claims: claims, text: head}
	for i, text := range Lines(head) {
		h.lines = append(h.lines, line{text: text, origin: i})
	}
	h.removers = make([]core.Author, len(h.lines))
	// Whatever led up to the last commit is done with.
	for i, step := range slices.Backward(steps) {
		if step.After == head {
			steps = steps[i+1:]
			break
		}
	}
	for _, step := range steps {
		h.advance(step.Before, outside)
		h.advance(step.After, step.Author)
	}
	h.advance(present, outside)
	for _, e := range Between(head, present) {
		pieces = append(pieces, h.piecesOf(e)...)
	}
	return pieces
}

// advance goes on to the file's next version.
func (h *history) advance(text string, author core.Author) {
	if text == h.text {
		return
	}
	texts := Lines(text)
	origins := originsIn(h.head, text)
	var lines []line
	at := 0
	edits := Between(h.text, text)
	lifted := h.liftedBy(edits)
	for _, e := range edits {
		removed := h.lines[e.From:e.To]
		removers, writers := h.authorsOf(removed, texts[e.NewFrom:e.NewTo], author)
		for i, gone := range removed {
			if gone.origin >= 0 {
				h.removers[gone.origin] = removers[i]
			}
		}
		lines = append(lines, h.lines[at:e.From]...)
		for i, writer := range writers {
			if earlier, moved := lifted[texts[e.NewFrom+i]]; moved && earlier != writer {
				writer = core.UnsureWho
			}
			lines = append(lines, line{text: texts[e.NewFrom+i], origin: origins[e.NewFrom+i], author: writer})
		}
		at = e.To
	}
	h.lines = append(lines, h.lines[at:]...)
	h.text = text
}

// liftedBy gives the authors of the uncommitted lines that some edits remove, since they may put them in elsewhere.
func (h *history) liftedBy(edits []Edit) map[string]core.Author {
	lifted := map[string]core.Author{}
	for _, e := range edits {
		for _, gone := range h.lines[e.From:e.To] {
			if gone.origin < 0 {
				lifted[gone.text] = gone.author
				lifted[gone.text+"\n"] = cmp.Or(lifted[gone.text+"\n"], gone.author) // a last line may have got its end
			}
		}
	}
	return lifted
}

// originsIn gives each line of a text its place in the last commit's text, or -1.
func originsIn(head, text string) []int {
	origins := make([]int, len(Lines(text)))
	edits := Between(head, text)
	shift := 0
	for i := range origins {
		for len(edits) > 0 && edits[0].NewTo <= i {
			shift = edits[0].To - edits[0].NewTo
			edits = edits[1:]
		}
		origins[i] = i + shift
		if len(edits) > 0 && edits[0].NewFrom <= i {
			origins[i] = -1
		}
	}
	return origins
}

// authorsOf says who has removed and who has written each line of one edit.
func (h *history) authorsOf(removed []line, added []string, author core.Author) (removers, writers []core.Author) {
	var signed []string
	for _, gone := range removed {
		signed = append(signed, "-"+gone.text)
	}
	for _, text := range added {
		signed = append(signed, "+"+text)
	}
	authors := slices.Repeat([]core.Author{author}, len(signed))
	if author == core.UnsureWho {
		authors = h.claims.decide(signed)
	}
	// What takes the place of another's uncommitted line may hold their work too.
	for i, gone := range removed {
		if gone.origin < 0 && gone.author != authors[i] && len(added) > 0 && !slices.Contains(added, gone.text+"\n") {
			authors = slices.Repeat([]core.Author{core.UnsureWho}, len(signed))
			break
		}
	}
	return authors[:len(removed)], authors[len(removed):]
}

// decide gives each of an edit's lines its author. A line that both sides claim goes with the line before or after it.
func (c Claims) decide(signed []string) []core.Author {
	authors := make([]core.Author, len(signed))
	for i, text := range signed {
		text = strings.TrimRight(text, "\r\n")
		switch own, others := c.Own[text], c.Others[text]; {
		case own && others:
		case own:
			authors[i] = core.ThisSession
		case others:
			authors[i] = core.SomeoneElse
		default:
			authors[i] = core.UnsureWho
		}
	}
	for i := 1; i < len(authors); i++ {
		authors[i] = cmp.Or(authors[i], authors[i-1])
	}
	next := core.UnsureWho
	for i := range slices.Backward(authors) {
		authors[i] = cmp.Or(authors[i], next)
		next = authors[i]
	}
	return authors
}

// piecesOf divides one edit of the final difference. It stays whole unless each of its lines has a known author.
func (h *history) piecesOf(e Edit) (pieces []Piece) {
	removers := h.removers[e.From:e.To]
	var added []string
	var writers []core.Author
	for _, l := range h.lines[e.NewFrom:e.NewTo] {
		added = append(added, l.text)
		writers = append(writers, l.author)
	}
	whole := Piece{Patch: Patch{e.From, e.To, added}, Line: e.NewFrom + 1}
	// A line with no author is one that this difference pairs up in another way than the steps did, such as a brace.
	all := slices.DeleteFunc(slices.Concat(removers, writers), func(author core.Author) bool { return author == "" })
	all = slices.Compact(slices.Sorted(slices.Values(all)))
	switch {
	case len(all) == 1:
		whole.Author = all[0]
		return []Piece{whole}
	case len(all) != 2 || slices.Contains(all, core.UnsureWho) || slices.Contains(slices.Concat(removers, writers), ""):
		whole.Author = core.UnsureWho
		return []Piece{whole}
	}
	for gone, come := 0, 0; gone < len(removers) || come < len(writers); {
		piece := Piece{Line: e.NewFrom + come + 1}
		if come < len(writers) {
			piece.Author = writers[come]
		}
		if gone < len(removers) && !slices.Contains(writers[come:], removers[gone]) || piece.Author == "" {
			piece.Author = removers[gone]
		}
		piece.From = e.From + gone
		gone += runOf(removers[gone:], piece.Author)
		piece.To = e.From + gone
		piece.Lines = added[come : come+runOf(writers[come:], piece.Author)]
		come += len(piece.Lines)
		pieces = append(pieces, piece)
	}
	return pieces
}

// runOf counts how many of the first authors are this one.
func runOf(authors []core.Author, author core.Author) (count int) {
	for count < len(authors) && authors[count] == author {
		count++
	}
	return count
}
