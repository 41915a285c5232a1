package agenttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/adapter"
)

// Patience is how long a test waits for something that should happen. It guards against hangs and measures nothing.
const Patience = 60 * time.Second

// allowedTools are the only programs of this machine that are on a box's PATH.
// An agent that is installed on this machine is therefore never found, let alone run.
var allowedTools = []string{
	"sh", "bash", "env", "cat", "sleep", "touch", "true", "echo", "head",
	"git", "tmux", "node", "setsid", "ps", "sed", "basename", "dirname", "uname",
}

// A Box is a throwaway user account. It has a home with a space in its name, and almost no environment.
// The file names that its methods take are relative to that home.
type Box struct {
	T    testing.TB
	Home string
	// Env is the whole environment of every program that runs in the box.
	Env []string
	// ChatAPIs are the chat APIs that [Box.StartCore] gives to the core.
	ChatAPIs map[core.ChatFormat]adapter.ChatAPI
}

// NewBox makes a box that lasts as long as the test.
func NewBox(t testing.TB) *Box {
	t.Helper()
	top, err := os.MkdirTemp("/tmp", "box") // t.TempDir could be too long for a socket's path
	Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(top) })
	b := &Box{T: t, Home: filepath.Join(top, "my home")}
	run := filepath.Join(top, "run")
	tools := filepath.Join(top, "tools")
	for _, dir := range []string{b.Home, run, tools} {
		Must(t, os.Mkdir(dir, 0o700))
	}
	for _, name := range allowedTools {
		if path, err := exec.LookPath(name); err == nil {
			Must(t, os.Symlink(path, filepath.Join(tools, name)))
		}
	}
	// The system's login files would put this machine's own programs back on the PATH.
	shell := filepath.Join(run, "bash")
	Must(t, os.WriteFile(shell, []byte("#!/bin/sh\nexec /bin/bash --noprofile \"$@\"\n"), 0o700))
	t.Cleanup(b.endTerminals)
	b.Env = []string{
		"HOME=" + b.Home,
		"PATH=" + Bin() + ":" + tools,
		"XDG_RUNTIME_DIR=" + run,
		"TMPDIR=" + run,
		"TMUX_TMPDIR=" + run,
		"USER=dev",
		"SHELL=" + shell,
		"LANG=C.UTF-8",
		"TERM=xterm-256color",
	}
	return b
}

// Must fails the test at once if err is not nil.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually waits until holds returns true, and fails the test after [Patience].
// The failure's message is "gave up waiting until " followed by what.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	start := time.Now()
	for !holds() {
		waited := time.Since(start)
		if waited > Patience {
			t.Fatalf("gave up waiting until %s", what)
		}
		// The pause grows, because many checks start a program and would take the CPU from a slow agent.
		time.Sleep(min(5*time.Millisecond+waited/5, 120*time.Millisecond))
	}
}

// Path returns the absolute path of a file in the home.
func (b *Box) Path(name string) string { return filepath.Join(b.Home, name) }

// Write writes a file in the home, and creates its folders.
func (b *Box) Write(name, content string) {
	b.T.Helper()
	Must(b.T, os.MkdirAll(filepath.Dir(b.Path(name)), 0o700))
	Must(b.T, os.WriteFile(b.Path(name), []byte(content), 0o600))
}

// Append adds content to the end of a file in the home, and creates the file if it is missing.
func (b *Box) Append(name, content string) {
	b.T.Helper()
	Must(b.T, os.MkdirAll(filepath.Dir(b.Path(name)), 0o700))
	file, err := os.OpenFile(b.Path(name), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	Must(b.T, err)
	defer file.Close()
	_, err = file.WriteString(content)
	Must(b.T, err)
}

// Read returns the content of a file in the home.
func (b *Box) Read(name string) string {
	b.T.Helper()
	data, err := os.ReadFile(b.Path(name))
	Must(b.T, err)
	return string(data)
}

// Has reports whether a file is in the home.
func (b *Box) Has(name string) bool {
	_, err := os.Lstat(b.Path(name))
	return err == nil
}

// Install puts a link to a program on the box's PATH, under this name.
func (b *Box) Install(name, program string) {
	b.T.Helper()
	Must(b.T, os.Symlink(program, b.toolPath(name)))
}

// Uninstall takes a program off the box's PATH.
func (b *Box) Uninstall(name string) { _ = os.Remove(b.toolPath(name)) }

// Script puts a shell script on the box's PATH, in place of any program with that name.
func (b *Box) Script(name, script string) {
	b.T.Helper()
	file := "scripts/" + name
	b.Write(file, "#!/bin/sh\n"+script+"\n")
	Must(b.T, os.Chmod(b.Path(file), 0o700))
	b.Uninstall(name)
	b.Install(name, b.Path(file))
}

func (b *Box) toolPath(name string) string { return filepath.Join(b.Home, "..", "tools", name) }
