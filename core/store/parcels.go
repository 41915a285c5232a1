package store

import (
	"context"
	"database/sql"

	"skerry/core"
	"skerry/core/store/database"
)

// OutboxItems gives every parcel, oldest first.
func (s *Store) OutboxItems(ctx context.Context) ([]core.OutboxItem, error) {
	return database.Collect(
		ctx,
		s.reader,
		func(rows *sql.Rows, parcel *core.OutboxItem) error { return rows.Scan(database.JSON(parcel)) },
		"SELECT data FROM parcels ORDER BY at",
	)
}

// SaveOutboxItems adds or replaces parcels, all or none.
func (s *Store) SaveOutboxItems(parcels ...core.OutboxItem) error {
	save := func(tx *sql.Tx) error {
		for _, parcel := range parcels {
			_, err := tx.Exec(
				"INSERT OR REPLACE INTO parcels VALUES (?, ?, ?)",
				parcel.ID,
				parcel.At.UnixNano(),
				database.JSON(parcel),
			)
			if err != nil {
				return err
			}
		}
		return nil
	}
	return s.writeNow(func() error { return s.transactNow(save) })
}

// DeleteOutboxItem forgets a parcel.
func (s *Store) DeleteOutboxItem(id string) error {
	return s.writeNow(func() error {
		_, err := s.writer.Exec("DELETE FROM parcels WHERE id = ?", id)
		return err
	})
}
