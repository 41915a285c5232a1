package storage

import (
	"context"
	"database/sql"
	"io/fs"
	"time"

	"skerry/core"
	"skerry/core/git"
	"skerry/core/store/database"
)

// A Turn is a [core.Turn] with where it happened.
type Turn struct {
	core.Turn
	ID      int64           `json:"-"`
	Session string          `json:"-"`
	Root    string          `json:"root"`
	Ended   time.Time       `json:"ended,omitzero"`
	Gaps    []*core.Message `json:"gaps,omitempty"`
	// Unkept names the files and folders that the turn changed and that are not covered.
	Unkept []string `json:"unkept,omitempty"`
	// Folders has the modes of the folders that files were deleted from. Made has the folders that the turn made.
	Folders map[string]fs.FileMode `json:"folders,omitempty"`
	Made    map[string]bool        `json:"made,omitempty"`
	// Heads has where the turn left each checkout that it was in, by root.
	Heads   map[string]git.Head `json:"heads,omitempty"`
	Commits []string            `json:"commits,omitempty"`
	// Token is part of the names of the temporary files that a restore writes beside the project's files.
	Token string `json:"token,omitempty"`
}

// Progress says how far a restore has come with a file.
type Progress int

// The values of Progress are stored, so they never change.
const (
	Done     Progress = iota
	Waiting           // the file has not been touched
	UnderWay          // only the disk can tell whether the file has been changed
)

// A Change is what became of one file in a turn.
type Change struct {
	Turn          int
	Path          string // from the root of the file system
	Before, After Version
	Doubt         core.Doubt
	Ignored       bool // as in [core.ChangedFile]
	Linked        bool // the file became a hard link to another file
	Progress      Progress
	// Guessed says that only its time speaks for the session. That is enough for an undo, which can be taken back.
	Guessed bool
}

// Staged is what became of one entry of git's index in a turn.
type Staged struct {
	Turn          int
	Path          string
	Before, After git.Entry
}

// Save stores a turn and some of its changes. A new turn gets its id and number.
// A change whose two versions are the same removes the stored change of its path.
func (s *Store) Save(turn *Turn, changes []Change, staged ...Staged) error {
	saved := *turn
	err := database.Transact(s.db, func(tx *sql.Tx) error {
		if err := saveTurn(tx, &saved); err != nil {
			return err
		}
		if err := saveChanges(tx, saved.ID, changes); err != nil {
			return err
		}
		return saveStaged(tx, saved.ID, staged)
	})
	if err == nil {
		*turn = saved
	}
	return err
}

func saveTurn(tx *sql.Tx, t *Turn) error {
	if t.ID != 0 {
		_, err := tx.Exec("UPDATE turns SET state = ?, data = ? WHERE id = ?", string(t.State), database.JSON(t), t.ID)
		return err
	}
	const insert = `INSERT INTO turns (session, number, at, state, data)
		SELECT ?1, coalesce(max(number), 0) + 1, ?2, ?3, ?4 FROM turns WHERE session = ?1 RETURNING id, number`
	row := tx.QueryRow(insert, t.Session, t.At.UnixMilli(), string(t.State), database.JSON(t))
	return row.Scan(&t.ID, &t.Number)
}

func saveChanges(tx *sql.Tx, turn int64, changes []Change) error {
	if len(changes) == 0 {
		return nil
	}
	// The SELECT inserts nothing for a turn that has been erased meanwhile.
	insert, err := tx.Prepare(`INSERT OR REPLACE INTO changes
		SELECT id, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9 FROM turns WHERE id = ?1`)
	if err != nil {
		return err
	}
	for _, c := range changes {
		path := []byte(c.Path)
		if c.Before == c.After {
			_, err = tx.Exec("DELETE FROM changes WHERE turn = ? AND path = ?", turn, path)
		} else {
			_, err = insert.Exec(turn, path, pack(c.Before), pack(c.After),
				string(c.Doubt), c.Ignored, c.Linked, c.Progress, c.Guessed)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func saveStaged(tx *sql.Tx, turn int64, staged []Staged) (err error) {
	for _, s := range staged {
		path := []byte(s.Path)
		if s.Before == s.After {
			_, err = tx.Exec("DELETE FROM staged WHERE turn = ? AND path = ?", turn, path)
		} else {
			_, err = tx.Exec("INSERT OR REPLACE INTO staged VALUES (?, ?, ?, ?)", turn, path, s.Before, s.After)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Turns returns a session's turns, in order.
func (s *Store) Turns(ctx context.Context, session string) ([]Turn, error) {
	return s.turns(ctx, "session = ?", session)
}

// Restoring returns the restores that have begun and not ended.
func (s *Store) Restoring(ctx context.Context) ([]Turn, error) {
	return s.turns(ctx, "state = ?", string(core.TurnRestoring))
}

// countRenames counts a turn's pairs of a deleted and a created file with the same bytes, since each pair is one file.
// An absent version is all zeros. In any other, the first byte is the kind, and the size starts at the sixth.
const countRenames = `SELECT coalesce(sum(min(deleted, created)), 0) FROM (
	SELECT sum(after < before) AS deleted, sum(before < after) AS created FROM changes
	WHERE turn = turns.id AND progress != 1 AND min(before, after) = zeroblob(45)
		AND substr(max(before, after), 1, 1) IN (x'01', x'02') AND substr(max(before, after), 6, 8) != zeroblob(8)
	GROUP BY substr(max(before, after), -32))`

func (s *Store) turns(ctx context.Context, condition string, value any) ([]Turn, error) {
	scan := func(rows *sql.Rows, t *Turn) error {
		return rows.Scan(database.JSON(t), &t.ID, &t.Session, &t.Number, &t.State, &t.Files)
	}
	// The two counts give the number of changed paths. Progress 1 is Waiting.
	return database.Collect(ctx, s.db, scan, `SELECT data, id, session, number, state,
			(SELECT count(*) FROM changes WHERE turn = id AND progress != 1) +
			(SELECT count(*) FROM staged s WHERE turn = id
				AND NOT EXISTS (SELECT 1 FROM changes c WHERE c.turn = s.turn AND c.path = s.path)) - (`+countRenames+`)
		FROM turns WHERE `+condition+` ORDER BY number`, value)
}

// Changes returns the changes of one of a session's turns or, for turn 0, of all its turns, sorted by path and then
// by turn. They include the changes that a restore has yet to make.
func (s *Store) Changes(ctx context.Context, session string, turn int) ([]Change, error) {
	const query = `SELECT number, path, before, after, doubt, ignored, linked, progress, guessed
		FROM turns JOIN changes ON turn = id
		WHERE session = ? AND ?2 IN (0, number) ORDER BY path, number`
	scan := func(rows *sql.Rows, c *Change) error {
		return rows.Scan(&c.Turn, &c.Path, packed{&c.Before}, packed{&c.After},
			&c.Doubt, &c.Ignored, &c.Linked, &c.Progress, &c.Guessed)
	}
	return database.Collect(ctx, s.db, scan, query, session, turn)
}

// Staged is [Store.Changes] for git's index.
func (s *Store) Staged(ctx context.Context, session string, turn int) ([]Staged, error) {
	const query = `SELECT number, path, before, after FROM turns JOIN staged ON turn = id
		WHERE session = ? AND ?2 IN (0, number) ORDER BY path, number`
	scan := func(rows *sql.Rows, entry *Staged) error {
		return rows.Scan(&entry.Turn, &entry.Path, &entry.Before, &entry.After)
	}
	return database.Collect(ctx, s.db, scan, query, session, turn)
}

// CountUnfinished returns the number of files that a restore has not been seen to finish.
func (s *Store) CountUnfinished(ctx context.Context, turn Turn) (left int, err error) {
	const query = "SELECT count(*) FROM changes WHERE turn = ? AND progress != 0"
	err = s.db.QueryRowContext(ctx, query, turn.ID).Scan(&left)
	return left, err
}
