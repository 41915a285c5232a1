package store

import (
	"context"
	"database/sql"
	"time"

	"skerry/core"
	"skerry/core/store/database"
)

// An agent logs a message within this time of its sending.
const messageWindow = 10 * time.Minute

// MarkMessage marks the prompts that came of a message, so that they can be erased after its parcel has gone.
// A prompt is known by its first line, as a hook's and a transcript's are.
func (s *Store) MarkMessage(session, words string, sentAt time.Time) error {
	twin := twinOf(core.Entry{Session: session, Kind: core.Prompted, Text: words})
	// The prompt may be only in the journal so far, which a transaction first has saved.
	return s.transact(func(tx *sql.Tx) error {
		_, err := tx.Exec(
			"UPDATE events SET data = json_set(data, '$.message', 1) WHERE twin = ? AND at BETWEEN ? AND ?",
			twin, sentAt.Add(-2*time.Second).UnixMilli(), sentAt.Add(messageWindow).UnixMilli())
		return err
	})
}

const markedPrompts = "FROM events WHERE kind = 'prompted' AND data ->> 'message'"

// nearPrompts are those of all sessions from about the time of one that is given, with the same first line.
// A fork's transcript repeats its parent's prompts with their times.
const nearPrompts = "kind IN " + milestoneKinds + ` AND kind = 'prompted' AND at BETWEEN ?1 - ?2 AND ?1 + ?2
	AND twin = twin_of(session, kind, json_object('text', ?3))`

// MarkRepeats marks the copies that forks have of the marked prompts.
func (s *Store) MarkRepeats(ctx context.Context) error {
	type prompt struct {
		at   int64
		text string
	}
	prompts, err := database.Collect(ctx, s.reader, func(rows *sql.Rows, p *prompt) error {
		return rows.Scan(&p.at, &p.text)
	}, "SELECT at, data ->> 'text' "+markedPrompts)
	for i := 0; err == nil && i < len(prompts); i++ {
		_, err = s.writer.Exec("UPDATE events SET data = json_set(data, '$.message', 1) WHERE "+nearPrompts,
			prompts[i].at, textWindow.Milliseconds(), prompts[i].text)
	}
	return err
}

// blankErased takes the text from the imported prompts that are a fork's copies of erased messages, and gives them.
func (s *Store) blankErased(tx *sql.Tx, rows []row) (core.Headlines, error) {
	lines := core.Headlines{}
	find := tx.Stmt(s.statements.erased)
	for i := range rows {
		if rows[i].entry.Kind != core.Prompted {
			continue
		}
		entry := rows[i].entry
		var erased bool
		err := find.QueryRow(entry.At.UnixMilli(), textWindow.Milliseconds(), entry.Text, entry.Session, core.Erased).
			Scan(&erased)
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

// findErased looks no further for a prompt that is newer than every erased message, as most are.
const findErased = `SELECT CASE WHEN ?1 - ?2 <= (SELECT CAST(value AS INTEGER) FROM meta WHERE key = 'last-erased-message')
	THEN EXISTS (SELECT 1 FROM events WHERE session != ?4 AND data ->> 'text' = ?5 AND ` + nearPrompts + ") ELSE 0 END"

// MarkedMessages gives the first lines of the prompts that [Store.MarkMessage] has marked.
func (s *Store) MarkedMessages(ctx context.Context) (core.Headlines, error) {
	prompts, err := database.Collect(ctx, s.reader, func(rows *sql.Rows, prompt *core.Entry) error {
		return rows.Scan(&prompt.Session, &prompt.Text)
	}, "SELECT session, data ->> 'text' "+markedPrompts)
	marked := core.Headlines{}
	for _, prompt := range prompts {
		marked.Add(prompt.Session, prompt.Text)
	}
	return marked, err
}

// ForgetMessages removes the texts of the marked prompts, and the names of the files that were given.
// That they were sent stays in the log. The rows of ended sessions lose the lines that are named.
func (s *Store) ForgetMessages(ctx context.Context, lines core.Headlines) error {
	for session := range lines {
		err := s.transact(func(tx *sql.Tx) error {
			return s.amendPast(tx, session, func(record *core.SessionRecord) bool { return lines.Blank(&record.Session) })
		})
		if err != nil {
			return err
		}
	}
	// The log is searched apart from the writing connection, which hooks wait for.
	entries, err := database.Collect(ctx, s.reader, func(rows *sql.Rows, seq *int64) error { return rows.Scan(seq) },
		"SELECT seq "+markedPrompts+" OR kind = 'given' AND data ->> 'text' != ?", core.Erased)
	for i := 0; err == nil && i < len(entries); i++ {
		err = s.transact(func(tx *sql.Tx) error {
			_, err := tx.Exec(`INSERT INTO meta SELECT 'last-erased-message', at FROM events WHERE seq = ?1
					ON CONFLICT (key) DO UPDATE SET value = max(CAST(value AS INTEGER), CAST(excluded.value AS INTEGER));
				DELETE FROM bodies WHERE seq = ?1;
				UPDATE events SET data = json_remove(json_set(data, '$.text', ?2), '$.message') WHERE seq = ?1`,
				entries[i], core.Erased)
			return err
		})
	}
	return err
}
