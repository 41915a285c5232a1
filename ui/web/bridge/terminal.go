//go:build js

package bridge

import (
	"context"
	"syscall/js"

	"skerry/core"
)

func sizeIn(message js.Value) core.Size {
	return core.Size{Columns: message.Get("columns").Int(), Rows: message.Get("rows").Int()}
}

// showTerminal reports a terminal's output, until it ends or the call is cancelled.
func (b *Bridge) showTerminal(ctx context.Context, message js.Value) error {
	number := message.Get("call").Int()
	stream, err := b.client.Open(ctx, message.Get("name").String(), sizeIn(message))
	if err != nil {
		return err
	}
	b.terminals[number] = stream
	defer delete(b.terminals, number)
	context.AfterFunc(ctx, func() { _ = stream.Close() })
	buffer := make([]byte, 32<<10)
	for n := 0; err == nil; n, err = stream.Read(buffer) { // the first report is empty, and says that it is open
		output := js.Global().Get("Uint8Array").New(n)
		js.CopyBytesToJS(output, buffer[:n])
		report(number, output)
	}
	return core.NewMessage("terminal.closed")
}

// useTerminal types into a terminal, or resizes it. The page waits for each such call, so they stay in order.
func (b *Bridge) useTerminal(verb string, message js.Value) error {
	stream := b.terminals[message.Get("terminal").Int()]
	switch {
	case stream == nil:
		return nil
	case verb == "resize":
		return stream.Resize(sizeIn(message))
	}
	_, err := stream.Write([]byte(message.Get("keys").String()))
	return err
}
