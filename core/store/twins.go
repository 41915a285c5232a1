package store

import (
	"crypto/sha256"
	"database/sql"
	"database/sql/driver"
	"encoding/binary"
	"errors"
	"strings"
	"time"

	"modernc.org/sqlite"

	"skerry/core"
	"skerry/core/store/database"
)

// A source is who has told of an entry.
type source int

const (
	fromHook source = 1 << iota
	fromTranscript
)

// What pair gives in place of a seq.
const (
	unpaired   = 0
	superseded = -1
)

// Two entries without an id are one only if they are this close. A call's id holds for good.
const (
	textWindow = 5 * time.Minute
	endWindow  = 30 * time.Second
	callWindow = 365 * 24 * time.Hour
)

// Migration 2 calls this, for the entries that are already there.
func init() {
	sqlite.MustRegisterDeterministicScalarFunction(
		"twin_of",
		3,
		func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
			var entry core.Entry
			err := database.JSON(&entry).Scan(args[2])
			entry.Session, _ = args[0].(string)
			kind, _ := args[1].(string)
			entry.Kind = core.EventKind(kind)
			return twinOf(entry), err
		},
	)
}

// twinOf is equal for a hook's and a transcript's account of one thing, and 0 for
// what only one of them tells. A tool's end has its start's twin plus one.
func twinOf(e core.Entry) int64 {
	hash := func(family, key string) int64 {
		sum := sha256.Sum256([]byte(e.Session + "\x00" + family + "\x00" + key))
		return int64(binary.BigEndian.Uint64(sum[:])>>2) &^ 1
	}
	switch e.Kind {
	case core.ToolStarted, core.ToolFinished, core.ToolFailed:
		if e.Call.ID == "" {
			return 0
		}
		if e.Kind == core.ToolStarted {
			return hash("call", e.Call.ID)
		}
		return hash("call", e.Call.ID) + 1
	case core.Prompted, core.Replied:
		return hash(string(e.Kind), strings.Join(strings.Fields(core.Headline(e.Text)), " "))
	case core.TurnDone, core.TurnParked:
		return hash("end", "")
	case core.TurnFailed, core.Interrupted, core.Compacted:
		return hash(string(e.Kind), "")
	default:
		return 0
	}
}

// pair merges an entry with the other source's account of it. Hooks win, unless
// they cannot tell whether a tool succeeded. It gives the seq if this entry did.
func (s *Store) pair(tx *sql.Tx, entry core.Entry, twin int64, from source) (int64, error) {
	if twin == 0 {
		return unpaired, nil
	}
	window, other := endWindow, from
	if entry.Call.ID != "" {
		window = callWindow
		other = from & fromHook // a transcript may tell of one call twice
	} else if entry.Kind == core.Prompted || entry.Kind == core.Replied {
		window = textWindow
	}
	var seq int64
	var told source
	var unsure bool
	err := tx.Stmt(s.statements.twin).
		QueryRow(twin, int(other), entry.At.UnixMilli(), window.Milliseconds()).
		Scan(&seq, &told, &unsure)
	if errors.Is(err, sql.ErrNoRows) {
		return unpaired, nil
	} else if err != nil {
		return 0, err
	}
	if entry.Unsure || !unsure && from != fromHook {
		_, err = tx.Stmt(s.statements.addSource).Exec(int(from), seq)
		return superseded, err
	}
	_, err = tx.Exec(
		"UPDATE events SET source = source | ?, kind = ?, data = ? WHERE seq = ?",
		int(from),
		string(entry.Kind),
		database.JSON(withoutColumns(entry)),
		seq,
	)
	return seq, err
}
