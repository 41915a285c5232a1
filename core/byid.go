package core

import "strings"

// SessionsByID indexes the sessions by id. Use it for many look-ups, since [Snapshot.Session] searches the whole list.
func (s *Snapshot) SessionsByID() map[string]*Session {
	byID := make(map[string]*Session, len(s.Sessions))
	for i := range s.Sessions {
		byID[s.Sessions[i].ID] = &s.Sessions[i]
	}
	return byID
}

// HasIDPrefix reports whether prefix is the start of id, as when a person types a few characters of one.
// The empty prefix matches nothing, so a missing argument never picks an item.
func HasIDPrefix(id, prefix string) bool {
	return prefix != "" && strings.HasPrefix(id, prefix)
}

// FindByID returns the one item whose id starts with prefix. The error is notFound if there is none,
// and says that the prefix is ambiguous if items with different ids match.
// Of several items with the same id, it returns the last.
func FindByID[T any](items []T, prefix string, idOf func(T) string, notFound error) (T, error) {
	var none T
	found := -1
	for i, item := range items {
		if !HasIDPrefix(idOf(item), prefix) {
			continue
		}
		if found >= 0 && idOf(items[found]) != idOf(item) {
			return none, AmbiguousID(prefix)
		}
		found = i
	}
	if found < 0 {
		return none, notFound
	}
	return items[found], nil
}

// AmbiguousID returns the error for a prefix that is the start of several ids.
func AmbiguousID(prefix string) error {
	return NewMessage("error.ambiguous", "ID", prefix)
}
