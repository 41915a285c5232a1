package store

import (
	"context"
	"database/sql"
	"errors"

	"skerry/core"
	"skerry/core/store/database"
)

// ErrNoChat means that there is none with that id.
var ErrNoChat = core.NewMessage("chat.gone")

// SaveChat stores the whole of one.
func (s *Store) SaveChat(chat core.Chat) error {
	exchanges := chat.Exchanges
	chat.Exchanges = nil
	_, err := s.writer.Exec(
		"INSERT OR REPLACE INTO chats VALUES (?, ?, ?, ?)",
		chat.ID,
		chat.At.UnixMilli(),
		database.JSON(chat),
		database.JSON(exchanges),
	)
	return err
}

// Chats answers [core.Chats].
func (s *Store) Chats(ctx context.Context, _ core.Chats) ([]core.Chat, error) {
	return database.Collect(
		ctx,
		s.reader,
		func(rows *sql.Rows, chat *core.Chat) error { return rows.Scan(database.JSON(chat)) },
		"SELECT data FROM chats ORDER BY at DESC",
	)
}

// Chat gives the whole of one.
func (s *Store) Chat(ctx context.Context, id string) (chat core.Chat, err error) {
	err = s.reader.QueryRowContext(ctx, "SELECT data, exchanges FROM chats WHERE id = ?", id).
		Scan(database.JSON(&chat), database.JSON(&chat.Exchanges))
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNoChat
	}
	return chat, err
}

// DeleteChat removes one.
func (s *Store) DeleteChat(id string) error {
	_, err := s.writer.Exec("DELETE FROM chats WHERE id = ?", id)
	return err
}
