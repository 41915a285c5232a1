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

// A source is where an entry came from. An entry that both sources have reported has both bits.
type source int

const (
	fromHook source = 1 << iota
	fromTranscript
)

// pair returns these values in place of a seq.
const (
	unpaired   = 0  // the log has no twin of the entry
	superseded = -1 // the log has a twin, which stays as it is
)

// Two entries without an id are twins only if they are this close in time. A call's id matches at any distance.
const (
	textWindow = 5 * time.Minute
	endWindow  = 30 * time.Second
	callWindow = 365 * 24 * time.Hour
)

// init registers twin_of, which is twinOf for SQL. Migration 2 calls it for the entries that are already there.
func init() {
	twin := func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
		var entry core.Entry
		err := database.JSON(&entry).Scan(args[2])
		entry.Session, _ = args[0].(string)
		kind, _ := args[1].(string)
		entry.Kind = core.EventKind(kind)
		return twinOf(entry), err
	}
	sqlite.MustRegisterDeterministicScalarFunction("twin_of", 3, twin)
}

// twinOf returns a key that is equal for twins, which are a hook's entry and a transcript's entry about the same
// thing. It is 0 for what only one source reports. The key of a tool's end is the key of its start plus one.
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
		firstLine := strings.Join(strings.Fields(core.FirstLine(e.Text)), " ")
		return hash(string(e.Kind), firstLine)
	case core.TurnDone, core.AwaitingSubagents:
		return hash("end", "")
	case core.TurnFailed, core.Interrupted, core.Compacted:
		return hash(string(e.Kind), "")
	default:
		return 0
	}
}

// pair merges an entry with its twin in the log. The hook's entry wins, unless the hook cannot tell whether a tool
// succeeded. pair returns the twin's seq if this entry has replaced it, and otherwise superseded or unpaired.
func (s *Store) pair(tx *sql.Tx, entry core.Entry, twin int64, from source) (int64, error) {
	if twin == 0 {
		return unpaired, nil
	}
	window := endWindow
	excluded := from // an entry from one of these sources is no twin
	if entry.Call.ID != "" {
		window = callWindow
		excluded = from & fromHook // a transcript may report one call twice
	} else if entry.Kind == core.Prompted || entry.Kind == core.Replied {
		window = textWindow
	}
	var seq int64
	var twinSource source
	var twinUnsure bool
	found := tx.Stmt(s.statements.twin).QueryRow(twin, int(excluded), entry.At.UnixMilli(), window.Milliseconds())
	err := found.Scan(&seq, &twinSource, &twinUnsure)
	if errors.Is(err, sql.ErrNoRows) {
		return unpaired, nil
	}
	if err != nil {
		return 0, err
	}
	entryWins := !entry.Unsure && (from == fromHook || twinUnsure)
	if !entryWins {
		_, err = tx.Stmt(s.statements.addSource).Exec(int(from), seq)
		return superseded, err
	}
	const replace = "UPDATE events SET source = source | ?, kind = ?, data = ? WHERE seq = ?"
	_, err = tx.Exec(replace, int(from), string(entry.Kind), database.JSON(withoutColumns(entry)), seq)
	return seq, err
}
