package pairings

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall/js"
)

// A web page has no keyring, and keeps each file as an item in its origin's localStorage.

func getSecret(string) (string, error) { return "", errors.ErrUnsupported }

func setSecret(string, string) error { return errors.ErrUnsupported }

// caught turns what the browser throws, when storage is off or full, into an error.
func caught(err *error) {
	if thrown := recover(); thrown != nil {
		*err = fmt.Errorf("%v", thrown)
	}
}

func load(path string) (data []byte, err error) {
	defer caught(&err)
	item := localStorage().Call("getItem", path)
	if item.IsNull() {
		return nil, fs.ErrNotExist
	}
	return []byte(item.String()), nil
}

func store(path string, data []byte) (err error) {
	defer caught(&err)
	localStorage().Call("setItem", path, string(data))
	return nil
}

func localStorage() js.Value {
	return js.Global().Get("Reflect").Call("get", js.Global(), "localStorage")
}
