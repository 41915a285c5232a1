package claudecode

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"os"
	"strings"
	"time"

	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/process"
	"skerry/platform/shell"
)

const maxChatLine = 8 << 20

// chatArgs turn off tools, MCP servers, hooks and the transcript, so that Claude Code is only a model and makes no
// session.
var chatArgs = []string{
	"-p",
	"--tools", "",
	"--strict-mcp-config",
	"--no-session-persistence",
	"--disable-slash-commands",
	"--setting-sources", "user",
	"--settings", `{"disableAllHooks":true}`,
	"--output-format", "stream-json",
	"--verbose",
}

// runHeadless runs Claude Code in an empty folder, and passes each line of its output to read. The run has succeeded if
// read has reported the line that completes the answer.
func (a Agent) runHeadless(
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
	var stderr bytes.Buffer
	command := process.Command(ctx, program, append(args, chatArgs...)...)
	command.Dir = folder
	command.Stdin = strings.NewReader(input)
	command.Stderr = &stderr
	command.WaitDelay = time.Second
	command.Env = append(shell.Without(host.Environ, parentVariables...), "CLAUDE_CODE_MAX_RETRIES=1")
	output, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	stopWatching := context.AfterFunc(ctx, func() { _ = output.Close() })
	defer stopWatching()
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, maxChatLine)
	complete := false
	for lines.Scan() {
		line, _ := payload.Parse(lines.Bytes())
		if read(line) {
			complete = true
		}
	}
	_ = output.Close() // after a line that is too long, Claude Code would otherwise wait to write the rest
	err = command.Wait()
	switch {
	case complete:
		return nil
	case stderr.Len() > 0:
		return &adapter.ChatError{Text: stderr.String()}
	}
	return cmp.Or(ctx.Err(), err, error(core.ErrCutShort))
}

// joinMessages writes a conversation as one prompt.
func joinMessages(messages []string) string {
	speakers := []string{"The user:\n", "You:\n"}
	var prompt strings.Builder
	for i, text := range messages {
		// Exactly one zero-width space follows each @, or Claude Code would attach the file that is named there.
		text = strings.ReplaceAll(text, "@\u200b", "@")
		text = strings.ReplaceAll(text, "@", "@\u200b")
		prompt.WriteString(speakers[i%2] + text + "\n\n")
	}
	return prompt.String()
}

// Reply implements [adapter.ChatAPI]. Claude Code takes a single prompt, so the earlier messages are included in it.
func (a Agent) Reply(
	ctx context.Context,
	server adapter.ChatServer,
	prompt adapter.ChatPrompt,
	say func(string),
) error {
	args := []string{"--include-partial-messages", "--system-prompt", prompt.System}
	if prompt.Model != "" {
		args = append(args, "--model="+prompt.Model)
	}
	var refusal error
	err := a.runHeadless(ctx, server.Host, joinMessages(prompt.Messages), args, func(line payload.Fields) bool {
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
	const request = `{"type":"control_request","request_id":"1","request":{"subtype":"initialize"}}` + "\n"
	args := []string{"--input-format", "stream-json"}
	err = a.runHeadless(ctx, server.Host, request, args, func(line payload.Fields) bool {
		for _, model := range line.Object("response").Object("response").Objects("models") {
			names = append(names, model.Text("value"))
		}
		return line.Text("type") == "control_response"
	})
	return names, err
}
