package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"math"
	"time"

	"modernc.org/sqlite"

	"skerry/core"
	"skerry/core/git"
	"skerry/core/store/database"
)

// Migration 6 calls this.
func init() {
	name := func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
		repository, _ := args[0].(string)
		return git.ProjectName(repository), nil
	}
	sqlite.MustRegisterDeterministicScalarFunction("project_name", 1, name)
}

// milestoneKinds must match the condition of the index named milestones, or SQLite cannot use that index.
const milestoneKinds = `('prompted', 'turn-done', 'turn-failed', 'interrupted',
	'handed-off', 'took-over', 'review-asked', 'reviewing', 'findings-sent', 'briefed')`

// A Checkout is a folder that has had sessions.
type Checkout struct {
	Root, Repository string
	HeardAt          time.Time
}

// Checkouts returns all checkouts, latest first.
func (s *Store) Checkouts(ctx context.Context) ([]Checkout, error) {
	const query = `SELECT root, max(repository), max(heard_at) FROM sessions
		WHERE root != '' GROUP BY root ORDER BY 3 DESC`
	scan := func(rows *sql.Rows, c *Checkout) error {
		var at int64
		err := rows.Scan(&c.Root, &c.Repository, &at)
		c.HeardAt = time.UnixMilli(at)
		return err
	}
	return database.Collect(ctx, s.reader, scan, query)
}

// OthersIn returns the latest few sessions in a checkout since a time, leaving out the sessions of one agent.
func (s *Store) OthersIn(ctx context.Context, root, agent string, since time.Time) ([]core.Session, error) {
	// Two ranges of the index skip this agent's own sessions, which "!=" would have to read.
	const query = `SELECT data FROM (
			SELECT rowid AS place, heard_at FROM sessions WHERE root = ?1 AND agent < ?2 AND heard_at > ?3 UNION ALL
			SELECT rowid, heard_at FROM sessions WHERE root = ?1 AND agent > ?2 AND heard_at > ?3
			ORDER BY heard_at DESC LIMIT 8
		) AS latest JOIN sessions ON sessions.rowid = place ORDER BY latest.heard_at DESC`
	return collectJSON[core.Session](ctx, s.reader, query, root, agent, since.UnixMilli())
}

// Milestones returns the entries that make the work graph of these checkouts, latest first.
func (s *Store) Milestones(ctx context.Context, roots []string, before int64, limit int) ([]core.Entry, error) {
	at := int64(math.MaxInt64)
	if before != 0 {
		if err := s.reader.QueryRowContext(ctx, "SELECT at FROM events WHERE seq = ?", before).Scan(&at); err != nil {
			return nil, err
		}
	}
	const query = `SELECT ` + entryColumns + ` FROM events e INDEXED BY milestones` + entryJoins + `
		WHERE e.kind IN ` + milestoneKinds + ` AND (e.at, e.seq) < (?, ?)
			AND e.session IN (SELECT id FROM sessions WHERE root IN (SELECT value FROM json_each(?)))
		ORDER BY e.at DESC, e.seq DESC LIMIT ?`
	return s.entries(ctx, query, at, before, database.JSON(roots), limit)
}

// LatestOf returns a session's latest entries of a kind, latest first, from among its last few thousand.
func (s *Store) LatestOf(ctx context.Context, session string, kind core.EventKind, limit int) ([]core.Entry, error) {
	const query = `SELECT ` + entryColumns + ` FROM events e` + entryJoins + `
		WHERE e.session = ?1 AND e.kind = ?2
			AND e.at >= coalesce((SELECT at FROM events WHERE session = ?1 ORDER BY at DESC LIMIT 1 OFFSET 3000), 0)
		ORDER BY e.at DESC, e.seq DESC LIMIT ?3`
	return s.entries(ctx, query, session, string(kind), limit)
}

// A Step is a prompt or a tool's entry, with only what the work graph shows of it.
type Step struct {
	Seq     int64
	Kind    core.EventKind
	Command string   // the first line of the command that the step starts
	Ran     bool     // the step starts a command
	Changed []string // the files that the step changed
}

// EachStep visits a session's steps from one time on, in order, until visit returns false.
// It is several times as quick as [Store.EachEntry], since it decodes next to nothing.
func (s *Store) EachStep(ctx context.Context, session string, from time.Time, visit func(Step) bool) error {
	rows, err := s.reader.QueryContext(ctx, `SELECT seq, kind, CASE kind
			WHEN 'tool-started' THEN iif(data ->> '$.call.kind' = 'run', coalesce(data ->> '$.call.target', ''), NULL)
			WHEN 'tool-finished' THEN iif(data ->> '$.call.kind' = 'edit', data -> '$.call.files', NULL)
			WHEN 'files-changed' THEN data -> '$.call.files' END
		FROM events WHERE session = ? AND at >= ?
			AND kind IN ('prompted', 'tool-started', 'tool-finished', 'tool-failed', 'files-changed')
		ORDER BY at, seq`, session, from.UnixMilli())
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		step, err := scanStep(rows)
		if err != nil || !visit(step) {
			return err
		}
	}
	return rows.Err()
}

// scanStep reads a row of EachStep's query. Its last column is a command, a list of files in JSON, or NULL.
func scanStep(rows *sql.Rows) (step Step, err error) {
	var detail sql.NullString
	err = rows.Scan(&step.Seq, &step.Kind, &detail)
	if err != nil || !detail.Valid {
		return step, err
	}
	if step.Kind == core.ToolStarted {
		step.Ran = true
		step.Command = detail.String
		return step, nil
	}
	err = json.Unmarshal([]byte(detail.String), &step.Changed)
	return step, err
}
