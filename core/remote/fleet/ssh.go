//go:build !js

package fleet

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/url"
	"strings"
	"time"

	"skerry/platform/process"

	"skerry/core"
	"skerry/core/remote/link"
	"skerry/platform/ipc/listener"
	"skerry/platform/lazy"
	"skerry/platform/shell"
)

const (
	// gateMark follows whatever the other machine's shell prints as it starts.
	gateMark = "skerry gate "
	// gateCommand is the same in any login shell. A core keeps a link to its program in its folder.
	gateCommand = `sh -c 'PATH="${SKERRY_HOME:-$HOME/.skerry}/bin:$PATH" exec skerry gate'`
	maxBanner   = 1 << 20
	sshTime     = 30 * time.Second
)

var sshName = lazy.Regexp(`^[\w:][\w.:@+-]*$`)

func sshArgs(address string) ([]string, error) {
	u, err := url.Parse(address)
	if err != nil {
		return nil, core.NewMessage("fleet.notSSH")
	}
	_, password := u.User.Password()
	user := u.User.Username()
	if password || !sshName.MatchString(u.Hostname()) || user != "" && !sshName.MatchString(user) ||
		strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment != "" {
		return nil, core.NewMessage("fleet.notSSH")
	}
	args := []string{
		"-T",
		"-a",
		"-x",
		"-o",
		"BatchMode=yes",
		"-o",
		"ConnectTimeout=15",
		"-o",
		"ClearAllForwardings=yes",
		"-o",
		"RemoteCommand=none",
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
	var complaint bytes.Buffer
	command := process.Command(ctx, program, args...)
	command.Env = environ
	command.Stderr = &complaint
	command.WaitDelay = time.Second
	input, _ := command.StdinPipe() // Start fails too, if these do
	output, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		stop()
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = output.Close() })
	why := func() error {
		defer time.AfterFunc(time.Second, stop).Stop() // it may be about to say why
		defer stop()
		_ = input.Close()
		_ = command.Wait()
		return core.NewMessage(
			"fleet.sshFailed",
			"Cause",
			cmp.Or(core.Abridge(strings.TrimSpace(complaint.String()), 600), link.Gone.Error()),
		)
	}
	defer time.AfterFunc(sshTime, stop).Stop()
	lines := bufio.NewReader(output)
	for read := 0; read < maxBanner; {
		line, err := lines.ReadSlice('\n')
		if version, isGate := strings.CutPrefix(
			strings.TrimSpace(string(line)),
			gateMark,
		); isGate &&
			version == fmt.Sprint(link.Version) {
			return newConnection(pipes{lines, input}, why), nil
		} else if isGate {
			_ = why()
			return nil, link.OtherVersion
		} else if read += len(
			line,
		); err != nil &&
			err != bufio.ErrBufferFull { //nolint:errorlint // as ReadSlice documents it
			break
		}
	}
	return nil, why()
}

// Gate is the far end of an ssh connection. It passes each of its streams on to the core at a socket.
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
