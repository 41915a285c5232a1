//go:build js

// Package bridge gives a page's scripts the client, as the functions that client.js describes.
package bridge

import (
	"bufio"
	"context"
	"encoding/json"
	"io/fs"
	"syscall/js"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/web/view"
)

// A Bridge is one page's.
type Bridge struct {
	DecodeAction func(name string, body []byte) (core.Action, error)

	client    core.Client
	files     map[string][]byte
	terminals map[string]core.Stream
	stop      context.CancelFunc
}

// TakeFile gives a file that the page has handed over, once.
func (b *Bridge) TakeFile(path string) ([]byte, error) {
	data, known := b.files[path]
	delete(b.files, path)
	if !known {
		return nil, fs.ErrNotExist
	}
	return data, nil
}

func asJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// promised runs work off the browser's thread of events. Its error is in words.
func promised(work func(args []js.Value) (any, error)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		start := js.FuncOf(func(_ js.Value, settle []js.Value) any {
			go func() {
				if value, err := work(args); err != nil {
					settle[1].Invoke(js.Global().Get("Error").New(present.Problem(err)))
				} else {
					settle[0].Invoke(asJSON(value))
				}
			}()
			return nil
		})
		defer start.Release()
		return js.Global().Get("Promise").New(start)
	})
}

// Run never returns. The page is told of a problem from before it.
func (b *Bridge) Run(client core.Client, problem error) {
	b.client = client
	b.files = map[string][]byte{}
	b.terminals = map[string]core.Stream{}
	b.stop = func() {}
	js.Global().Call("skerryStarted", map[string]any{
		"text": js.FuncOf(func(_ js.Value, args []js.Value) any {
			var values map[string]string
			_ = json.Unmarshal([]byte(args[1].String()), &values) // the page has just written it
			return translations.Fill(args[0].String(), values)
		}),
		"problem": promised(func([]js.Value) (any, error) { return nil, problem }),
		"watch": promised(
			b.watch,
		),
		"send":     promised(b.send),
		"file":     promised(b.file),
		"open":     promised(b.open),
		"terminal": promised(b.terminal),
		"ask": promised(func(args []js.Value) (any, error) {
			return view.Answer(context.Background(), client, args[0].String(), []byte(args[1].String()))
		}),
	})
	select {}
}

// watch draws with a function until it is called again, with another or with null.
func (b *Bridge) watch(args []js.Value) (any, error) {
	b.stop()
	if args[0].IsNull() {
		return nil, nil
	}
	var ctx context.Context
	ctx, b.stop = context.WithCancel(context.Background())
	snapshots, err := b.client.Watch(ctx, core.Person)
	if err == nil {
		go view.Follow(snapshots, func(home view.Home) { args[0].Invoke(asJSON(home)) })
	}
	return nil, err
}

func (b *Bridge) send(args []js.Value) (any, error) {
	action, err := b.DecodeAction(args[0].String(), []byte(args[1].String()))
	if err != nil {
		return nil, err
	}
	return nil, b.client.Send(context.Background(), core.Command{ID: core.NewID(), Action: action, Via: core.ViaPhone})
}

func (b *Bridge) file(args []js.Value) (any, error) {
	path := "/" + core.NewID() + "/" + args[0].String()
	data := make([]byte, args[1].Length())
	js.CopyBytesToGo(data, args[1])
	b.files[path] = data
	return path, nil
}

// open calls a function with each picture, and then with null.
func (b *Bridge) open(args []js.Value) (any, error) {
	stream, err := b.client.Open(
		context.Background(),
		args[0].String(),
		core.Size{Columns: args[1].Int(), Rows: args[2].Int(), Drawn: true},
	)
	if err != nil {
		return nil, err
	}
	id := core.NewID()
	b.terminals[id] = stream
	go func() {
		defer delete(b.terminals, id)
		defer stream.Close()
		lines := bufio.NewScanner(stream)
		for lines.Buffer(nil, 16<<20); lines.Scan(); {
			args[3].Invoke(lines.Text())
		}
		args[3].Invoke(nil)
	}()
	return id, nil
}

// terminal takes keys, a size or nothing, which closes it.
func (b *Bridge) terminal(args []js.Value) (_ any, err error) {
	switch stream := b.terminals[args[0].String()]; {
	case stream == nil:
	case len(args) == 1:
		err = stream.Close()
	case len(args) == 2:
		_, err = stream.Write([]byte(args[1].String()))
	default:
		err = stream.Resize(core.Size{Columns: args[1].Int(), Rows: args[2].Int()})
	}
	return nil, err
}
