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

// Flavour says which build of Skerry the tests need.
type Flavour string

// The flavours. Each is a value of CGO_ENABLED.
const (
	Headless    Flavour = "0"
	WithWindows Flavour = "1"
)

// binVariable holds the folder of the built programs, so that a test binary that runs itself again finds them.
const binVariable = "SKERRY_TEST_BIN"

// Bin returns the folder with Skerry's programs, once [Main] has built them.
func Bin() string { return os.Getenv(binVariable) }

// Root returns the top of the source tree.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Main is for TestMain. It builds Skerry's programs, calls run and returns run's exit status.
// The arguments in more are the packages of other programs that the tests need.
func Main(flavour Flavour, run func() int, more ...string) int {
	if Bin() != "" {
		return run()
	}
	dir, err := os.MkdirTemp("", "skerry-bin-")
	if err != nil {
		return reportFailure(err)
	}
	defer os.RemoveAll(dir)
	if err := buildPrograms(flavour, dir, more); err != nil {
		return reportFailure(err)
	}
	if err := os.Setenv(binVariable, dir); err != nil {
		return reportFailure(err)
	}
	return run()
}

// reportFailure prints an error and returns the exit status for it.
func reportFailure(err error) int {
	fmt.Fprintln(os.Stderr, err)
	return 1
}

func buildPrograms(flavour Flavour, dir string, more []string) error {
	errs := []error{Build(flavour, ".", dir)}
	for _, pkg := range more {
		errs = append(errs, Build(flavour, pkg, dir))
	}
	for _, pkg := range []string{"./agents/hook/skerry-hook", "./agents/hook/skerry-mcp"} {
		errs = append(errs, Build(Headless, pkg, dir))
	}
	return errors.Join(errs...)
}

// Build compiles a package of this module, to a file or into a folder.
func Build(flavour Flavour, pkg, output string, tags ...string) error {
	build := exec.Command("go", "build", "-tags", strings.Join(tags, ","), "-o", output, pkg)
	build.Dir = Root()
	build.Env = append(os.Environ(), "CGO_ENABLED="+string(flavour))
	if log, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", pkg, err, log)
	}
	return nil
}

// Offline returns a run function for [Main]. That function starts the test binary again in namespaces of its own,
// where the only network is loopback and every process ends with the tests.
func Offline(m *testing.M) func() int {
	const inside = "SKERRY_TEST_OFFLINE"
	return func() int {
		if os.Getenv(inside) != "" {
			return m.Run()
		}
		// Codex's daemon and X keep their sockets in /tmp whatever their home is, so those folders get private mounts.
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
