package store

import (
	"context"
	"database/sql"
	"errors"

	"skerry/core"
	"skerry/core/store/database"
)

// ErrNoChat means that there is no chat with that id.
var ErrNoChat = core.NewMessage("chat.gone")

// SaveChat adds or replaces a chat, with its exchanges.
func (s *Store) SaveChat(chat core.Chat) error {
	exchanges := chat.Exchanges
	chat.Exchanges = nil
	const query = "INSERT OR REPLACE INTO chats VALUES (?, ?, ?, ?)"
	_, err := s.writer.Exec(query, chat.ID, chat.At.UnixMilli(), database.JSON(chat), database.JSON(exchanges))
	return err
}

// Chats answers [core.Chats].
func (s *Store) Chats(ctx context.Context, _ core.Chats) ([]core.Chat, error) {
	return collectJSON[core.Chat](ctx, s.reader, "SELECT data FROM chats ORDER BY at DESC")
}

// Chat returns a chat, with its exchanges.
func (s *Store) Chat(ctx context.Context, id string) (chat core.Chat, err error) {
	row := s.reader.QueryRowContext(ctx, "SELECT data, exchanges FROM chats WHERE id = ?", id)
	err = row.Scan(database.JSON(&chat), database.JSON(&chat.Exchanges))
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNoChat
	}
	return chat, err
}

// DeleteChat removes a chat.
func (s *Store) DeleteChat(id string) error {
	_, err := s.writer.Exec("DELETE FROM chats WHERE id = ?", id)
	return err
}
