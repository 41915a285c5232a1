package store

import (
	"context"
	"database/sql"

	"skerry/core"
	"skerry/core/store/database"
)

// A Terminal is a terminal that Skerry has started.
type Terminal struct {
	core.Hosting
	Session string             `json:"session"` // the session that is in the terminal at present
	Agent   string             `json:"agent"`
	Runner  core.Runner        `json:"runner"` // the process that Skerry started
	Choices core.LaunchChoices `json:"choices"`
	Lost    bool               `json:"lost,omitempty"`
}

// Terminals returns all terminals.
func (s *Store) Terminals(ctx context.Context) ([]Terminal, error) {
	return collectJSON[Terminal](ctx, s.reader, "SELECT data FROM terminals")
}

// SaveTerminal adds or replaces a terminal.
func (s *Store) SaveTerminal(t Terminal) error {
	return s.writeSoon("INSERT OR REPLACE INTO terminals VALUES (?, ?)", t.Terminal, database.JSON(t))
}

// DeleteTerminal removes a terminal.
func (s *Store) DeleteTerminal(id string) error {
	return s.writeSoon("DELETE FROM terminals WHERE id = ?", id)
}

// SessionID returns the id of an agent's conversation on this machine.
func (s *Store) SessionID(agent, native string) string {
	named := core.SessionID(s.machine, agent, native)
	if session, aliased := s.aliases.Load(named); aliased {
		return session.(string)
	}
	return named
}

// Alias makes [Store.SessionID] return the id of an existing session for an agent's conversation.
func (s *Store) Alias(agent, native, session string) error {
	named := core.SessionID(s.machine, agent, native)
	s.aliases.Store(named, session)
	return s.writeSoon("INSERT OR REPLACE INTO aliases VALUES (?, ?)", named, session)
}

func (s *Store) loadAliases() error {
	type alias struct{ named, session string }
	scan := func(rows *sql.Rows, a *alias) error { return rows.Scan(&a.named, &a.session) }
	aliases, err := database.Collect(context.Background(), s.reader, scan, "SELECT named, session FROM aliases")
	for _, a := range aliases {
		s.aliases.Store(a.named, a.session)
	}
	return err
}

// Remembered is what the launcher was last used with.
type Remembered struct {
	Agent   string                        `json:"agent"`
	Choices map[string]core.LaunchChoices `json:"choices"`
}

// LauncherChoices returns what the launcher was last used with, or the zero value.
func (s *Store) LauncherChoices() (r Remembered) {
	_ = s.reader.QueryRow("SELECT value FROM meta WHERE key = 'launcher'").Scan(database.JSON(&r))
	return r
}

// SaveLauncherChoices stores the launcher's choices for an agent, and makes that agent the last used.
func (s *Store) SaveLauncherChoices(agent string, choices core.LaunchChoices) error {
	r := s.LauncherChoices()
	r.Agent = agent
	if r.Choices == nil {
		r.Choices = map[string]core.LaunchChoices{}
	}
	r.Choices[agent] = choices
	_, err := s.writer.Exec("INSERT OR REPLACE INTO meta VALUES ('launcher', ?)", database.JSON(r))
	return err
}

// DeleteSession removes a session whose program never started, and which so has nothing in the search index.
func (s *Store) DeleteSession(id string) error {
	s.reader.catchUp() // or the session's row could be saved after its deletion
	_, err := s.writer.Exec("DELETE FROM sessions WHERE id = ?", id)
	return err
}
