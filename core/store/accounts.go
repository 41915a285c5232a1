package store

import (
	"context"
)

// AddAccount remembers a folder that an agent keeps an account in.
func (s *Store) AddAccount(agent, folder string) error {
	return s.writeSoon("INSERT OR IGNORE INTO accounts VALUES (?, ?)", agent, folder)
}

// Accounts returns the folders that have been remembered for an agent.
func (s *Store) Accounts(ctx context.Context, agent string) ([]string, error) {
	const query = "SELECT folder FROM accounts WHERE agent = ?"
	return collectValues[string](ctx, s.reader, query, agent)
}
