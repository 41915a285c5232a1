package store

import (
	"context"
	"database/sql"

	"skerry/core"
	"skerry/core/database"
)

// saveFromHooks is [Store.saveEntry] for many. One query finds the few that a transcript has told of first.
func (s *Store) saveFromHooks(tx *sql.Tx, entries []core.Entry) error {
	if len(entries) == 0 {
		return nil
	}
	twins := make([]int64, len(entries))
	for i, entry := range entries {
		twins[i] = twinOf(entry)
	}
	told, err := toldByTranscriptsOnly(tx, twins)
	if err != nil {
		return err
	}
	insert := tx.Stmt(s.statements.event)
	for i, entry := range entries {
		if told[twins[i]] {
			err = s.saveEntry(tx, entry, fromHook)
		} else {
			err = s.insertEntry(tx, insert, entry, twins[i], fromHook)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func toldByTranscriptsOnly(tx *sql.Tx, twins []int64) (map[int64]bool, error) {
	scan := func(rows *sql.Rows, twin *int64) error { return rows.Scan(twin) }
	found, err := database.Collect(context.Background(), tx, scan,
		"SELECT twin FROM json_each(?) CROSS JOIN events ON twin = value WHERE source & ? = 0",
		database.JSON(twins), int(fromHook))
	told := make(map[int64]bool, len(found))
	for _, twin := range found {
		told[twin] = true
	}
	return told, err
}
