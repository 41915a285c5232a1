package store

import (
	"context"
	"database/sql"

	"skerry/core/store/database"
)

// A reader is the pool of connections that read. Before each query it has the waiting changes saved, so that the
// query sees changes that were only in the journal. Work in the background, or inside a save, uses DB directly.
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

// collectValues returns the rows of a query that selects a single column.
func collectValues[T any](ctx context.Context, db database.Querier, query string, args ...any) ([]T, error) {
	scan := func(rows *sql.Rows, value *T) error { return rows.Scan(value) }
	return database.Collect(ctx, db, scan, query, args...)
}

// collectJSON returns the decoded rows of a query that selects a single column of JSON.
func collectJSON[T any](ctx context.Context, db database.Querier, query string, args ...any) ([]T, error) {
	scan := func(rows *sql.Rows, value *T) error { return rows.Scan(database.JSON(value)) }
	return database.Collect(ctx, db, scan, query, args...)
}
