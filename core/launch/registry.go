package launch

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/store"
	"skerry/platform/process"
)

// maxWrappers allows for an agent's program being a script that starts the real one.
const maxWrappers = 3

// A Registry knows which sessions run in Skerry's own terminals. The launcher fills it.
// It stands apart so that the intake and the outbox, which the launcher uses, can read it.
type Registry struct {
	hub      Hub
	store    *store.Store
	arrivals arrivals

	mu        sync.Mutex
	terminals map[string]*hostedTerminal // by terminal
}

// hostedTerminal is a terminal, with what this run of Skerry knows of it. The registry's lock guards it.
type hostedTerminal struct {
	store.Terminal
	conversation adapter.Conversation
	disconnect   context.CancelFunc
	// busy says that whoever is starting or ending it will see to its exit.
	busy      bool
	seenAlive bool // alive, by this run
	activity  activity
	joining   bool
	// family is what it had started when it last ran a command. Once it has died, nothing else leads to those.
	family   []process.ID
	familyAt time.Time
}

// NewRegistry returns a registry with the terminals that were stored.
func NewRegistry(hub Hub, db *store.Store) *Registry {
	r := &Registry{hub: hub, store: db, terminals: map[string]*hostedTerminal{}}
	stored, _ := db.Terminals(context.Background()) // trouble with the store is reported where it is opened
	for _, terminal := range stored {
		r.terminals[terminal.Terminal] = &hostedTerminal{Terminal: terminal}
	}
	return r
}

// terminalOf gives the terminal that a session runs in, or nil. It needs the lock.
func (r *Registry) terminalOf(session string) *hostedTerminal {
	for _, term := range r.terminals {
		if term.Session == session && !term.Lost {
			return term
		}
	}
	return nil
}

// save needs the lock.
func (r *Registry) save(term *hostedTerminal) {
	if err := r.store.SaveTerminal(term.Terminal); err != nil {
		slog.Warn("cannot store a terminal", "error", err)
	}
}

// Conversation gives a session's, if Skerry drives it.
func (r *Registry) Conversation(session string) adapter.Conversation {
	r.mu.Lock()
	defer r.mu.Unlock()
	if term := r.terminalOf(session); term != nil {
		return term.conversation
	}
	return nil
}

// Claim tells whether a hook's session runs in one of Skerry's terminals, and if so adds that to its facts.
// What the agent there has started, such as another agent, is no such session.
func (r *Registry) Claim(facts *core.Facts, hookPID int) {
	r.arrivals.await(facts.Agent)
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.terminals) == 0 {
		return
	}
	lineage, _ := process.Lineage(cmp.Or(facts.Runner.PID, hookPID))
	for _, term := range r.terminals {
		depth := slices.IndexFunc(lineage, func(p process.Info) bool { return p.ID == term.Runner.ID })
		row := r.hub.Session(term.Session)
		if depth < 0 || depth > maxWrappers || term.Agent != facts.Agent || term.Structured ||
			facts.Runner.Unattended && depth > 0 {
			continue
		}
		if row != nil && row.Reports && row.Runner.ID != cmp.Or(facts.Runner.ID, term.Runner.ID) {
			continue
		}
		if facts.Runner.PID == 0 {
			facts.Runner = term.Runner
		}
		facts.Hosting = term.Hosting
		facts.Runner.TmuxSocket = term.Runner.TmuxSocket
		facts.Runner.TmuxPane = term.Runner.TmuxPane
		if row != nil && !row.Reports && row.Native != facts.Native &&
			r.store.Record(r.store.SessionID(facts.Agent, facts.Native)) == nil {
			_ = r.store.Alias(facts.Agent, facts.Native, term.Session) // it holds for this run all the same
		}
		// After /clear and the like, another session is in there.
		if now := r.store.SessionID(facts.Agent, facts.Native); now != term.Session {
			if row != nil && row.Live() {
				_, _ = r.hub.Report(core.Event{Kind: core.SessionEnded, Session: term.Session, At: time.Now()})
			}
			term.Session = now
			r.save(term)
		}
	}
}
