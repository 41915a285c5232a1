package hook

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"skerry/platform/ipc"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAFrozenSkerryHoldsUpNeitherConnectingNorWritingNorReading(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s")
	frozen, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	must(t, err)
	defer syscall.Close(frozen)
	must(t, ipc.WithShortPath(path, func(short string) error {
		return syscall.Bind(frozen, &syscall.SockaddrUnix{Name: short})
	}))
	must(t, syscall.Listen(frozen, 0)) // a backlog of 0 leaves room for one connection
	conn, err := ipc.Dial(path)
	must(t, err)
	defer conn.Close()

	for _, transfer := range []func(*timedFile, []byte) (int, error){(*timedFile).Write, (*timedFile).Read} {
		soon := &timedFile{file: conn, deadline: time.Now().Add(10 * time.Millisecond)}
		if _, err := transfer(soon, make([]byte, 8<<20)); !errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("it gives %v", err)
		}
	}
	if _, err := ipc.Dial(path); !errors.Is(err, syscall.EAGAIN) {
		t.Errorf("with a full queue it gives %v", err)
	}
}

func TestACallLargerThanTheSocketsBufferArrivesWhole(t *testing.T) {
	const size = 8 << 20
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	must(t, err)
	near := os.NewFile(uintptr(pair[0]), "near")
	far := os.NewFile(uintptr(pair[1]), "far")
	defer far.Close()
	go func() {
		defer near.Close()
		_, _ = (&timedFile{file: near, deadline: time.Now().Add(time.Minute)}).Write(make([]byte, size))
	}()
	if n, err := io.Copy(io.Discard, far); n != size || err != nil {
		t.Errorf("%d bytes arrive: %v", n, err)
	}
}
