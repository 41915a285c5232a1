//go:build !linux

package filewatch

// A Watch knows nothing on this system.
type Watch struct{}

// Follow does nothing.
func (*Watch) Follow(string, []string) {}

// Peek says that anything may have changed.
func (*Watch) Peek() News { return News{} }

// Take says that anything may have changed.
func (*Watch) Take() News { return News{} }

// Close does nothing.
func (*Watch) Close() {}
