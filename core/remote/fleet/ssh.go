//go:build !js

package fleet

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/remote/link"
	"skerry/platform/ipc/listener"
	"skerry/platform/lazy"
	"skerry/platform/process"
	"skerry/platform/shell"
)

const (
	// gateMark starts the line with which [Gate] announces itself, after whatever the other machine's
	// shell prints as it starts.
	gateMark = "skerry gate "
	// gateCommand starts [Gate] from any login shell. A running core keeps a link to its program in its folder.
	gateCommand = `sh -c 'PATH="${SKERRY_HOME:-$HOME/.skerry}/bin:$PATH" exec skerry gate'`
	maxBanner   = 1 << 20
	sshTime     = 30 * time.Second
)

var sshName = lazy.Regexp(`^[\w:][\w.:@+-]*$`)

// sshArgs returns the arguments for ssh that start the gate at an ssh:// address.
func sshArgs(address string) ([]string, error) {
	u, err := url.Parse(address)
	if err != nil {
		return nil, core.NewMessage("fleet.notSSH")
	}
	_, hasPassword := u.User.Password()
	user := u.User.Username()
	validNames := sshName.MatchString(u.Hostname()) && (user == "" || sshName.MatchString(user))
	hasMore := strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != ""
	if hasPassword || !validNames || hasMore {
		return nil, core.NewMessage("fleet.notSSH")
	}
	args := []string{
		"-T", "-a", "-x",
		"-o", "BatchMode=yes",
		"-o", "ConnectTimeout=15",
		"-o", "ClearAllForwardings=yes",
		"-o", "RemoteCommand=none",
	}
	if user != "" {
		args = append(args, "-l", user)
	}
	if u.Port() != "" {
		args = append(args, "-p", u.Port())
	}
	return append(args, "--", u.Hostname(), gateCommand), nil
}

type pipes struct {
	io.Reader
	io.WriteCloser
}

func (f *Fleet) overSSH(ctx context.Context, address string) (*connection, error) {
	args, err := sshArgs(address)
	if err != nil {
		return nil, err
	}
	environ := f.Environ()
	program := shell.Find(environ, "ssh")
	if program == "" {
		return nil, core.NewMessage("fleet.noSSH")
	}
	ctx, stop := context.WithCancel(ctx)
	var stderr bytes.Buffer
	command := process.Command(ctx, program, args...)
	command.Env = environ
	command.Stderr = &stderr
	command.WaitDelay = time.Second
	input, _ := command.StdinPipe() // if a pipe fails, Start fails too
	output, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		stop()
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = output.Close() })
	// end stops ssh, and returns why it ended.
	end := func() error {
		defer time.AfterFunc(time.Second, stop).Stop() // ssh gets a second, because it may be about to say why
		defer stop()
		_ = input.Close()
		_ = command.Wait()
		cause := core.Abridge(strings.TrimSpace(stderr.String()), 600)
		return core.NewMessage("fleet.sshFailed", "Cause", cmp.Or(cause, link.Gone.Error()))
	}
	defer time.AfterFunc(sshTime, stop).Stop()
	lines := bufio.NewReader(output)
	version, found := readGateVersion(lines)
	if !found {
		return nil, end()
	}
	if version != fmt.Sprint(link.Version) {
		_ = end()
		return nil, link.OtherVersion
	}
	return newConnection(pipes{lines, input}, end), nil
}

// readGateVersion skips what the other machine's shell prints, and returns the version in the gate's first line.
func readGateVersion(lines *bufio.Reader) (version string, found bool) {
	for read := 0; read < maxBanner; {
		line, err := lines.ReadSlice('\n')
		if version, found := strings.CutPrefix(strings.TrimSpace(string(line)), gateMark); found {
			return version, true
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			break
		}
		read += len(line)
	}
	return "", false
}

// Gate is the far end of an ssh connection. It passes each stream on to the core that listens at socket.
func Gate(input io.Reader, output io.WriteCloser, socket string) error {
	first, err := listener.Dial(socket)
	if err != nil {
		return core.ErrNotRunning
	}
	_ = first.Close()
	fmt.Fprintf(output, "\n%s%d\n", gateMark, link.Version)
	link.ServeStreams(pipes{input, output}, func() {}, func(stream io.ReadWriteCloser) {
		conn, err := listener.Dial(socket)
		if err != nil {
			return
		}
		go func() {
			defer conn.Close()
			_, _ = io.Copy(conn, stream)
		}()
		_, _ = io.Copy(stream, conn)
	})
	return nil
}
