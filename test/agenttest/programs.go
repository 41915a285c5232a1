// Package agenttest runs Skerry's built programs, and real agents, in tests.
// Every process gets a temporary home, a cleared environment and its own tmux socket.
package agenttest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Flavour says which build of Skerry tests need.
type Flavour string

// The flavours, as values of CGO_ENABLED.
const (
	Headless    Flavour = "0"
	WithWindows Flavour = "1"
)

// binVariable passes built programs on to a test binary that runs itself again.
const binVariable = "SKERRY_TEST_BIN"

// Bin gives the folder with Skerry's programs, once [Main] has built them.
func Bin() string { return os.Getenv(binVariable) }

// Root gives the top of the source tree.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Main builds the programs, and then calls run, which gives the exit status. It is for TestMain.
// More are the packages of other programs that these tests need.
func Main(flavour Flavour, run func() int, more ...string) int {
	if Bin() != "" {
		return run()
	}
	dir, err := os.MkdirTemp("", "skerry-bin-")
	if err == nil {
		defer os.RemoveAll(dir)
		err = buildPrograms(flavour, dir, more)
	}
	if err == nil {
		err = os.Setenv(binVariable, dir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return run()
}

func buildPrograms(flavour Flavour, dir string, more []string) error {
	var err error
	for _, pkg := range append([]string{"."}, more...) {
		err = errors.Join(err, Build(flavour, pkg, dir))
	}
	return errors.Join(
		err,
		Build(Headless, "./agents/hook/skerry-hook", dir),
		Build(Headless, "./agents/hook/skerry-mcp", dir),
	)
}

// Build compiles a package of this module, to a file or into a folder.
func Build(flavour Flavour, pkg, output string, tags ...string) error {
	build := exec.Command("go", "build", "-tags", strings.Join(tags, ","), "-o", output, pkg)
	build.Dir = Root()
	build.Env = append(os.Environ(), "CGO_ENABLED="+string(flavour))
	if said, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", pkg, err, said)
	}
	return nil
}

// Offline runs the tests again in namespaces of their own, where the only
// network is loopback and every process ends with the tests. It is for [Main].
func Offline(m *testing.M) func() int {
	const inside = "SKERRY_TEST_OFFLINE"
	return func() int {
		if os.Getenv(inside) != "" {
			return m.Run()
		}
		// Codex's daemon and X keep their sockets in /tmp, whatever their home is.
		const prepare = `set -e; PATH=$PATH:/usr/sbin:/sbin
			own() { mkdir -p -m "$1" "$2"; mount -t tmpfs -o "mode=$1" none "$2"; }
			ip link set lo up; own 700 /tmp/codex-daemon-0; own 1777 /tmp/.X11-unix; "$@"; exit $?`
		args := []string{"--net", "--pid", "--fork", "--kill-child", "--mount-proc", "sh", "-c", prepare, "sh"}
		if os.Getuid() != 0 {
			args = append([]string{"--map-root-user"}, args...)
		}
		again := exec.Command("unshare", append(args, os.Args...)...)
		again.Env = append(os.Environ(), inside+"=1")
		again.Stdout = os.Stdout
		again.Stderr = os.Stderr
		if err := again.Run(); err != nil {
			fmt.Fprintln(os.Stderr, "tests without a network:", err)
			return 1
		}
		return 0
	}
}
