package store

import (
	"database/sql"
	"embed"
	"fmt"
)

// A released migration never changes. A database's format is the number that it has had.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

func migrations() []string {
	entries, _ := migrationFiles.ReadDir("migrations") // embedded, and sorted by name
	scripts := make([]string, len(entries))
	for i, entry := range entries {
		script, _ := migrationFiles.ReadFile("migrations/" + entry.Name())
		scripts[i] = string(script)
	}
	return scripts
}

// migrate runs the scripts that db has not had, each all or nothing.
func migrate(db *sql.DB, scripts []string) error {
	var format int
	if err := db.QueryRow("PRAGMA user_version").Scan(&format); err != nil {
		return err
	}
	for ; format < len(scripts); format++ {
		err := transact(db, func(tx *sql.Tx) error {
			_, err := tx.Exec(fmt.Sprintf("%s;\nPRAGMA user_version = %d", scripts[format], format+1))
			return err
		})
		if err != nil {
			return fmt.Errorf("migration %d: %w", format+1, err)
		}
	}
	return nil
}
