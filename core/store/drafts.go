package store

import (
	"context"
	"database/sql"
	"time"

	"skerry/core"
	"skerry/core/store/database"
)

// How many earlier prompts are kept, and how many are read from a session's log.
const (
	mostEarlierPrompts = 100
	mostLoggedPrompts  = 30
)

// Drafts answers [core.Drafts].
func (s *Store) Drafts(ctx context.Context, _ core.Drafts) ([]core.Draft, error) {
	return collectJSON[core.Draft](ctx, s.reader, "SELECT data FROM drafts")
}

// SaveDraft replaces a session's draft, or removes it if it is empty.
func (s *Store) SaveDraft(draft core.Draft, at time.Time) error {
	if draft.Empty() {
		return s.execNow("DELETE FROM drafts WHERE session = ?", draft.Session)
	}
	const save = "INSERT OR REPLACE INTO drafts VALUES (?, ?, ?)"
	return s.execNow(save, draft.Session, at.UnixMilli(), database.JSON(draft))
}

// KeepPrompt adds a prompt, or makes it the newest. Only the newest of those that are not saved are kept.
func (s *Store) KeepPrompt(prompt core.Prompt, at time.Time) error {
	const keep = `INSERT INTO prompts VALUES (?1, ?2, iif(?3, 'saved', 'sent'), ?4) ON CONFLICT (id) DO UPDATE
		SET at = excluded.at, text = excluded.text, state = iif(state = 'saved', state, excluded.state)`
	if err := s.execNow(keep, core.Digest(prompt.Text), at.UnixMilli(), prompt.Saved, prompt.Text); err != nil {
		return err
	}
	const trim = `DELETE FROM prompts WHERE id IN
		(SELECT id FROM prompts WHERE state = 'sent' ORDER BY at DESC, rowid DESC LIMIT -1 OFFSET ?)`
	return s.execNow(trim, mostEarlierPrompts)
}

// DeletePrompt makes a saved prompt an earlier one, and deletes any other.
func (s *Store) DeletePrompt(text string, at time.Time) error {
	const remove = `INSERT INTO prompts VALUES (?, ?, 'deleted', '') ON CONFLICT (id) DO UPDATE
		SET at = excluded.at, state = iif(state = 'saved', 'sent', 'deleted'), text = iif(state = 'saved', text, '')`
	return s.execNow(remove, core.Digest(text), at.UnixMilli())
}

// Prompts answers [core.Prompts].
func (s *Store) Prompts(ctx context.Context, q core.Prompts) ([]core.Prompt, error) {
	type row struct{ id, state, text string }
	scan := func(rows *sql.Rows, r *row) error { return rows.Scan(&r.id, &r.state, &r.text) }
	kept, err := database.Collect(ctx, s.reader, scan, "SELECT id, state, text FROM prompts ORDER BY at DESC, rowid DESC")
	if err != nil {
		return nil, err
	}
	texts, err := s.loggedPrompts(ctx, q.Session)
	if err != nil {
		return nil, err
	}
	states := map[string]string{}
	for _, r := range kept {
		states[r.id] = r.state
		texts = append(texts, r.text)
	}
	prompts := []core.Prompt{}
	listed := map[string]bool{"": true, core.Erased: true}
	for _, text := range texts {
		state := states[core.Digest(text)]
		if !listed[text] && state != "deleted" {
			prompts = append(prompts, core.Prompt{Text: text, Saved: state == "saved"})
		}
		listed[text] = true
	}
	return prompts, nil
}

// loggedPrompts returns a session's latest prompts, however they were given. It leaves out briefs, which the user did
// not write, and prompts of which only the beginning is left.
func (s *Store) loggedPrompts(ctx context.Context, session string) ([]string, error) {
	const query = `SELECT text FROM (SELECT events.at, seq,
			iif(events.data ->> 'has_body', bodies.data ->> 'text', events.data ->> 'text') AS text
			FROM events LEFT JOIN bodies USING (seq)
			WHERE session = ? AND kind = 'prompted' AND events.data ->> 'subagent' IS NULL)
		WHERE NOT instr(text, ?) ORDER BY at DESC, seq DESC LIMIT ?`
	return collectValues[string](ctx, s.reader, query, session, core.BriefMark, mostLoggedPrompts)
}

// ForgetTyped removes the earlier prompts from before a time, and the drafts, comments and pull requests of sessions
// that are gone. Saved prompts stay.
func (s *Store) ForgetTyped(before time.Time) error {
	const forget = `DELETE FROM prompts WHERE at < ?1 AND state != 'saved';
		DELETE FROM drafts WHERE at < ?1 AND session NOT IN (SELECT id FROM sessions);
		DELETE FROM comments WHERE at < ?1 AND session NOT IN (SELECT id FROM sessions);
		DELETE FROM pulls WHERE session NOT IN (SELECT id FROM sessions)`
	return s.execNow(forget, before.UnixMilli())
}

// EraseTyped removes every draft, prompt and comment.
func (s *Store) EraseTyped() error {
	return s.execNow("DELETE FROM prompts; DELETE FROM drafts; DELETE FROM comments")
}

func (s *Store) execNow(statement string, args ...any) error {
	return s.writeNow(func() error {
		_, err := s.writer.Exec(statement, args...)
		return err
	})
}
