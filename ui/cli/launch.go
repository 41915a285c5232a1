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
	action := core.Launch{
		Ticket: core.NewID(), Machine: c.On, Agent: c.Agent, Task: strings.Join(c.Task, " "), Worktree: c.Worktree,
		Choices: core.LaunchChoices{Model: c.Model, Mode: c.Mode, Arguments: c.Arguments, NoRemote: c.NoRemote, Raw: c.Raw},
	}
	for _, path := range append(c.Image, c.In) {
		full, err := filepath.Abs(path)
		if err != nil {
			return err
		}
		action.Images = append(action.Images, full)
	}
	action.Images, action.Folder = action.Images[:len(c.Image)], action.Images[len(c.Image)]
	if c.On != "" { // the folder is that machine's
		action.Folder = c.In
		if !strings.HasPrefix(c.In, "~") && !filepath.IsAbs(c.In) {
			action.Folder = "~/" + c.In
		}
	}
	return r.withCoreLong(func(ctx context.Context, client core.Client) error {
		return r.launch(ctx, client, action, action.Ticket, c.JSON)
	})
}

// launch carries out an action that starts a session, and prints its id.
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
	if session.Hosting.Fragile {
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
	return r.withCoreLong(func(ctx context.Context, client core.Client) error {
		return sendAction(ctx, client, core.Resume{Session: c.Session})
	})
}

type endCommand struct{ sessionArg }

func (c endCommand) Run(r *run) error {
	err := r.withCoreLong(func(ctx context.Context, client core.Client) error {
		return sendAction(ctx, client, core.End{Session: c.Session})
	})
	if errors.Is(err, core.ErrWorktreeKept) { // it has ended all the same
		printError(err)
		return nil
	}
	return err
}

type attachCommand struct{ sessionArg }

// detachKey is Ctrl+\.
const detachKey = 0x1c

// Undoes what a program that was left in mid-stride has set: its screen, hidden cursor, mouse, focus and paste reports, and keyboard protocols.
const resetTerminal = "\x1b[<u\x1b[>4m\x1b[?1049l\x1b[?25h\x1b[?1000;1002;1003;1004;1006;2004l\x1b[?1l\x1b>\x1b[m"

func (c attachCommand) Run(r *run) error {
	keyboard := int(os.Stdin.Fd())
	size := func() (size core.Size) {
		size.Columns, size.Rows, _ = term.GetSize(int(os.Stdout.Fd()))
		return size
	}
	if !term.IsTerminal(keyboard) || !term.IsTerminal(int(os.Stdout.Fd())) {
		return core.NewMessage("attach.noTerminal")
	}
	var stream core.Stream
	err := r.withCore(func(ctx context.Context, client core.Client) (err error) {
		stream, err = client.Open(ctx, c.Session, size())
		return err
	})
	if errors.Is(err, core.ErrNotRunning) {
		stream, err = terminal.Unattended(r.ctx, r.home, c.Session, size())
	}
	if err != nil {
		return err
	}
	defer stream.Close()
	cooked, err := term.MakeRaw(keyboard)
	if err != nil {
		return err
	}
	pty.Follow(func() { _ = stream.Resize(size()) }) // its end is seen below
	context.AfterFunc(r.ctx, func() { _ = stream.Close() })
	go passKeys(stream)
	_, _ = io.Copy(r.out, stream)
	_, _ = io.WriteString(r.out, resetTerminal+"\r\n"+translations.T("attach.left")+"\r\n")
	return term.Restore(keyboard, cooked)
}

func passKeys(stream core.Stream) {
	defer stream.Close()
	for keys := make([]byte, 32<<10); ; {
		n, err := os.Stdin.Read(keys)
		before, _, leaves := bytes.Cut(keys[:n], []byte{detachKey})
		if _, gone := stream.Write(before); err != nil || gone != nil || leaves {
			return
		}
	}
}
