package agenttest

import (
	"context"

	"skerry/core"
)

// A Wire stands for a chat's provider. It replies with Pieces until an empty one comes.
type Wire struct {
	Asked  chan core.Prompt
	Pieces chan string
}

// ChatWire makes one the provider of a core that is yet to start.
func (b *Box) ChatWire() *Wire {
	w := &Wire{Asked: make(chan core.Prompt, 16), Pieces: make(chan string)}
	b.Wires = map[core.Format]core.Wire{core.OpenAIFormat: w}
	b.Write(".skerry/config.toml", "chat_provider = \"ollama\"\nmodels.ollama = \"small\"\n")
	return w
}

// Reply implements [core.Wire].
func (w *Wire) Reply(ctx context.Context, _ core.Server, prompt core.Prompt, say func(string)) error {
	for w.Asked <- prompt; ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case piece := <-w.Pieces:
			if say(piece); piece == "" {
				return nil
			}
		}
	}
}

// Models implements [core.Wire].
func (*Wire) Models(context.Context, core.Server) ([]string, error) {
	return []string{"small", "large"}, nil
}
