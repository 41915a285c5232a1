//go:build unix

package files_test

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"skerry/platform/files"
)

func TestResolveGoesWhereTheSystemWould(t *testing.T) {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	err := errors.Join(os.MkdirAll(dir+"/outside/deep", 0o700), os.Symlink("outside/deep", dir+"/link"),
		os.Symlink("link/new", dir+"/dangling"), os.Symlink("loop/x", dir+"/loop"))
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"/link/a/b":    "/outside/deep/a/b",
		"/link/../new": "/outside/new",
		"/dangling":    "/outside/deep/new",
		"/none/./x":    "/none/x",
	} {
		if got := files.Resolve(dir + path); got != dir+want {
			t.Errorf("%s gave %s", path, got)
		}
	}
	if got := files.Resolve(dir + "/loop/y"); !filepath.IsAbs(got) {
		t.Errorf("a loop gave %q", got)
	}
}

func TestReadRefusesWhatCouldHangOrSwell(t *testing.T) {
	dir := t.TempDir()
	pipeErr := syscall.Mkfifo(dir+"/pipe", 0o600)
	fileErr := os.WriteFile(dir+"/large", make([]byte, 11), 0o600)
	if err := errors.Join(pipeErr, fileErr); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{dir + "/pipe", dir + "/large", dir, "/dev/zero"} {
		if _, err := files.Read(path, 10); err == nil {
			t.Errorf("%s was read", path)
		}
	}
}

func TestAWriteBetweenTheLastLookAndTheSwapIsKept(t *testing.T) {
	path := t.TempDir() + "/settings"
	if err := files.Put(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := files.ReplaceIf(path, []byte("ours"), 0o600, func(asked string) bool {
		data, _ := os.ReadFile(asked)
		return string(data) == "old" && files.Put(path, []byte("theirs"), 0o600) == nil
	})
	if data, _ := os.ReadFile(path); !errors.Is(err, files.ErrChanged) || string(data) != "theirs" {
		t.Errorf("it holds %q: %v", data, err)
	}
}
