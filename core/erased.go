package core

// Erased stands in place of a text that the user has erased.
const Erased = "…"

// Headlines is a set of prompts' first lines, by session id. A session's row and its checkpoints keep the first line
// of a prompt, so erasing the prompt has to find it there too.
type Headlines map[string]map[string]bool

// Add adds the first line of a session's prompt.
func (h Headlines) Add(session, prompt string) {
	if h[session] == nil {
		h[session] = map[string]bool{}
	}
	h[session][FirstLine(prompt)] = true
}

// Has reports whether the set has this line for the session.
func (h Headlines) Has(session, line string) bool { return h[session][line] }

// Blank replaces the session's title and task with [Erased] where the set has them, and reports whether it did.
func (h Headlines) Blank(session *Session) (changed bool) {
	for _, line := range []*string{&session.Title, &session.Task} {
		if h.Has(session.ID, *line) {
			*line = Erased
			changed = true
		}
	}
	return changed
}
