package codex

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"skerry/agents/codex/appserver"
	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/core/adapter"
)

// attachTimeout is how long a hook waits to learn whether the daemon will ask in its place.
const attachTimeout = time.Second

// A conversation is one thread on an app-server.
type conversation struct {
	conn       *appserver.Conn
	sink       adapter.Sink
	ctx        context.Context
	done       chan struct{}
	thread     string
	model      string
	cwd        string
	transcript string // of its transcript
	// attached says that the thread is the user's own, of which hooks tell all but its requests.
	attached bool

	leftPlanning atomic.Bool // and the server has yet to be told

	mu        sync.Mutex
	turn      string // the one that is under way
	planning  bool
	subagents map[string]bool
	unechoed  []string // prompts that have been logged, and that the server has yet to repeat

	// Only the goroutine that reads touches these.
	openRequests map[string]context.CancelFunc
	startedCalls map[string]core.Call // that have started, by item
	stream       stream
	reply        string
	plan         string
	dropPlan     context.CancelFunc
}

func openConversation(
	ctx, opening context.Context,
	socket, method string,
	params payload.Fields,
	sink adapter.Sink,
) (*conversation, payload.Fields, error) {
	conn, err := appserver.Dial(opening, socket)
	if err != nil {
		return nil, nil, err
	}
	opened, err := conn.Call(opening, method, params)
	if err != nil {
		conn.Close()
		return nil, nil, err
	}
	c := &conversation{
		conn:       conn,
		sink:       sink,
		ctx:        ctx,
		done:       make(chan struct{}),
		thread:     opened.Object("thread").Text("id"),
		transcript: opened.Object("thread").Text("path"),
		model: opened.Text(
			"model",
		),
		cwd:          opened.Text("cwd"),
		openRequests: map[string]context.CancelFunc{},
		startedCalls: map[string]core.Call{},
		subagents:    map[string]bool{},
		dropPlan:     func() {},
	}
	return c, opened, nil
}

// Attach implements [adapter.RequestAttacher]. It leaves with the turn, since the daemon keeps a thread loaded while anyone listens.
func (Agent) Attach(ctx context.Context, session core.Session, sink adapter.Sink) (<-chan struct{}, error) {
	opening, cancel := context.WithTimeout(ctx, attachTimeout)
	defer cancel()
	if !daemonHas(opening, session) {
		return nil, core.NewMessage("talk.cannotReach")
	}
	c, _, err := openConversation(
		ctx,
		opening,
		daemonSocket(session),
		"thread/resume",
		payload.Fields{"threadId": session.Native, "excludeTurns": true},
		sink,
	)
	if err != nil {
		return nil, err
	}
	c.attached = true
	go c.read()
	return c.done, nil
}

// daemonHas tells the daemon's threads from those of another app-server, such as an editor's, which it would try to load.
func daemonHas(ctx context.Context, session core.Session) bool {
	loaded, _ := callDaemon(ctx, session, "thread/loaded/list", payload.Fields{})
	return slices.Contains(loaded.Texts("data"), session.Native)
}

// Converse implements [adapter.ServerDriver].
func (Agent) Converse(
	ctx context.Context,
	socket string,
	start adapter.LaunchSpec,
	sink adapter.Sink,
) (adapter.Conversation, error) {
	method := "thread/start"
	params := payload.Fields{}
	if start.Resume != "" {
		method = "thread/resume"
		params = payload.Fields{
			"threadId":         start.Resume,
			"excludeTurns":     true,
			"initialTurnsPage": payload.Fields{"limit": 1, "itemsView": "full"},
		}
	}
	mode := modes[start.Mode]
	for name, value := range map[string]string{"cwd": start.Folder, "model": start.Model, "sandbox": mode[0], "approvalPolicy": mode[1]} {
		if value != "" && !start.Rejoin {
			params[name] = value
		}
	}
	if start.Mode == core.ReviewMode && !start.Rejoin {
		settings, err := withoutServers(ctx, socket, start.Folder)
		params["config"] = settings
		if err != nil {
			return nil, err
		}
	}
	c, opened, err := openConversation(ctx, ctx, socket, method, params, sink)
	if err != nil && start.Rejoin && !start.Spoken { // a thread that has had no turn cannot be resumed
		start.Resume = ""
		start.Rejoin = false
		return Agent{}.Converse(ctx, socket, start, sink)
	} else if err != nil {
		return nil, err
	}
	c.planning = start.Mode == planMode
	events := []core.Event{
		{Kind: core.SessionStarted, Facts: core.Facts{Native: c.thread, Model: c.model, Transcript: c.transcript}},
	}
	if start.Rejoin {
		events[0].Kind = core.Heard
		events = append(events, c.catchUp(opened.Object("initialTurnsPage").Objects("data"), start.Busy)...)
	}
	sink.Tell(events...)
	for _, turn := range opened.Object("initialTurnsPage").Objects("data") {
		for _, item := range turn.Objects("items") {
			if start.Rejoin && c.planning && item.Text("type") == "plan" && turn.Text("status") == "completed" {
				c.plan = item.Text("text")
			}
		}
	}
	go c.read()
	return c, nil
}

// catchUp tells what became of the latest turn while Skerry was away. The server then repeats its open requests.
func (c *conversation) catchUp(turns []payload.Fields, wasBusy bool) []core.Event {
	switch {
	case len(turns) > 0 && turns[0].Text("status") == "inProgress":
		c.turn = turns[0].Text("id")
		return []core.Event{{Kind: core.Prompted}, {Kind: core.Resumed}}
	case len(turns) > 0 && wasBusy:
		return []core.Event{c.turnEnded(turns[0])}
	}
	return nil
}

func (c *conversation) Done() <-chan struct{} { return c.done }

func (c *conversation) read() {
	defer close(c.done)
	ctx, leave := context.WithCancel(c.ctx)
	defer leave()
	context.AfterFunc(ctx, c.conn.Close)
	c.offerPlan(ctx)
	for {
		select {
		case <-c.stream.due:
			c.sink.Tell(c.stream.flush())
		case m, open := <-c.conn.Messages:
			own := m.Params.Text("threadId") == c.thread
			switch {
			case !open || c.attached && own && m.Method == "turn/completed":
				return
			case m.Method == "serverRequest/resolved":
				c.closeRequest(m.Params["requestId"])
			case c.attached && !own:
			case m.ID != nil:
				c.ask(ctx, m)
			default:
				if events := c.notificationEvents(ctx, m); len(events) > 0 && !c.attached {
					c.sink.Tell(events...)
				}
				if own && m.Method == "turn/completed" && m.Params.Object("turn").Text("status") == "completed" {
					c.offerPlan(ctx)
				}
			}
		}
	}
}

func (c *conversation) Say(ctx context.Context, text string, images []string) error {
	input := []payload.Fields{{"type": "text", "text": text}}
	for _, image := range images {
		input = append(input, payload.Fields{"type": "localImage", "path": image})
	}
	c.mu.Lock()
	turn := c.turn
	mode := map[bool]string{true: planMode, false: "default"}[c.planning]
	c.unechoed = append(c.unechoed, text)
	c.mu.Unlock()
	c.sink.Tell(core.Event{Kind: core.Prompted, Text: text}) // which waits for its checkpoint
	if turn != "" {
		_, err := c.conn.Call(ctx, "turn/steer", payload.Fields{"threadId": c.thread, "expectedTurnId": turn, "input": input})
		if c.currentTurn() == turn || err == nil {
			return err
		}
	}
	params := payload.Fields{"threadId": c.thread, "input": input}
	if mode == planMode || c.leftPlanning.Swap(false) {
		params["collaborationMode"] = payload.Fields{"mode": mode, "settings": payload.Fields{"model": c.model}}
	}
	_, err := c.conn.Call(ctx, "turn/start", params)
	if err != nil {
		c.sink.Tell(core.Event{Kind: core.TurnFailed, Text: err.Error()})
	}
	return err
}

func (c *conversation) currentTurn() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.turn
}

// Interrupt also ends its subagents' turns, and the commands that any of them has left running.
func (c *conversation) Interrupt(ctx context.Context) (err error) {
	c.mu.Lock()
	turns := map[string]string{c.thread: c.turn}
	for thread := range c.subagents {
		turns[thread] = ""
	}
	c.mu.Unlock()
	for thread, turn := range turns {
		if turn == "" {
			about, _ := c.conn.Call(
				ctx,
				"thread/resume",
				payload.Fields{"threadId": thread, "excludeTurns": true, "initialTurnsPage": payload.Fields{"limit": 1}},
			)
			for _, latest := range about.Object("initialTurnsPage").Objects("data") {
				turn = map[string]string{"inProgress": latest.Text("id")}[latest.Text("status")]
			}
		}
		if turn != "" {
			_, failed := c.conn.Call(ctx, "turn/interrupt", payload.Fields{"threadId": thread, "turnId": turn})
			err = errors.Join(err, failed)
		}
		_, _ = c.conn.Call(
			ctx,
			"thread/backgroundTerminals/clean",
			payload.Fields{"threadId": thread},
		) // one that has been closed has none
	}
	return err
}

// setSubagentActive notes whether a subagent is at work, and reports whether that is news.
func (c *conversation) setSubagentActive(thread string, active bool) (changed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	changed = c.subagents[thread] != active
	delete(c.subagents, thread)
	if active {
		c.subagents[thread] = true
	}
	return changed
}

// offerPlan does what Codex's own screen does after a turn that ends with a plan.
func (c *conversation) offerPlan(ctx context.Context) {
	if c.plan == "" {
		return
	}
	decided := c.sink.Ask(core.Event{Kind: core.Asked, Text: c.plan, Wait: core.WaitApart})
	waiting, drop := context.WithCancel(ctx)
	c.plan = ""
	c.dropPlan = drop
	go func() {
		defer drop()
		switch d := decided(waiting); d.Verdict {
		case core.Allowed:
			c.mu.Lock()
			c.planning = false
			c.mu.Unlock()
			c.leftPlanning.Store(true)
			c.sink.Tell(core.Event{Kind: core.Heard, Facts: core.Facts{Mode: "default"}})
			_ = c.Say(ctx, "Implement the plan.", nil) // which tells of its own failure
		case core.Denied:
			_ = c.Say(ctx, cmp.Or(d.Reason, "Do not implement this plan."), nil)
		default:
		}
	}()
}
