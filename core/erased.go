package core

// Erased stands in place of a text that the user has erased.
const Erased = "…"

// Headlines are the first lines of some prompts, by session. Rows and checkpoints keep that much of a prompt.
type Headlines map[string]map[string]bool

// Add notes a prompt.
func (h Headlines) Add(session, prompt string) {
	if h[session] == nil {
		h[session] = map[string]bool{}
	}
	h[session][Headline(prompt)] = true
}

// Has reports whether a line is one of a session's.
func (h Headlines) Has(session, line string) bool { return h[session][line] }

// Blank takes them out of a session's row, and reports whether it had any.
func (h Headlines) Blank(session *Session) (changed bool) {
	for _, line := range []*string{&session.Title, &session.Task} {
		if h.Has(session.ID, *line) {
			*line = Erased
			changed = true
		}
	}
	return changed
}
