package agenttest

import (
	"context"

	"skerry/core"
	"skerry/core/adapter"
)

// A Wire stands for a chat's provider. It replies with Pieces until an empty one comes.
type Wire struct {
	Asked  chan adapter.ChatPrompt
	Pieces chan string
}

// ChatWire makes one the provider of a core that is yet to start.
func (b *Box) ChatWire() *Wire {
	w := &Wire{Asked: make(chan adapter.ChatPrompt, 16), Pieces: make(chan string)}
	b.Wires = map[core.ChatFormat]adapter.ChatAPI{core.OpenAIFormat: w}
	b.Write(".skerry/config.toml", "chat_provider = \"ollama\"\nmodels.ollama = \"small\"\n")
	return w
}

// Reply implements [adapter.ChatAPI].
func (w *Wire) Reply(ctx context.Context, _ adapter.ChatServer, prompt adapter.ChatPrompt, say func(string)) error {
	for w.Asked <- prompt; ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case piece := <-w.Pieces:
			say(piece)
			if piece == "" {
				return nil
			}
		}
	}
}

// Models implements [adapter.ChatAPI].
func (*Wire) Models(context.Context, adapter.ChatServer) ([]string, error) {
	return []string{"small", "large"}, nil
}
