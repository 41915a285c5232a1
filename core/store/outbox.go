package store

import (
	"context"
	"database/sql"

	"skerry/core"
	"skerry/core/store/database"
)

// OutboxItems returns every outbox item, oldest first.
func (s *Store) OutboxItems(ctx context.Context) ([]core.OutboxItem, error) {
	return collectJSON[core.OutboxItem](ctx, s.reader, "SELECT data FROM parcels ORDER BY at")
}

// SaveOutboxItems adds or replaces outbox items, all or none.
func (s *Store) SaveOutboxItems(items ...core.OutboxItem) error {
	const query = "INSERT OR REPLACE INTO parcels VALUES (?, ?, ?)"
	save := func(tx *sql.Tx) error {
		for _, item := range items {
			if _, err := tx.Exec(query, item.ID, item.At.UnixNano(), database.JSON(item)); err != nil {
				return err
			}
		}
		return nil
	}
	return s.writeNow(func() error { return s.transactNow(save) })
}

// DeleteOutboxItem removes an outbox item.
func (s *Store) DeleteOutboxItem(id string) error {
	return s.writeNow(func() error {
		_, err := s.writer.Exec("DELETE FROM parcels WHERE id = ?", id)
		return err
	})
}
