//go:build js

// Package bridge lets a page's scripts use the Go client, through the functions that client.js describes.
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

// A Bridge connects one page to the client.
type Bridge struct {
	DecodeAction func(name string, body []byte) (core.Action, error)

	client       core.Client
	files        map[string][]byte
	terminals    map[string]core.Stream
	stopWatching context.CancelFunc
}

// TakeFile gives a file that the page has handed over, and forgets it.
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

// promised makes a function that returns a promise, and runs work outside the browser's event handler.
// The promise resolves to JSON, or is rejected with a text for the user.
func promised(work func(args []js.Value) (any, error)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		start := js.FuncOf(func(_ js.Value, settle []js.Value) any {
			resolve, reject := settle[0], settle[1]
			go func() {
				value, err := work(args)
				if err != nil {
					reject.Invoke(js.Global().Get("Error").New(present.Problem(err)))
					return
				}
				resolve.Invoke(asJSON(value))
			}()
			return nil
		})
		defer start.Release()
		return js.Global().Get("Promise").New(start)
	})
}

// Run gives the page its functions, and never returns. If starting the client failed, problem tells the page why.
func (b *Bridge) Run(client core.Client, problem error) {
	b.client = client
	b.files = map[string][]byte{}
	b.terminals = map[string]core.Stream{}
	b.stopWatching = func() {}
	js.Global().Call("skerryStarted", map[string]any{
		"text":     js.FuncOf(translate),
		"problem":  promised(func([]js.Value) (any, error) { return nil, problem }),
		"watch":    promised(b.watch),
		"send":     promised(b.send),
		"ask":      promised(b.ask),
		"file":     promised(b.file),
		"open":     promised(b.open),
		"terminal": promised(b.terminal),
	})
	select {}
}

// translate takes a catalogue key, and the values for its text as JSON.
func translate(_ js.Value, args []js.Value) any {
	var values map[string]string
	_ = json.Unmarshal([]byte(args[1].String()), &values) // the page has just written it
	return translations.Fill(args[0].String(), values)
}

// ask takes a query's name, and its body as JSON.
func (b *Bridge) ask(args []js.Value) (any, error) {
	return view.Answer(context.Background(), b.client, args[0].String(), []byte(args[1].String()))
}

// watch takes a function, and calls it with each snapshot. That ends when watch is called again, with another
// function or with null.
func (b *Bridge) watch(args []js.Value) (any, error) {
	b.stopWatching()
	if args[0].IsNull() {
		return nil, nil
	}
	var ctx context.Context
	ctx, b.stopWatching = context.WithCancel(context.Background())
	snapshots, err := b.client.Watch(ctx, core.Person)
	if err == nil {
		go view.Follow(snapshots, func(home view.Home) { args[0].Invoke(asJSON(home)) })
	}
	return nil, err
}

// send takes an action's name, and its body as JSON.
func (b *Bridge) send(args []js.Value) (any, error) {
	action, err := b.DecodeAction(args[0].String(), []byte(args[1].String()))
	if err != nil {
		return nil, err
	}
	return nil, b.client.Send(context.Background(), core.Command{ID: core.NewID(), Action: action, Via: core.ViaPhone})
}

// file takes a file's name and its bytes. It gives the path by which [Bridge.TakeFile] finds them.
func (b *Bridge) file(args []js.Value) (any, error) {
	path := "/" + core.NewID() + "/" + args[0].String()
	data := make([]byte, args[1].Length())
	js.CopyBytesToGo(data, args[1])
	b.files[path] = data
	return path, nil
}

// open takes a session's id, a number of columns and of rows, and a function, and gives the id of a terminal.
// It calls the function with each picture of that terminal, and at the end with null.
func (b *Bridge) open(args []js.Value) (any, error) {
	size := core.Size{Columns: args[1].Int(), Rows: args[2].Int(), Drawn: true}
	draw := args[3]
	stream, err := b.client.Open(context.Background(), args[0].String(), size)
	if err != nil {
		return nil, err
	}
	id := core.NewID()
	b.terminals[id] = stream
	go func() {
		defer delete(b.terminals, id)
		defer stream.Close()
		lines := bufio.NewScanner(stream)
		lines.Buffer(nil, 16<<20)
		for lines.Scan() {
			draw.Invoke(lines.Text())
		}
		draw.Invoke(nil)
	}()
	return id, nil
}

// terminal takes a terminal's id, and then keys to type, or a number of columns and of rows.
// With the id alone, it closes the terminal.
func (b *Bridge) terminal(args []js.Value) (any, error) {
	stream := b.terminals[args[0].String()]
	if stream == nil {
		return nil, nil
	}
	switch len(args) {
	case 1:
		return nil, stream.Close()
	case 2:
		_, err := stream.Write([]byte(args[1].String()))
		return nil, err
	default:
		return nil, stream.Resize(core.Size{Columns: args[1].Int(), Rows: args[2].Int()})
	}
}
