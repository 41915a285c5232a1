//go:build !js

package pairings

import (
	"os"
	"path/filepath"

	"skerry/platform/files"
	"skerry/platform/secret"
)

var (
	getSecret = secret.Get
	setSecret = secret.Set
)

func load(path string) ([]byte, error) { return files.Read(path, maxFile) }

func store(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return files.Replace(path, data, 0o600)
}
