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

// attachTimeout is how long a hook waits to learn whether the daemon will send Skerry the session's requests instead.
const attachTimeout = time.Second

// A conversation is one thread on an app-server.
type conversation struct {
	conn       *appserver.Conn
	sink       adapter.Sink
	ctx        context.Context
	done       chan struct{}
	thread     string
	cwd        string
	transcript string
	// attached says that the user started the thread. Hooks then report everything but its requests.
	attached bool

	leftPlanning atomic.Bool // plan mode is over, and the server has yet to be told

	mu        sync.Mutex
	turn      string // the id of the turn that is under way
	model     string
	planning  bool
	subagents map[string]bool
	unechoed  []string // prompts that have been logged, and that the server has yet to repeat

	// Only the goroutine that runs read uses these fields.
	openRequests map[string]context.CancelFunc
	startedCalls map[string]core.Call // by the id of their item
	stream       stream
	reply        string
	plan         string             // a plan that has yet to be offered to the user
	dropPlan     context.CancelFunc // withdraws the offer of a plan
}

// openConversation connects to a server and starts or resumes a thread, within the context opening. The conversation
// then lasts as long as ctx. The server's answer is returned too.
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
		conn:         conn,
		sink:         sink,
		ctx:          ctx,
		done:         make(chan struct{}),
		thread:       opened.Object("thread").Text("id"),
		transcript:   opened.Object("thread").Text("path"),
		model:        opened.Text("model"),
		cwd:          opened.Text("cwd"),
		openRequests: map[string]context.CancelFunc{},
		startedCalls: map[string]core.Call{},
		subagents:    map[string]bool{},
		dropPlan:     func() {},
	}
	return c, opened, nil
}

// Attach implements [adapter.RequestAttacher]. Skerry disconnects at the end of the turn, because the daemon keeps a
// thread loaded while anyone listens.
func (Agent) Attach(ctx context.Context, session core.Session, sink adapter.Sink) (<-chan struct{}, error) {
	opening, cancel := context.WithTimeout(ctx, attachTimeout)
	defer cancel()
	if !daemonHas(opening, session) {
		return nil, core.NewMessage("talk.cannotReach")
	}
	params := payload.Fields{"threadId": session.NativeID, "excludeTurns": true}
	c, _, err := openConversation(ctx, opening, daemonSocket(session), "thread/resume", params, sink)
	if err != nil {
		return nil, err
	}
	c.attached = true
	go c.read()
	return c.done, nil
}

// daemonHas reports whether the daemon runs the session. Asked to resume a thread of another app-server, such as an
// editor's, the daemon would try to load it.
func daemonHas(ctx context.Context, session core.Session) bool {
	loaded, _ := callDaemon(ctx, session, "thread/loaded/list", payload.Fields{})
	return slices.Contains(loaded.Texts("data"), session.NativeID)
}

// Converse implements [adapter.ServerDriver].
func (a Agent) Converse(
	ctx context.Context,
	socket string,
	start adapter.LaunchSpec,
	sink adapter.Sink,
) (adapter.Conversation, error) {
	method, params := threadRequest(start)
	if start.Mode == core.ReviewMode && !start.Rejoin {
		settings, err := withoutServers(ctx, socket, start.Folder)
		if err != nil {
			return nil, err
		}
		params["config"] = settings
	}
	c, opened, err := openConversation(ctx, ctx, socket, method, params, sink)
	if err != nil && start.Rejoin && !start.HadPrompt {
		// A thread that has had no turn cannot be resumed, so a new thread takes its place.
		start.Resume = ""
		start.Rejoin = false
		return a.Converse(ctx, socket, start, sink)
	}
	if err != nil {
		return nil, err
	}
	c.planning = start.Mode == planMode
	facts := core.Facts{NativeID: c.thread, Model: c.model, Transcript: c.transcript}
	events := []core.Event{{Kind: core.SessionStarted, Facts: facts}}
	turns := opened.Object("initialTurnsPage").Objects("data")
	if start.Rejoin {
		events[0].Kind = core.Alive
		events = append(events, c.catchUp(turns, start.Busy)...)
	}
	sink.Tell(events...)
	if start.Rejoin && c.planning {
		c.plan = lastPlan(turns)
	}
	go c.read()
	return c, nil
}

// threadRequest returns the call that starts, resumes or forks a thread. A thread that is rejoined keeps its settings.
func threadRequest(start adapter.LaunchSpec) (method string, params payload.Fields) {
	method = "thread/start"
	params = payload.Fields{}
	if start.Resume != "" {
		method = "thread/resume"
		params["threadId"] = start.Resume
		params["excludeTurns"] = true
		params["initialTurnsPage"] = payload.Fields{"limit": 1, "itemsView": "full"}
	}
	if start.Fork != "" {
		method = "thread/fork"
		params["threadId"] = start.Fork
		params["excludeTurns"] = true
	}
	if start.Rejoin {
		return method, params
	}
	settings := map[string]string{
		"cwd":            start.Folder,
		"model":          start.Model,
		"sandbox":        modes[start.Mode].sandbox,
		"approvalPolicy": modes[start.Mode].approvalPolicy,
	}
	for name, value := range settings {
		if value != "" {
			params[name] = value
		}
	}
	return method, params
}

// lastPlan returns the text of the last plan in a completed turn, or "".
func lastPlan(turns []payload.Fields) (plan string) {
	for _, turn := range turns {
		if turn.Text("status") != "completed" {
			continue
		}
		for _, item := range turn.Objects("items") {
			if item.Text("type") == "plan" {
				plan = item.Text("text")
			}
		}
	}
	return plan
}

// catchUp returns events for what became of the latest turn while Skerry was away. The server repeats its open requests
// by itself.
func (c *conversation) catchUp(turns []payload.Fields, wasBusy bool) []core.Event {
	switch {
	case len(turns) > 0 && turns[0].Text("status") == "inProgress":
		c.turn = turns[0].Text("id")
		return []core.Event{{Kind: core.Prompted}, {Kind: core.DialogClosed}}
	case len(turns) > 0 && wasBusy:
		return []core.Event{c.turnEnded(turns[0])}
	}
	return nil
}

// Done implements [adapter.Conversation].
func (c *conversation) Done() <-chan struct{} { return c.done }

// read handles the server's messages until the connection is over or, when attached, until the turn ends.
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
			if !open || c.attached && c.endsTurn(m) {
				return
			}
			c.handle(ctx, m)
		}
	}
}

// endsTurn reports whether a message is the end of a turn of the conversation's own thread.
func (c *conversation) endsTurn(m appserver.Message) bool {
	return m.Method == "turn/completed" && m.Params.Text("threadId") == c.thread
}

func (c *conversation) handle(ctx context.Context, m appserver.Message) {
	switch {
	case m.Method == "serverRequest/resolved":
		c.closeRequest(m.Params["requestId"])
	case c.attached && m.Params.Text("threadId") != c.thread: // the daemon's other threads are ignored
	case m.ID != nil:
		c.ask(ctx, m)
	default:
		events := c.notificationEvents(ctx, m)
		if len(events) > 0 && !c.attached {
			c.sink.Tell(events...)
		}
		if c.endsTurn(m) && m.Params.Object("turn").Text("status") == "completed" {
			c.offerPlan(ctx)
		}
	}
}

// Say implements [adapter.Conversation].
func (c *conversation) Say(ctx context.Context, text string, images []string) error {
	input := textInput(text)
	for _, image := range images {
		input = append(input, payload.Fields{"type": "localImage", "path": image})
	}
	c.mu.Lock()
	turn := c.turn
	planning := c.planning
	model := c.model
	c.unechoed = append(c.unechoed, text)
	c.mu.Unlock()
	c.sink.Tell(core.Event{Kind: core.Prompted, Text: text}) // returns once the turn's checkpoint is taken
	if turn != "" {
		err := c.steer(ctx, c.thread, turn, input)
		if c.currentTurn() == turn || err == nil {
			return err
		}
		// The turn ended before it could be steered, so the text starts a new turn.
	}
	params := payload.Fields{"threadId": c.thread, "input": input}
	if planning || c.leftPlanning.Swap(false) {
		mode := "default"
		if planning {
			mode = planMode
		}
		params["collaborationMode"] = payload.Fields{"mode": mode, "settings": payload.Fields{"model": model}}
	}
	_, err := c.conn.Call(ctx, "turn/start", params)
	if err != nil {
		c.sink.Tell(core.Event{Kind: core.TurnFailed, Text: err.Error()})
	}
	return err
}

func textInput(text string) []payload.Fields { return []payload.Fields{{"type": "text", "text": text}} }

// steer adds input to a turn that is under way.
func (c *conversation) steer(ctx context.Context, thread, turn any, input []payload.Fields) error {
	_, err := c.conn.Call(ctx, "turn/steer", payload.Fields{"threadId": thread, "expectedTurnId": turn, "input": input})
	return err
}

func (c *conversation) currentTurn() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.turn
}

// Interrupt implements [adapter.Conversation]. It also ends the subagents' turns, and the commands that any of the
// threads has left running.
func (c *conversation) Interrupt(ctx context.Context) (err error) {
	c.mu.Lock()
	turns := map[string]string{c.thread: c.turn}
	for thread := range c.subagents {
		turns[thread] = ""
	}
	c.mu.Unlock()
	for thread, turn := range turns {
		if turn == "" {
			turn = c.askForTurn(ctx, thread)
		}
		if turn != "" {
			_, interruptErr := c.conn.Call(ctx, "turn/interrupt", payload.Fields{"threadId": thread, "turnId": turn})
			err = errors.Join(err, interruptErr)
		}
		// The error is ignored, because a thread that has been closed has no commands left.
		_, _ = c.conn.Call(ctx, "thread/backgroundTerminals/clean", payload.Fields{"threadId": thread})
	}
	return err
}

// askForTurn asks the server for the id of a thread's turn that is under way, and returns "" if there is none.
func (c *conversation) askForTurn(ctx context.Context, thread string) string {
	params := payload.Fields{"threadId": thread, "excludeTurns": true, "initialTurnsPage": payload.Fields{"limit": 1}}
	resumed, _ := c.conn.Call(ctx, "thread/resume", params)
	turns := resumed.Object("initialTurnsPage").Objects("data")
	if len(turns) == 0 {
		return ""
	}
	if latest := turns[len(turns)-1]; latest.Text("status") == "inProgress" {
		return latest.Text("id")
	}
	return ""
}

// setSubagentActive records whether a subagent is at work, and reports whether that has changed.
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

// offerPlan asks the user whether to implement the plan that a turn has ended with, as Codex's own screen does.
func (c *conversation) offerPlan(ctx context.Context) {
	if c.plan == "" {
		return
	}
	decided := c.sink.Ask(core.Event{Kind: core.Asked, Text: c.plan, Modes: modesAfterPlan, Wait: core.WaitAskedSkerry})
	waiting, drop := context.WithCancel(ctx)
	c.plan = ""
	c.dropPlan = drop
	go func() {
		defer drop()
		switch d := decided(waiting); d.Verdict {
		case core.Allowed:
			c.implementPlan(ctx, d.Mode)
		case core.Denied:
			_ = c.Say(ctx, cmp.Or(d.Reason, "Do not implement this plan."), nil)
		default:
		}
	}()
}
