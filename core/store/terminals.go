package store

import (
	"context"
	"database/sql"

	"skerry/core"
	"skerry/core/store/database"
)

// A Terminal is one that Skerry has started.
type Terminal struct {
	core.Hosting
	Session string             `json:"session"` // the one that is in it now
	Agent   string             `json:"agent"`
	Runner  core.Runner        `json:"runner"` // the process that Skerry started
	Choices core.LaunchChoices `json:"choices"`
	Lost    bool               `json:"lost,omitempty"`
}

// Terminals gives them all.
func (s *Store) Terminals(ctx context.Context) ([]Terminal, error) {
	return database.Collect(
		ctx,
		s.reader,
		func(rows *sql.Rows, t *Terminal) error { return rows.Scan(database.JSON(t)) },
		"SELECT data FROM terminals",
	)
}

// SaveTerminal adds or replaces one.
func (s *Store) SaveTerminal(t Terminal) error {
	return s.writeSoon("INSERT OR REPLACE INTO terminals VALUES (?, ?)", t.Terminal, database.JSON(t))
}

// DeleteTerminal forgets one.
func (s *Store) DeleteTerminal(id string) error {
	return s.writeSoon("DELETE FROM terminals WHERE id = ?", id)
}

// SessionID gives the id of an agent's conversation on this machine.
func (s *Store) SessionID(agent, native string) string {
	named := core.SessionID(s.machine, agent, native)
	if session, aliased := s.aliases.Load(named); aliased {
		return session.(string)
	}
	return named
}

// Alias makes a conversation that of an existing session.
func (s *Store) Alias(agent, native, session string) error {
	named := core.SessionID(s.machine, agent, native)
	s.aliases.Store(named, session)
	return s.writeSoon("INSERT OR REPLACE INTO aliases VALUES (?, ?)", named, session)
}

func (s *Store) loadAliases() error {
	pairs, err := database.Collect(
		context.Background(),
		s.reader,
		func(rows *sql.Rows, pair *[2]string) error { return rows.Scan(&pair[0], &pair[1]) },
		"SELECT named, session FROM aliases",
	)
	for _, pair := range pairs {
		s.aliases.Store(pair[0], pair[1])
	}
	return err
}

// Remembered is what the launcher was last used with.
type Remembered struct {
	Agent   string                        `json:"agent"`
	Choices map[string]core.LaunchChoices `json:"choices"`
}

// Remembered gives it, or the zero value.
func (s *Store) Remembered() (r Remembered) {
	_ = s.reader.QueryRow("SELECT value FROM meta WHERE key = 'launcher'").Scan(database.JSON(&r))
	return r
}

// Remember stores the choices for an agent, as the latest.
func (s *Store) Remember(agent string, choices core.LaunchChoices) error {
	r := s.Remembered()
	r.Agent = agent
	if r.Choices == nil {
		r.Choices = map[string]core.LaunchChoices{}
	}
	r.Choices[agent] = choices
	_, err := s.writer.Exec("INSERT OR REPLACE INTO meta VALUES ('launcher', ?)", database.JSON(r))
	return err
}

// DeleteSession removes one whose program never got going, and so has logged nothing to search.
func (s *Store) DeleteSession(id string) error {
	s.reader.catchUp() // or its row would be saved afterwards
	_, err := s.writer.Exec("DELETE FROM sessions WHERE id = ?", id)
	return err
}
