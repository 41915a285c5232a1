// Package chat answers questions about the agents' work with a model of the user's choice.
package chat

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/handoff/brief"
	"skerry/core/store"
)

const (
	maxReply = 256 << 10
	maxID    = 64
	// A local model can take minutes to load.
	maxSilence = 5 * time.Minute
	showEvery  = 100 * time.Millisecond
	saveEvery  = 2 * time.Second
)

var errStopped = errors.New("stopped")

// Hub is what chats need of the hub.
type Hub interface {
	core.Asker
	Latest() *core.Snapshot
	ChatsChanged()
}

// Deps is what chats work with.
type Deps struct {
	// Lifetime ends every reply that is still coming.
	Lifetime context.Context
	Hub      Hub
	brief.Writer
	Agents adapter.Agents
	APIs   map[core.ChatFormat]adapter.ChatAPI
	// Host returns the host as the user's own terminal would see it.
	Host func() adapter.Host
}

// Chats serves one machine's chats.
type Chats struct {
	Deps

	replying sync.WaitGroup
	mu       sync.Mutex
	open     map[string]*pendingReply
}

// An pendingReply is a reply that is coming. The lock guards its chat.
type pendingReply struct {
	chat   core.Chat
	cancel context.CancelCauseFunc
	done   chan struct{}
}

func (a *pendingReply) last() *core.Exchange { return &a.chat.Exchanges[len(a.chat.Exchanges)-1] }

// New returns the chats of one machine.
func New(deps Deps) *Chats {
	return &Chats{Deps: deps, open: map[string]*pendingReply{}}
}

// Handlers returns the actions and queries that this feature serves.
func (c *Chats) Handlers() []core.Handler {
	return []core.Handler{
		core.OnQuery(c.listProviders),
		core.OnQuery(c.findKey),
		core.OnQuery(c.models),
		core.OnQuery(c.topicContext),
		core.OnQuery(c.Store.Chats),
		core.OnQuery(c.openChat),
		core.OnAction(c.setKey),
		core.OnAction(c.ask),
		core.OnAction(c.stopChat),
		core.OnAction(c.deleteChat),
	}
}

func (c *Chats) openChat(ctx context.Context, q core.OpenChat) (core.Chat, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.load(ctx, q.Chat)
}

func (c *Chats) stopChat(_ context.Context, a core.StopChat) error {
	c.stop(a.Chat)
	return nil
}

func (c *Chats) deleteChat(_ context.Context, a core.DeleteChat) error {
	c.stop(a.Chat)
	defer c.Hub.ChatsChanged()
	return c.Store.DeleteChat(a.Chat)
}

// Erase stops every reply, and removes every chat.
func (c *Chats) Erase() error {
	c.mu.Lock()
	open := slices.Collect(maps.Keys(c.open))
	c.mu.Unlock()
	for _, id := range open {
		c.stop(id)
	}
	return c.Store.ForgetChats(time.Now().AddDate(100, 0, 0))
}

// Wait returns when what has come of each reply is stored.
func (c *Chats) Wait() { c.replying.Wait() }

// load needs the lock.
func (c *Chats) load(ctx context.Context, id string) (core.Chat, error) {
	if a := c.open[id]; a != nil {
		chat := a.chat
		chat.Exchanges = slices.Clone(chat.Exchanges)
		return chat, nil
	}
	chat, err := c.Store.Chat(ctx, id)
	if chat.Answering() { // when Skerry died
		last := &chat.Exchanges[len(chat.Exchanges)-1]
		last.Open = false
		last.Failure = core.ErrCutShort
	}
	return chat, err
}

func (c *Chats) stop(id string) {
	c.mu.Lock()
	a := c.open[id]
	c.mu.Unlock()
	if a != nil {
		a.cancel(errStopped)
		<-a.done
	}
}

// hostFor keeps a chat about a session with that session's account, where its own agent answers.
func (c *Chats) hostFor(ctx context.Context, host adapter.Host, topic core.Topic) adapter.Host {
	if topic.Session == "" {
		return host
	}
	session, err := core.Ask(ctx, c.Hub, core.FindSession{Session: topic.Session})
	if err != nil { // it is another machine's
		return host
	}
	return host.WithAccountOf(c.Agents.Named(session.Agent), session.Facts)
}

func (c *Chats) ask(ctx context.Context, q core.AskChat) error {
	switch {
	case strings.TrimSpace(q.Question) == "" || q.Chat == "" || len(q.Chat) > maxID:
		return core.NewMessage("chat.empty")
	case len(q.Context) > contextLimit:
		return core.NewMessage("talk.tooLong", "Size", len(q.Context), "Limit", contextLimit)
	case len(q.Question) > core.MaxQuestion:
		return core.NewMessage("talk.tooLong", "Size", len(q.Question), "Limit", core.MaxQuestion)
	}
	settings := c.Hub.Latest().Settings
	p, server, err := c.connection(settings.ChatProvider)
	if err != nil {
		return err
	}
	server.Host = c.hostFor(ctx, server.Host, q.Topic)
	prompt := adapter.ChatPrompt{Model: settings.Models[p.Name], System: systemPrompt}
	if prompt.Model == "" && p.Address != "" {
		return core.NewMessage("chat.noModel", "Provider", p.Label)
	}
	if q.Context == "" {
		made, err := c.topicContext(ctx, core.ChatContext{Topic: q.Topic})
		q.Context = made.Text
		if err != nil {
			return err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	chat, err := c.load(ctx, q.Chat)
	if err != nil && !errors.Is(err, store.ErrNoChat) {
		return err
	} else if chat.Answering() {
		return core.NewMessage("chat.busy")
	}
	// A question that is tried again takes the place of one that got nothing.
	if n := len(chat.Exchanges) - 1; n >= 0 && chat.Exchanges[n].Reply == "" && chat.Exchanges[n].Question == q.Question {
		chat.Exchanges = chat.Exchanges[:n]
	}
	prompt.Messages = messages(chat.Exchanges, q.Question, q.Context)
	chat.ID = q.Chat
	chat.Topic = q.Topic
	chat.At = time.Now()
	chat.Title = cmp.Or(chat.Title, core.Headline(q.Question))
	chat.Exchanges = append(
		chat.Exchanges,
		core.Exchange{Question: q.Question, By: strings.TrimSuffix(p.Label+" · "+prompt.Model, " · "), Open: true},
	)
	if err := c.Store.SaveChat(chat); err != nil {
		return err
	}
	replying, cancel := context.WithCancelCause(c.Lifetime)
	a := &pendingReply{chat: chat, cancel: cancel, done: make(chan struct{})}
	c.open[chat.ID] = a
	c.replying.Go(func() { c.reply(replying, a, p, server, prompt) })
	return nil
}

func (c *Chats) reply(
	ctx context.Context,
	a *pendingReply,
	p provider,
	server adapter.ChatServer,
	prompt adapter.ChatPrompt,
) {
	defer close(a.done)
	defer a.cancel(nil)
	ended := make(chan error, 1)
	go func() {
		ended <- p.api.Reply(ctx, server, prompt, func(text string) {
			c.mu.Lock()
			defer c.mu.Unlock()
			if len(a.last().Reply)+len(text) > maxReply {
				a.cancel(core.ErrLongReply)
			} else {
				a.last().Reply += text
			}
		})
	}()
	err := c.follow(a, ended)
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	defer c.Hub.ChatsChanged()
	c.mu.Lock()
	defer c.mu.Unlock()
	last := a.last()
	last.Open = false
	switch {
	case errors.Is(err, errStopped):
		last.Stopped = true
	case errors.Is(err, context.Canceled):
		last.Failure = core.ErrCutShort
	case err != nil:
		last.Failure = explain(err, p, server)
	case strings.TrimSpace(last.Reply) == "":
		last.Failure = core.NewMessage("chat.noReply", "Provider", p.Label)
	}
	c.save(a)
	delete(c.open, a.chat.ID)
}

// follow shows and stores a reply as it grows, until it has ended.
func (c *Chats) follow(a *pendingReply, ended <-chan error) error {
	beat := time.NewTicker(showEvery)
	defer beat.Stop()
	shown := -1
	grownAt := time.Now()
	savedAt := time.Now()
	for {
		select {
		case err := <-ended:
			return err
		case now := <-beat.C:
			c.mu.Lock()
			size := len(a.last().Reply)
			if size != shown && now.Sub(savedAt) > saveEvery {
				savedAt = now
				c.save(a)
			}
			c.mu.Unlock()
			if size != shown {
				shown = size
				grownAt = now
				c.Hub.ChatsChanged()
			} else if now.Sub(grownAt) > maxSilence {
				a.cancel(context.DeadlineExceeded)
			}
		}
	}
}

func (c *Chats) save(a *pendingReply) {
	if err := c.Store.SaveChat(a.chat); err != nil {
		slog.Warn("cannot store a chat", "error", err)
	}
}
