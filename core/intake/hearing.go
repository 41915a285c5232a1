package intake

import (
	"sync"
	"time"
)

// hearEvery is about the finest that a file's time tells.
const hearEvery = 4 * time.Millisecond

// A hearing knows when each agent's hooks were last noted on disk to work.
type hearing struct {
	mu      sync.Mutex
	notedAt map[string]time.Time
}

// isNews reports whether to note that again.
func (h *hearing) isNews(agent string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if time.Since(h.notedAt[agent]) < hearEvery {
		return false
	}
	if h.notedAt == nil {
		h.notedAt = map[string]time.Time{}
	}
	h.notedAt[agent] = time.Now()
	return true
}
