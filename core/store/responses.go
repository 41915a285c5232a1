package store

import (
	"crypto/sha256"
	"database/sql"
	"encoding/binary"

	"skerry/core/adapter"
)

func hashOf(text string) int64 {
	sum := sha256.Sum256([]byte(text))
	return int64(binary.BigEndian.Uint64(sum[:]) >> 1)
}

// claimResponses counts model responses for a transcript. If another transcript has claimed a response first, as the
// parent of a fork has, the response's tokens are added to the reading's repeated tokens.
func (s *Store) claimResponses(tx *sql.Tx, reading *Reading, responses []adapter.Response, forgotten int64) error {
	own := hashOf(reading.Path)
	claim := tx.Stmt(s.statements.claimResponse)
	find := tx.Stmt(s.statements.findResponse)
	for _, response := range responses {
		if response.At.UnixMilli() < forgotten {
			continue
		}
		id := hashOf(response.ID)
		result, err := claim.Exec(id, own, response.At.UnixMilli())
		if err != nil {
			return err
		}
		if claimed, _ := result.RowsAffected(); claimed == 1 { // never fails with SQLite
			continue
		}
		var owner int64
		if err := find.QueryRow(id).Scan(&owner); err != nil {
			return err
		}
		if owner != own {
			reading.RepeatedInput += response.Input
			reading.RepeatedOutput += response.Output
		}
	}
	return nil
}
