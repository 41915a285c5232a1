package store

import (
	"context"
	"database/sql"

	"skerry/core"
	"skerry/core/store/database"
)

// Parcels gives every parcel, oldest first.
func (s *Store) Parcels(ctx context.Context) ([]core.Parcel, error) {
	return database.Collect(ctx, s.reader, func(rows *sql.Rows, parcel *core.Parcel) error { return rows.Scan(database.JSON(parcel)) },
		"SELECT data FROM parcels ORDER BY at")
}

// SaveParcels adds or replaces parcels, all or none.
func (s *Store) SaveParcels(parcels ...core.Parcel) error {
	save := func(tx *sql.Tx) error {
		for _, parcel := range parcels {
			_, err := tx.Exec("INSERT OR REPLACE INTO parcels VALUES (?, ?, ?)", parcel.ID, parcel.At.UnixNano(), database.JSON(parcel))
			if err != nil {
				return err
			}
		}
		return nil
	}
	return s.writeNow(func() error { return s.transactNow(save) })
}

// DeleteParcel forgets a parcel.
func (s *Store) DeleteParcel(id string) error {
	return s.writeNow(func() error {
		_, err := s.writer.Exec("DELETE FROM parcels WHERE id = ?", id)
		return err
	})
}
