package claudecode

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"os"
	"strings"
	"time"

	"skerry/platform/process"

	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/shell"
)

const maxChatLine = 8 << 20

// Without tools, servers, hooks or a transcript, it is only a model, and no session.
var chatArgs = []string{
	"-p",
	"--tools",
	"",
	"--strict-mcp-config",
	"--no-session-persistence",
	"--disable-slash-commands",
	"--setting-sources",
	"user",
	"--settings",
	`{"disableAllHooks":true}`,
	"--output-format",
	"stream-json",
	"--verbose",
}

// headless runs it in an empty folder, and gives each line of its output to read, until that reports the last.
func (a Agent) headless(
	ctx context.Context,
	host adapter.Host,
	input string,
	args []string,
	read func(payload.Fields) (last bool),
) error {
	program := a.Offer(host).Program
	if program == "" {
		return core.NewMessage("talk.noProgram", "Agent", a.Identity().Label, "Name", a.Identity().Name)
	}
	folder, err := os.MkdirTemp("", "skerry-chat")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	var complaint bytes.Buffer
	command := process.Command(ctx, program, append(args, chatArgs...)...)
	command.Dir = folder
	command.Stdin = strings.NewReader(input)
	command.Stderr = &complaint
	command.WaitDelay = time.Second
	command.Env = append(shell.Without(host.Environ, parentVariables...), "CLAUDE_CODE_MAX_RETRIES=1")
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = output.Close() })()
	lines := bufio.NewScanner(output)
	ended := false
	for lines.Buffer(nil, maxChatLine); lines.Scan(); {
		line, _ := payload.Parse(lines.Bytes())
		ended = read(line) || ended
	}
	_ = output.Close() // or after a line that is too long it would wait to write
	err = command.Wait()
	if ended {
		return nil
	} else if complaint.Len() > 0 {
		return &adapter.ChatError{Text: complaint.String()}
	}
	return cmp.Or(ctx.Err(), err, error(core.ErrCutShort))
}

// Reply implements [adapter.ChatAPI]. It takes one prompt, so that has the earlier messages too.
func (a Agent) Reply(
	ctx context.Context,
	server adapter.ChatServer,
	prompt adapter.ChatPrompt,
	say func(string),
) (err error) {
	args := []string{"--include-partial-messages", "--system-prompt", prompt.System}
	if prompt.Model != "" {
		args = append(args, "--model="+prompt.Model)
	}
	var input strings.Builder
	for i, text := range prompt.Messages {
		// It would attach the file that follows an @.
		input.WriteString(
			[]string{"The user:\n", "You:\n"}[i%2] + strings.ReplaceAll(
				strings.ReplaceAll(text, "@\u200b", "@"),
				"@",
				"@\u200b",
			) + "\n\n",
		)
	}
	var refusal error
	err = a.headless(ctx, server.Host, input.String(), args, func(line payload.Fields) bool {
		if line.Text("type") == "stream_event" {
			say(line.Object("event").Object("delta").Text("text"))
		} else if line.Flag("is_error") {
			refusal = &adapter.ChatError{
				Status: int(line.Int("api_error_status")),
				Text:   cmp.Or(line.Text("result"), line.Text("subtype")),
			}
		}
		return line.Text("type") == "result"
	})
	return cmp.Or(refusal, err)
}

// Models implements [adapter.ChatAPI].
func (a Agent) Models(ctx context.Context, server adapter.ChatServer) (names []string, err error) {
	const ask = `{"type":"control_request","request_id":"1","request":{"subtype":"initialize"}}` + "\n"
	err = a.headless(ctx, server.Host, ask, []string{"--input-format", "stream-json"}, func(line payload.Fields) bool {
		for _, model := range line.Object("response").Object("response").Objects("models") {
			names = append(names, model.Text("value"))
		}
		return line.Text("type") == "control_response"
	})
	return names, err
}
