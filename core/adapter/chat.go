package adapter

import "context"

// A ChatAPI speaks to one kind of model server. Its errors are a [ChatError] where the server gave one.
type ChatAPI interface {
	// Reply calls say with each piece of the reply as it comes.
	Reply(ctx context.Context, server ChatServer, prompt ChatPrompt, say func(text string)) error
	// Models lists the names of those that the server has.
	Models(ctx context.Context, server ChatServer) ([]string, error)
}

// A ChatAgent is an [Agent] whose program can answer a chat under its own login, without becoming a session.
type ChatAgent interface {
	Startable
	ChatAPI
}

// A ChatServer is where a [ChatAPI] sends: an address with its key, or a program on Host.
type ChatServer struct {
	Address, Key string
	Host         Host
}

// A ChatPrompt is a conversation for a model. Messages start with the user's, and take turns.
type ChatPrompt struct {
	Model, System string
	Messages      []string
}

// A ChatError is a server's own error.
type ChatError struct {
	Status int // as in HTTP, if it is known
	Text   string
}

func (r *ChatError) Error() string { return r.Text }
