package store

import (
	"context"
	"database/sql"

	"skerry/core/store/database"
)

// AddAccount remembers a folder that an agent keeps an account in.
func (s *Store) AddAccount(agent, folder string) error {
	return s.writeSoon("INSERT OR IGNORE INTO accounts VALUES (?, ?)", agent, folder)
}

// Accounts gives the folders that have been remembered for an agent.
func (s *Store) Accounts(ctx context.Context, agent string) ([]string, error) {
	scan := func(rows *sql.Rows, folder *string) error { return rows.Scan(folder) }
	return database.Collect(ctx, s.reader, scan, "SELECT folder FROM accounts WHERE agent = ?", agent)
}
