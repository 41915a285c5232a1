package intake

import (
	"slices"
	"sync"
)

const maxRecent = 256

// A recent holds the latest maxRecent values, each under a key. Several values may share a key.
type recent[T any] struct {
	mu     sync.Mutex
	keys   []string
	values []T
}

func (r *recent[T]) keep(key string, value T) {
	r.mu.Lock()
	defer r.mu.Unlock()
	from := max(len(r.keys)-maxRecent+1, 0)
	r.keys = append(r.keys[from:], key)
	r.values = append(r.values[from:], value)
}

// take removes all values under a key, and returns them oldest first.
func (r *recent[T]) take(key string) []T {
	r.mu.Lock()
	defer r.mu.Unlock()
	var found []T
	for {
		i := slices.Index(r.keys, key)
		if i < 0 {
			return found
		}
		found = append(found, r.values[i])
		r.keys = slices.Delete(r.keys, i, i+1)
		r.values = slices.Delete(r.values, i, i+1)
	}
}
