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
	content *sql.Stmt // prepared once, since a diff can read thousands of files
	encoder *zstd.Encoder
	decoder *zstd.Decoder
}

// Open opens or creates the store in a folder.
func Open(folder string) (*Store, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	path := filepath.Join(folder, "checkpoints.db")
	db, err := database.Open(path, database.Scripts(migrationFiles), "_auto_vacuum=incremental")
	if err != nil {
		return nil, err
	}
	// A turn that is still open ended while Skerry was not running.
	if _, err := db.Exec("UPDATE turns SET state = 'partial' WHERE state = 'open'"); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	content, err := db.Prepare("SELECT data FROM contents WHERE hash = ?")
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	// The two constructors fail only for invalid options.
	encoder, _ := zstd.NewWriter(
		nil,
		zstd.WithEncoderLevel(zstd.SpeedFastest),
		zstd.WithEncoderConcurrency(1),
		zstd.WithWindowSize(1<<20),
		zstd.WithZeroFrames(true),
	)
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(MaxFile))
	return &Store{db: db, content: content, encoder: encoder, decoder: decoder}, nil
}

// Close closes the store.
func (s *Store) Close() error { return s.db.Close() }

// A File is a path in a project, as it was last seen. A File without a stamp has to be read again.
type File struct {
	Path string
	Version
	Stamp files.Stamp
	// Content is set only to store a new version.
	Content []byte
}

// Project returns the id and the files of the project at a root. It adds the project if need be, and marks it as used.
func (s *Store) Project(ctx context.Context, root string) (id int64, known []File, err error) {
	const upsert = `INSERT INTO projects (root, used_at) VALUES (?1, ?2)
		ON CONFLICT (root) DO UPDATE SET used_at = ?2 RETURNING id`
	err = s.db.QueryRowContext(ctx, upsert, []byte(root), time.Now().UnixMilli()).Scan(&id)
	if err != nil {
		return 0, nil, err
	}
	scan := func(rows *sql.Rows, f *File) error { return rows.Scan(&f.Path, packed{&f.Version}, packed{&f.Stamp}) }
	known, err = database.Collect(ctx, s.db, scan, "SELECT path, version, stamp FROM files WHERE project = ?", id)
	return id, known, err
}

// Keep stores the present state of files, and forgets the absent files. For project 0 it stores only their content.
func (s *Store) Keep(project int64, seen []File) error {
	if len(seen) == 0 {
		return nil
	}
	now := time.Now().UnixMilli()
	return database.Transact(s.db, func(tx *sql.Tx) error {
		w, err := newFileWriter(tx, s.encoder, now)
		if err != nil {
			return err
		}
		for _, f := range seen {
			if project == 0 {
				err = w.writeContent(f)
			} else {
				err = w.writeFile(project, f)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// A fileWriter stores files in one transaction.
type fileWriter struct {
	tx      *sql.Tx
	encoder *zstd.Encoder
	now     int64 // in Unix milliseconds

	insertContent, insertFile, renewReplaced *sql.Stmt
}

func newFileWriter(tx *sql.Tx, encoder *zstd.Encoder, now int64) (fileWriter, error) {
	w := fileWriter{tx: tx, encoder: encoder, now: now}
	var contentErr, fileErr, renewErr error
	w.insertContent, contentErr = tx.Prepare(`INSERT INTO contents VALUES (?1, ?2, ?3)
		ON CONFLICT (hash) DO UPDATE SET stored_at = ?2`)
	w.insertFile, fileErr = tx.Prepare("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)")
	w.renewReplaced, renewErr = tx.Prepare(`UPDATE contents SET stored_at = ?3
		WHERE hash = (SELECT substr(version, -32) FROM files WHERE project = ?1 AND path = ?2 AND version != ?4)`)
	return w, errors.Join(fileErr, contentErr, renewErr)
}

// writeFile stores a file's content and its row in a project, or removes the row of an absent file.
func (w fileWriter) writeFile(project int64, f File) error {
	path := []byte(f.Path)
	// A turn is about to refer to the version that is replaced. Until it does, only a new date protects that version
	// from a prune.
	if _, err := w.renewReplaced.Exec(project, path, w.now, pack(f.Version)); err != nil {
		return err
	}
	if err := w.writeContent(f); err != nil {
		return err
	}
	if f.Kind == Absent {
		_, err := w.tx.Exec("DELETE FROM files WHERE project = ? AND path = ?", project, path)
		return err
	}
	_, err := w.insertFile.Exec(project, path, pack(f.Version), pack(f.Stamp))
	return err
}

// writeContent stores a file's content, if the file comes with any.
func (w fileWriter) writeContent(f File) error {
	alreadyStored := f.Content == nil && f.Size != 0
	if !f.HasContent() || alreadyStored {
		return nil
	}
	_, err := w.insertContent.Exec(f.Hash[:], w.now, w.encoder.EncodeAll(f.Content, nil))
	return err
}

// Sync makes all that has been stored outlast a power cut.
func (s *Store) Sync() error {
	_, err := s.db.Exec("PRAGMA wal_checkpoint(FULL)")
	return err
}

// Content returns a version's bytes, checked against their hash.
func (s *Store) Content(ctx context.Context, version Version) ([]byte, error) {
	if !version.HasContent() {
		return nil, nil
	}
	var data []byte
	err := s.content.QueryRowContext(ctx, version.Hash[:]).Scan(&data)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return nil, err
	}
	data, err = s.decoder.DecodeAll(data, nil)
	if err != nil || sha256.Sum256(data) != version.Hash {
		return nil, core.NewMessage("changes.contentGone")
	}
	return data, nil
}
