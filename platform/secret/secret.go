// Package secret keeps secrets in the system's keyring.
package secret

import (
	"errors"
	"runtime"

	"github.com/zalando/go-keyring"

	"skerry/platform/bus"
)

const service = "Skerry"

// reachable checks on Linux that there is a session bus. Without this check, the keyring library would start a bus.
func reachable() (err error) {
	if runtime.GOOS == "linux" {
		_, err = bus.Session()
	}
	return err
}

// Get returns a secret, or "" if no secret has that name.
func Get(name string) (string, error) {
	if err := reachable(); err != nil {
		return "", err
	}
	value, err := keyring.Get(service, name)
	if errors.Is(err, keyring.ErrNotFound) {
		return "", nil
	}
	return value, err
}

// Set stores a secret, or removes it if the value is "".
func Set(name, value string) error {
	if err := reachable(); err != nil {
		return err
	}
	if value != "" {
		return keyring.Set(service, name, value)
	}
	if err := keyring.Delete(service, name); !errors.Is(err, keyring.ErrNotFound) {
		return err
	}
	return nil
}
