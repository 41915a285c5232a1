// Package storage keeps checkpoints: each project as it was last seen, what each turn changed, and the bytes of both.
package storage

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"embed"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/klauspost/compress/zstd"

	"skerry/core"
	"skerry/core/store/database"
	"skerry/platform/files"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

// A Store is an open store of checkpoints.
type Store struct {
	db      *sql.DB
	encoder *zstd.Encoder
	decoder *zstd.Decoder
}

// Open opens or creates the vault in a folder.
func Open(folder string) (*Store, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	db, err := database.Open(
		filepath.Join(folder, "checkpoints.db"),
		database.Scripts(migrationFiles),
		"_auto_vacuum=incremental",
	)
	if err != nil {
		return nil, err
	}
	// Their ends were missed while no Skerry ran.
	if _, err := db.Exec("UPDATE turns SET state = 'partial' WHERE state = 'open'"); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	// Both fail only for options that they do not know.
	packer, _ := zstd.NewWriter(
		nil,
		zstd.WithEncoderLevel(zstd.SpeedFastest),
		zstd.WithEncoderConcurrency(1),
		zstd.WithWindowSize(1<<20),
		zstd.WithZeroFrames(true),
	)
	unpacker, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(MaxFile))
	return &Store{db: db, encoder: packer, decoder: unpacker}, nil
}

// Close closes the vault.
func (s *Store) Close() error { return s.db.Close() }

// A File is a path in a project, as it was last seen. One without a stamp has to be read again.
type File struct {
	Path string
	Version
	Stamp files.Stamp
	// Content goes in with a version that is new.
	Content []byte
}

// Project gives a project's number, and its files.
func (s *Store) Project(ctx context.Context, root string) (id int64, known []File, err error) {
	err = s.db.QueryRowContext(ctx, `INSERT INTO projects (root, used_at) VALUES (?1, ?2)
		ON CONFLICT (root) DO UPDATE SET used_at = ?2 RETURNING id`, []byte(root), time.Now().UnixMilli()).Scan(&id)
	if err != nil {
		return 0, nil, err
	}
	known, err = database.Collect(ctx, s.db, func(rows *sql.Rows, f *File) error {
		return rows.Scan(&f.Path, packed{&f.Version}, packed{&f.Stamp})
	}, "SELECT path, version, stamp FROM files WHERE project = ?", id)
	return id, known, err
}

// Keep stores files as they now are, and forgets those that are absent. Project 0 keeps only their content.
func (s *Store) Keep(project int64, seen []File) error {
	if len(seen) == 0 {
		return nil
	}
	now := time.Now().UnixMilli()
	return database.Transact(s.db, func(tx *sql.Tx) error {
		content, contentErr := tx.Prepare(
			"INSERT INTO contents VALUES (?1, ?2, ?3) ON CONFLICT (hash) DO UPDATE SET stored_at = ?2",
		)
		file, err := tx.Prepare("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)")
		// A turn is about to name the version that is replaced. Until it does, only its date keeps it from a prune.
		renew, renewErr := tx.Prepare(`UPDATE contents SET stored_at = ?3
			WHERE hash = (SELECT substr(version, -32) FROM files WHERE project = ?1 AND path = ?2 AND version != ?4)`)
		err = errors.Join(err, contentErr, renewErr)
		for _, f := range seen {
			if err == nil && project != 0 {
				_, err = renew.Exec(project, []byte(f.Path), now, pack(f.Version))
			}
			if err == nil && f.HasContent() && (f.Content != nil || f.Size == 0) {
				_, err = content.Exec(f.Hash[:], now, s.encoder.EncodeAll(f.Content, nil))
			}
			switch {
			case err != nil || project == 0:
			case f.Kind == Absent:
				_, err = tx.Exec("DELETE FROM files WHERE project = ? AND path = ?", project, []byte(f.Path))
			default:
				_, err = file.Exec(project, []byte(f.Path), pack(f.Version), pack(f.Stamp))
			}
		}
		return err
	})
}

// Sync makes all that has been stored outlast a power cut.
func (s *Store) Sync() error {
	_, err := s.db.Exec("PRAGMA wal_checkpoint(FULL)")
	return err
}

// Content gives a version's bytes, checked against their hash.
func (s *Store) Content(ctx context.Context, version Version) ([]byte, error) {
	if !version.HasContent() {
		return nil, nil
	}
	var data []byte
	err := s.db.QueryRowContext(ctx, "SELECT data FROM contents WHERE hash = ?", version.Hash[:]).Scan(&data)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return nil, err
	}
	data, err = s.decoder.DecodeAll(data, nil)
	if err != nil || sha256.Sum256(data) != version.Hash {
		return nil, core.NewMessage("changes.contentGone")
	}
	return data, nil
}
