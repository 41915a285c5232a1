// Package hook carries one event from an agent to Skerry, and the answer back.
// It knows nothing about any agent. Whatever goes wrong, it prints nothing and
// succeeds, which leaves the agent to act as it would alone.
package hook

import (
	"bufio"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"skerry/core/adapter/hookwire"
	"skerry/platform/ipc"
	"skerry/platform/paths"
)

const (
	inputTimeout  = 1200 * time.Millisecond // for the agent to write its event
	answerTimeout = 1700 * time.Millisecond // from the start, for Skerry to take the call
	heartbeatTimeout = 4 * time.Second         // between heartbeats, once it has
)

// emptyReplySize is room for one with no output.
const emptyReplySize = 16

// wakeStatus tells the shell around a hook that it has printed an answer as an error.
const wakeStatus = 42

// The hook cannot afford to load the translation catalogue.
const usage = `Usage: skerry-hook --agent NAME [EVENT]
       skerry-hook --mcp --agent NAME

Coding agents run this at each event, with the event as JSON on standard input.
"skerry connect" sets it up. Any NAME that Skerry has no adapter for speaks
Claude Code's hook format. With --mcp it is an MCP server on standard input and
output, with the tools ask_user and notify_user.
`

// forwardedVariables names all of the environment that leaves the hook. The rest can hold keys.
var forwardedVariables = [...]string{
	"TMUX", "TMUX_PANE", "WINDOWID", "KITTY_WINDOW_ID", "KITTY_LISTEN_ON", "WEZTERM_PANE", "WEZTERM_UNIX_SOCKET",
	"CLAUDE_PID", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ID",
	"COPILOT_CLI", "COPILOT_HOME", "COPILOT_ALLOW_ALL", "DEVIN_PROJECT_DIR", "HOME", "PWD",
	"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "QWEN_HOME", "KIRO_HOME", "CLINE_DIR", // the account's folder
}

// Run is the whole hook. It gives the exit status.
func Run(args []string) int {
	call, help := parseArgs(args[1:])
	if help {
		_, _ = os.Stdout.WriteString(usage)
		return 0
	}
	if ServesMCP(args) {
		return handOver(args)
	}
	reply := neutralOnPanic(func() hookwire.Reply { return forward(args[0], call) })
	if len(reply.Output) > 0 && slices.Contains(args, "--wake") {
		_, _ = os.Stderr.Write(reply.Output)
		return wakeStatus
	} else if len(reply.Output) > 0 {
		_, _ = os.Stdout.Write(reply.Output)
	}
	return int(reply.Status)
}

// neutralOnPanic matters because a Go panic exits with 2, which agents take as a refusal.
func neutralOnPanic(work func() hookwire.Reply) hookwire.Reply {
	defer func() { _ = recover() }()
	return work()
}

func parseArgs(args []string) (call hookwire.Call, help bool) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--help" || arg == "-h":
			return call, true
		case arg == "--agent" && i+1 < len(args):
			i++
			call.Agent = args[i]
		case strings.HasPrefix(arg, "--agent="):
			call.Agent = strings.TrimPrefix(arg, "--agent=")
		case !strings.HasPrefix(arg, "-"):
			call.Event = arg
		}
	}
	return call, false
}

// Environment gives the variables that are passed on to Skerry.
func Environment() map[string]string {
	env := map[string]string{}
	for _, name := range forwardedVariables {
		if value := os.Getenv(name); value != "" {
			env[name] = value
		}
	}
	if runtime.GOOS == "windows" { // whose shells set neither
		env["PWD"], _ = os.Getwd()
		env["HOME"], _ = os.UserHomeDir()
	}
	return env
}

// forward reads the event even when nobody will take it, so that the agent never writes to a closed pipe.
func forward(program string, call hookwire.Call) hookwire.Reply {
	began := time.Now()
	conn, dialErr := dial(program) // first, so that Skerry wakes up meanwhile
	parentGone := watchParent()
	call.Env = Environment()
	call.Payload, call.Fault = firstObject(&timedFile{file: os.Stdin, deadline: began.Add(inputTimeout)})
	if dialErr != nil {
		return hookwire.Reply{}
	}
	skerry := &timedFile{file: conn, deadline: began.Add(answerTimeout)}
	if hookwire.WriteCall(skerry, call) != nil {
		return hookwire.Reply{}
	}
	reply, _ := hookwire.ReadReply(bufio.NewReaderSize(skerry, emptyReplySize), func() {
		if parentGone() {
			os.Exit(0) // the agent stopped waiting, and ended only the shell around us
		}
		skerry.deadline = time.Now().Add(heartbeatTimeout)
	})
	return reply
}

// A timedFile file gives up reading and writing at a deadline. The hook leaves soon after that.
type timedFile struct {
	file     *os.File
	deadline time.Time
}

func dial(program string) (*os.File, error) {
	home, err := paths.FindFromHook(program)
	if err != nil {
		return nil, err
	}
	return ipc.Dial(home.Socket())
}
