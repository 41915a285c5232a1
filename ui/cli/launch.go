package cli

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/term"

	"skerry/core"
	"skerry/core/launch/terminal"
	"skerry/platform/pty"
	"skerry/translations"
)

type startCommand struct {
	jsonFlag
	Agent     string   `arg:"" name:"agent-name"`
	Task      []string `arg:"" optional:""`
	In        string   `placeholder:"DIR"`
	On        string   `placeholder:"MACHINE"`
	Worktree  bool
	Image     []string `placeholder:"FILE" sep:"none"`
	Model     string
	Mode      string
	Arguments string
	NoRemote  bool `name:"no-remote"`
	Raw       bool
}

func (c startCommand) Run(r *run) error {
	images, err := absolutePaths(c.Image)
	if err != nil {
		return err
	}
	folder, err := c.folder()
	if err != nil {
		return err
	}
	action := core.Launch{
		Ticket:   core.NewID(),
		Machine:  c.On,
		Agent:    c.Agent,
		Folder:   folder,
		Task:     strings.Join(c.Task, " "),
		Images:   images,
		Worktree: c.Worktree,
		Choices:  core.LaunchChoices{Model: c.Model, Mode: c.Mode, Arguments: c.Arguments, NoRemote: c.NoRemote, Raw: c.Raw},
	}
	return r.withCoreLong(func(ctx context.Context, client core.Client) error {
		return r.launch(ctx, client, action, action.Ticket, c.JSON)
	})
}

// folder returns the folder to start in. On another machine, a relative path starts at the user's home there.
func (c startCommand) folder() (string, error) {
	switch {
	case c.On == "":
		return filepath.Abs(c.In)
	case strings.HasPrefix(c.In, "~") || filepath.IsAbs(c.In):
		return c.In, nil
	default:
		return "~/" + c.In, nil
	}
}

// launch carries out an action that starts a session, and prints the session's id.
func (r *run) launch(ctx context.Context, client core.Client, action core.Action, ticket string, asJSON bool) error {
	if err := sendAction(ctx, client, action); err != nil {
		return err
	}
	session, err := core.Ask(ctx, client, core.Launched{Ticket: ticket})
	if err != nil {
		return err
	}
	if warning := session.Note().Warning; warning != nil {
		printError(warning)
	}
	if session.Hosting.EndsWithSkerry {
		printError(core.NewMessage("launch.fragile"))
	}
	if asJSON {
		return r.printJSON(map[string]string{"id": session.ID, "cwd": session.Cwd, "link": session.Link})
	}
	_, err = io.WriteString(r.out, session.ID+"\n")
	return err
}

type resumeCommand struct{ sessionArg }

func (c resumeCommand) Run(r *run) error {
	return r.sendLong(core.Resume{Session: c.Session})
}

type endCommand struct{ sessionArg }

func (c endCommand) Run(r *run) error {
	err := r.sendLong(core.End{Session: c.Session})
	if errors.Is(err, core.ErrWorktreeKept) { // the session has ended all the same
		printError(err)
		return nil
	}
	return err
}

type attachCommand struct {
	sessionArg
	Shell bool `about:"attach-shell"`
}

// detachKey is Ctrl+\.
const detachKey = 0x1c

// resetTerminal undoes what the attached program may have set, since the program is still running when the user leaves.
const resetTerminal = "\x1b[<u\x1b[>4m" + // keyboard protocols
	"\x1b[?1049l\x1b[?25h" + // the alternate screen and the hidden cursor
	"\x1b[?1000;1002;1003;1004;1006;2004l" + // mouse, focus and paste reports
	"\x1b[?1l\x1b>\x1b[m" // cursor keys, the keypad and the text style

func (c attachCommand) Run(r *run) error {
	keyboard := int(os.Stdin.Fd())
	size := func() (size core.Size) {
		size.Columns, size.Rows, _ = term.GetSize(int(os.Stdout.Fd()))
		return size
	}
	if !term.IsTerminal(keyboard) || !term.IsTerminal(int(os.Stdout.Fd())) {
		return core.NewMessage("attach.noTerminal")
	}
	name := c.Session
	if c.Shell {
		name = core.ShellOf(name)
	}
	var stream core.Stream
	err := r.withCore(func(ctx context.Context, client core.Client) (err error) {
		stream, err = client.Open(ctx, name, size())
		return err
	})
	if errors.Is(err, core.ErrNotRunning) && !c.Shell {
		stream, err = terminal.AttachWithoutCore(r.ctx, r.home, c.Session, size())
	}
	if err != nil {
		return err
	}
	defer stream.Close()
	savedState, err := term.MakeRaw(keyboard)
	if err != nil {
		return err
	}
	pty.Follow(func() { _ = stream.Resize(size()) }) // io.Copy below notices when the stream ends
	context.AfterFunc(r.ctx, func() { _ = stream.Close() })
	go passKeys(stream)
	_, _ = io.Copy(r.out, stream)
	_, _ = io.WriteString(r.out, resetTerminal+"\r\n"+translations.T("attach.left")+"\r\n")
	return term.Restore(keyboard, savedState)
}

// passKeys sends what the user types to a terminal. At the detach key, it closes the stream.
func passKeys(stream core.Stream) {
	defer stream.Close()
	keys := make([]byte, 32<<10)
	for {
		n, readErr := os.Stdin.Read(keys)
		typed, _, detaches := bytes.Cut(keys[:n], []byte{detachKey})
		_, writeErr := stream.Write(typed)
		if readErr != nil || writeErr != nil || detaches {
			return
		}
	}
}
