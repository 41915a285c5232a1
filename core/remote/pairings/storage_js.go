package pairings

import (
	"errors"
	"io/fs"
	"syscall/js"
)

// A web page has no keyring, and keeps each file as an item in its origin's localStorage. The client runs in a worker,
// which has no localStorage, so it asks the page.

func getSecret(string) (string, error) { return "", errors.ErrUnsupported }

func setSecret(string, string) error { return errors.ErrUnsupported }

// askPage reads an item or, given a text too, writes it. It fails if the browser's storage is off or full.
func askPage(path string, text any) (item js.Value, err error) {
	answered := make(chan struct{})
	done := js.FuncOf(func(_ js.Value, args []js.Value) any {
		item = args[0]
		if failure := args[1]; failure.Truthy() {
			err = errors.New(failure.String())
		}
		close(answered)
		return nil
	})
	defer done.Release()
	js.Global().Call("skerryStorage", path, text, done)
	<-answered
	return item, err
}

func load(path string) ([]byte, error) {
	item, err := askPage(path, nil)
	switch {
	case err != nil:
		return nil, err
	case item.IsNull():
		return nil, fs.ErrNotExist
	}
	return []byte(item.String()), nil
}

func store(path string, data []byte) error {
	_, err := askPage(path, string(data))
	return err
}
