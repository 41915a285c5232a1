package hub

import (
	"context"
	"reflect"
	"sync"

	"skerry/core"
)

const (
	// maxRemembered bounds how many command ids are kept to recognise retries.
	maxRemembered = 4096
	// maxIDLength bounds the length of each.
	maxIDLength = 64
)

// A router passes commands and queries to the features that registered for them.
type router struct {
	actions    map[string]func(context.Context, core.Action) error
	queries    map[string]func(context.Context, core.Query) (any, error)
	terminals  func(context.Context, string, core.Size) (core.Stream, error)
	restrained restrained

	mu      sync.Mutex
	results map[string]func() error // the results of recent commands, by id
	order   []string                // those ids, oldest first
}

// Register makes handlers serve their calls. Call it before the hub has clients.
func (h *Hub) Register(handlers ...core.Handler) {
	for _, handler := range handlers {
		switch {
		case handler.Action != nil:
			h.actions[handler.Name] = handler.Action
		case handler.Query != nil:
			h.queries[handler.Name] = handler.Query
		default:
			h.terminals = handler.Terminal
		}
	}
}

// Send implements [core.Client].
func (h *Hub) Send(ctx context.Context, command core.Command) error {
	name := command.Action.ActionName()
	carryOut, ok := h.actions[name]
	validID := command.ID != "" && len(command.ID) <= maxIDLength
	if !ok || !validID {
		return core.NewMessage("error.unsupported", "Name", name)
	}
	_, harmless := command.Action.(core.Show)
	if !harmless && !h.mayChange(ctx) {
		return core.ErrFromAgent
	}
	caller := core.CallerOf(ctx)
	caller.Via = core.Via(core.FirstLine(string(command.Via)))
	ctx = core.WithCaller(ctx, caller)
	return h.once(command.ID, func() error { return carryOut(ctx, command.Action) })
}

// Ask implements [core.Client].
func (h *Hub) Ask(ctx context.Context, query core.Query, answer any) error {
	ask, ok := h.queries[query.QueryName()]
	if !ok {
		return core.NewMessage("error.unsupported", "Name", query.QueryName())
	}
	value, err := ask(ctx, query)
	if err != nil {
		return err
	}
	target := reflect.ValueOf(answer).Elem()
	target.Set(reflect.ValueOf(value))
	return nil
}

// Open implements [core.Client]. It refuses a caller that an agent has started, since the agent could answer its own
// dialog in the terminal.
func (h *Hub) Open(ctx context.Context, session string, size core.Size) (core.Stream, error) {
	if !h.mayChange(ctx) {
		return nil, core.ErrFromAgent
	}
	return h.terminals(ctx, session, size)
}

// once runs work for the first command with this id. Later commands with the id get the same result.
func (r *router) once(id string, work func() error) error {
	r.mu.Lock()
	result, seen := r.results[id]
	if !seen {
		result = sync.OnceValue(work)
		r.results[id] = result
		r.order = append(r.order, id)
		if len(r.order) > maxRemembered {
			delete(r.results, r.order[0])
			r.order = r.order[1:]
		}
	}
	r.mu.Unlock()
	return result()
}

// mayChange reports whether the caller may send commands. A process that an agent has started may not.
func (h *Hub) mayChange(ctx context.Context) bool {
	caller := core.CallerOf(ctx)
	return !h.Latest().StartedByAgent(caller) && !h.restrained.hasAny(caller.Lineage)
}
