package store

import (
	"log/slog"
	"sync"

	"skerry/core"
)

// ErrErasing means that a change was not stored, because the file is being rewritten.
var ErrErasing = core.NewMessage("error.erasing")

// deferred queues writes while the file cannot take them, since a hook may be waiting for their callers.
type deferred struct {
	mu        sync.Mutex
	rewriting bool
	writes    []statement
}

type statement struct {
	query string
	args  []any
}

// writeSoon runs a statement at once. While the file is being rewritten or the disk is full, it queues the statement
// to run afterwards.
func (s *Store) writeSoon(query string, args ...any) error {
	s.deferred.mu.Lock()
	defer s.deferred.mu.Unlock()
	if s.deferred.rewriting || s.Obstacle() != nil || len(s.deferred.writes) > 0 {
		s.deferred.writes = append(s.deferred.writes, statement{query: query, args: args})
		return nil
	}
	_, err := s.writer.Exec(query, args...)
	return err
}

// writeNow runs a write that must be on the disk before its caller goes on. It fails rather than wait for a rewrite.
func (s *Store) writeNow(write func() error) error {
	s.deferred.mu.Lock()
	defer s.deferred.mu.Unlock()
	if s.deferred.rewriting {
		return ErrErasing
	}
	return write()
}

// rewrite does work that holds the writing connection for long, and defers other writes meanwhile.
func (s *Store) rewrite(work func() error) error {
	s.deferred.mu.Lock()
	s.deferred.rewriting = true
	s.deferred.mu.Unlock()
	defer s.runDeferred()
	return work()
}

// runDeferred ends a rewrite, and runs the queued writes if the file can take them.
func (s *Store) runDeferred() {
	s.deferred.mu.Lock()
	defer s.deferred.mu.Unlock()
	s.deferred.rewriting = false
	if s.Obstacle() != nil {
		return
	}
	for _, write := range s.deferred.writes {
		if _, err := s.writer.Exec(write.query, write.args...); err != nil {
			slog.Warn("cannot store a change that had to wait", "error", err)
		}
	}
	s.deferred.writes = nil
}
