package store

import (
	"context"
	"database/sql"
	"time"

	"skerry/core"
	"skerry/core/store/database"
)

// messageWindow is how soon an agent logs a message after it was sent.
const messageWindow = 10 * time.Minute

// MarkMessage marks the prompts that came from a message, so that they can be erased after its outbox item has gone.
// A prompt is recognised by its first line, as when a hook's prompt is paired with a transcript's.
func (s *Store) MarkMessage(session, text string, sentAt time.Time) error {
	const mark = "UPDATE events SET data = json_set(data, '$.message', 1) WHERE twin = ? AND at BETWEEN ? AND ?"
	twin := twinOf(core.Entry{Session: session, Kind: core.Prompted, Text: text})
	from := sentAt.Add(-2 * time.Second)
	to := sentAt.Add(messageWindow)
	// The prompt may be only in the journal so far. transact has the journal's changes saved first.
	return s.transact(func(tx *sql.Tx) error {
		_, err := tx.Exec(mark, twin, from.UnixMilli(), to.UnixMilli())
		return err
	})
}

const markedPrompts = "FROM events WHERE kind = 'prompted' AND data ->> 'message'"

// nearPrompts picks the prompts of any session that are within ?2 of the time ?1, and have the same first line as the
// text ?3. That finds a fork's copies, since a fork's transcript repeats its parent's prompts with their times.
const nearPrompts = "kind IN " + milestoneKinds + ` AND kind = 'prompted' AND at BETWEEN ?1 - ?2 AND ?1 + ?2
	AND twin = twin_of(session, kind, json_object('text', ?3))`

// MarkRepeats marks the copies that forks have of the marked prompts.
func (s *Store) MarkRepeats(ctx context.Context) error {
	type prompt struct {
		at   int64
		text string
	}
	scan := func(rows *sql.Rows, p *prompt) error { return rows.Scan(&p.at, &p.text) }
	prompts, err := database.Collect(ctx, s.reader, scan, "SELECT at, data ->> 'text' "+markedPrompts)
	if err != nil {
		return err
	}
	const mark = "UPDATE events SET data = json_set(data, '$.message', 1) WHERE " + nearPrompts
	for _, p := range prompts {
		if _, err := s.writer.Exec(mark, p.at, textWindow.Milliseconds(), p.text); err != nil {
			return err
		}
	}
	return nil
}

// blankErased blanks the imported prompts that are a fork's copies of erased messages, and returns their first lines.
func (s *Store) blankErased(tx *sql.Tx, rows []row) (core.Headlines, error) {
	lines := core.Headlines{}
	find := tx.Stmt(s.statements.erased)
	for i := range rows {
		if rows[i].entry.Kind != core.Prompted {
			continue
		}
		entry := rows[i].entry
		var erased bool
		found := find.QueryRow(entry.At.UnixMilli(), textWindow.Milliseconds(), entry.Text, entry.Session, core.Erased)
		err := found.Scan(&erased)
		if erased {
			lines.Add(entry.Session, entry.Text)
			entry.Text = core.Erased
			entry.Body = nil
			rows[i], err = rowOf(entry)
		}
		if err != nil {
			return nil, err
		}
	}
	return lines, nil
}

// findErased asks whether another session has an erased copy of a prompt. It skips the search for a prompt that is
// newer than every erased message, as most are.
const findErased = `SELECT CASE
	WHEN ?1 - ?2 <= (SELECT CAST(value AS INTEGER) FROM meta WHERE key = 'last-erased-message')
	THEN EXISTS (SELECT 1 FROM events WHERE session != ?4 AND data ->> 'text' = ?5 AND ` + nearPrompts + ") ELSE 0 END"

// MarkedMessages returns the first lines of the prompts that [Store.MarkMessage] has marked.
func (s *Store) MarkedMessages(ctx context.Context) (core.Headlines, error) {
	scan := func(rows *sql.Rows, prompt *core.Entry) error { return rows.Scan(&prompt.Session, &prompt.Text) }
	prompts, err := database.Collect(ctx, s.reader, scan, "SELECT session, data ->> 'text' "+markedPrompts)
	marked := core.Headlines{}
	for _, prompt := range prompts {
		marked.Add(prompt.Session, prompt.Text)
	}
	return marked, err
}

// ForgetMessages removes the texts of the marked prompts, and the names of the files that were sent. The log still
// shows that they were sent. The given lines are also blanked in the rows of ended sessions.
func (s *Store) ForgetMessages(ctx context.Context, lines core.Headlines) error {
	blank := func(record *core.SessionRecord) bool { return lines.Blank(&record.Session) }
	for session := range lines {
		err := s.transact(func(tx *sql.Tx) error { return s.amendPast(tx, session, blank) })
		if err != nil {
			return err
		}
	}
	// The log is searched on a reading connection, since hooks wait for the writing connection.
	const query = "SELECT seq " + markedPrompts + " OR kind = 'given' AND data ->> 'text' != ?"
	entries, err := collectValues[int64](ctx, s.reader, query, core.Erased)
	if err != nil {
		return err
	}
	for _, seq := range entries {
		if err := s.transact(func(tx *sql.Tx) error { return eraseMessage(tx, seq) }); err != nil {
			return err
		}
	}
	return nil
}

// eraseMessage removes the text and the body of one entry, and keeps the time of the latest erased message up to date.
func eraseMessage(tx *sql.Tx, seq int64) error {
	const erase = `INSERT INTO meta SELECT 'last-erased-message', at FROM events WHERE seq = ?1
			ON CONFLICT (key) DO UPDATE SET value = max(CAST(value AS INTEGER), CAST(excluded.value AS INTEGER));
		DELETE FROM bodies WHERE seq = ?1;
		UPDATE events SET data = json_remove(json_set(data, '$.text', ?2), '$.message') WHERE seq = ?1`
	_, err := tx.Exec(erase, seq, core.Erased)
	return err
}
