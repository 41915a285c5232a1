//go:build js

// Package bridge lets the web app use the Go client. Both run in a worker, whose script is app/link/worker.ts.
package bridge

import (
	"context"
	"encoding/json"
	"io/fs"
	"syscall/js"

	"skerry/core"
	"skerry/ui/present"
	"skerry/ui/web/view"
)

// A Bridge connects one page to the client. WebAssembly runs one goroutine at a time, so it needs no lock.
type Bridge struct {
	DecodeAction func(name string, body []byte) (core.Action, error)

	client    core.Client
	views     *view.Views
	problem   error
	files     map[string][]byte
	cancels   map[int]context.CancelFunc // by the number of a call that is under way
	terminals map[int]core.Stream        // by the number of the call that opened each
}

// TakeFile gives a file that the page has sent with a command.
func (b *Bridge) TakeFile(path string) ([]byte, error) {
	data, known := b.files[path]
	if !known {
		return nil, fs.ErrNotExist
	}
	return data, nil
}

// Run serves the page, and never returns. If starting the client failed, problem says why.
func (b *Bridge) Run(client core.Client, problem error) {
	b.client = client
	b.views = view.New(client)
	b.problem = problem
	b.files = map[string][]byte{}
	b.cancels = map[int]context.CancelFunc{}
	b.terminals = map[int]core.Stream{}
	js.Global().Call("skerryStarted", js.FuncOf(func(_ js.Value, args []js.Value) any {
		b.take(args[0])
		return nil
	}))
	select {}
}

// take begins to serve one of the page's messages, which app/link/messages.ts describes.
func (b *Bridge) take(message js.Value) {
	number := message.Get("call").Int()
	switch verb := message.Get("verb").String(); verb {
	case "cancel":
		if cancel := b.cancels[number]; cancel != nil {
			cancel()
		}
	default:
		ctx, cancel := context.WithCancel(context.Background())
		b.cancels[number] = cancel
		go func() {
			defer delete(b.cancels, number)
			defer cancel()
			value, err := b.serve(ctx, verb, message)
			finish(number, value, err)
		}()
	}
}

func (b *Bridge) serve(ctx context.Context, verb string, message js.Value) (any, error) {
	switch verb {
	case "ask":
		return b.views.Answer(ctx, message.Get("name").String(), []byte(message.Get("body").String()))
	case "send":
		return nil, b.send(ctx, message)
	case "watch":
		return nil, b.watch(ctx, message.Get("call").Int())
	case "open":
		return nil, b.showTerminal(ctx, message)
	case "type", "resize":
		return nil, b.useTerminal(verb, message)
	}
	return nil, b.problem
}

func asJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// finish ends a call. A failure has its text for the user, and its key for the page.
func finish(number int, value any, err error) {
	if err != nil {
		js.Global().Call("skerryFail", number, present.SafeText(err.Error()), core.MessageOf(err).Key)
		return
	}
	js.Global().Call("skerryFinish", number, asJSON(value))
}

// report tells the page of something while a call goes on. The value is JSON, or bytes.
func report(number int, value any) { js.Global().Call("skerryReport", number, value) }

// watch reports each home until the call is cancelled. Meanwhile the user counts as watching.
func (b *Bridge) watch(ctx context.Context, number int) error {
	snapshots, err := b.client.Watch(ctx, core.Person)
	if err == nil {
		b.views.Follow(snapshots, func(home view.Home) { report(number, asJSON(home)) })
	}
	return err
}

// send carries out a command, and reports the share of its files that has been uploaded.
func (b *Bridge) send(ctx context.Context, message js.Value) error {
	action, err := b.DecodeAction(message.Get("name").String(), []byte(message.Get("body").String()))
	if err != nil {
		return err
	}
	files := message.Get("files")
	for i := range files.Length() {
		path := files.Index(i).Get("path").String()
		bytes := files.Index(i).Get("bytes")
		b.files[path] = make([]byte, bytes.Length())
		js.CopyBytesToGo(b.files[path], bytes)
		defer delete(b.files, path)
	}
	number := message.Get("call").Int()
	ctx = core.WithUploadProgress(ctx, func(share float64) { report(number, asJSON(share)) })
	return b.client.Send(ctx, core.Command{ID: message.Get("id").String(), Action: action, Via: core.ViaPhone})
}
