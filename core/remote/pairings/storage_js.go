package pairings

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall/js"
)

// A page has no keyring. Its files are items of its origin's storage.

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
	item := js.Global().Get("Reflect").Call("get", js.Global(), "localStorage").Call("getItem", path)
	if item.IsNull() {
		return nil, fs.ErrNotExist
	}
	return []byte(item.String()), nil
}

func store(path string, data []byte) (err error) {
	defer caught(&err)
	js.Global().Get("Reflect").Call("get", js.Global(), "localStorage").Call("setItem", path, string(data))
	return nil
}
