package store

import (
	"context"
	"database/sql"
)

// A reader is the connections that read. Its queries see the changes that have only been journaled so far,
// because it has those saved first. Work in the background, or inside a save, uses DB itself.
type reader struct {
	*sql.DB
	catchUp func()
}

// CatchUpWith sets the function that has waiting changes saved. Call it before the store is shared.
func (s *Store) CatchUpWith(catchUp func()) { s.reader.catchUp = catchUp }

func (r *reader) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	r.catchUp()
	return r.DB.QueryContext(ctx, query, args...)
}

func (r *reader) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	r.catchUp()
	return r.DB.QueryRowContext(ctx, query, args...)
}

func (r *reader) Query(query string, args ...any) (*sql.Rows, error) {
	return r.QueryContext(context.Background(), query, args...)
}

func (r *reader) QueryRow(query string, args ...any) *sql.Row {
	return r.QueryRowContext(context.Background(), query, args...)
}

func newReader(db *sql.DB) *reader { return &reader{DB: db, catchUp: func() {}} }
