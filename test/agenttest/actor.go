package agenttest

import (
	"maps"
	"strings"
	"time"

	"skerry/core"
	"skerry/platform/files"
)

// An Actor plays an agent's session, and sends its events in Claude Code's format. Its tools really change files.
type Actor struct {
	Box *Box
	// Agent is the agent's name, and Native is the id by which that agent knows the session.
	Agent, Native string
	// Folder is the session's working folder, relative to the box's home.
	Folder string
	// Base holds the fields that are added to every event.
	Base Fields
	// Direct makes the actor write to Skerry's socket instead of starting the hook.
	// Starting the hook is slow when the test binary stands in for it.
	Direct bool
}

// Actor returns an actor whose events reach the Skerry that runs on the box's home.
func (b *Box) Actor(agent, native, folder string) *Actor {
	return &Actor{Box: b, Agent: agent, Native: native, Folder: folder, Base: Fields{"cwd": b.Path(folder)}}
}

// Send sends an event and returns what the hook prints.
func (a *Actor) Send(event string, more ...Fields) string {
	a.Box.T.Helper()
	fields := maps.Clone(a.Base)
	for _, extra := range more {
		maps.Copy(fields, extra)
	}
	payload := Event(a.Native, event, fields)
	if a.Direct {
		awaitTick()
		defer awaitTick()
		reply, err := a.Box.CallDirectly(a.Agent, payload)
		Must(a.Box.T, err)
		return string(reply.Output)
	}
	command := a.Box.Command(a.Box.Path(".skerry/bin/skerry-hook"), "--agent", a.Agent)
	command.Stdin = strings.NewReader(payload)
	return a.Box.Start(command).Wait().Out
}

// awaitTick waits until the clock that stamps files has caught up with the real time,
// so that changes before and after the call can be told apart.
func awaitTick() {
	now := time.Now()
	for files.Clock().Before(now) {
		time.Sleep(500 * time.Microsecond)
	}
}

// Prompt begins a turn and returns what the hook prints.
func (a *Actor) Prompt(text string) string { return a.Send("UserPromptSubmit", Fields{"prompt": text}) }

// Finish ends a turn with this reply and returns what the hook prints.
func (a *Actor) Finish(text string) string {
	return a.Send("Stop", Fields{"last_assistant_message": text})
}

// Write writes a file in the actor's folder, as a call of the Write tool.
func (a *Actor) Write(name, content string) {
	a.Box.T.Helper()
	path := a.Folder + "/" + name
	call := Fields{
		"tool_name":   "Write",
		"tool_use_id": core.NewID(),
		"tool_input":  Fields{"file_path": a.Box.Path(path), "content": content},
	}
	a.Send("PreToolUse", call)
	a.Box.Write(path, content)
	a.Send("PostToolUse", call)
}

// Run runs a command line as a call of the Bash tool. The line can use the programs in /usr/bin and /bin.
func (a *Actor) Run(line string) {
	a.Box.T.Helper()
	call := Bash(line)
	call["tool_use_id"] = core.NewID()
	a.Send("PreToolUse", call)
	command := a.Box.Command("/bin/sh", "-c", "PATH=/usr/bin:/bin; "+line)
	command.Dir = a.Box.Path(a.Folder)
	result := a.Box.Start(command).Wait()
	if result.Status == 0 {
		a.Send("PostToolUse", call, Fields{"tool_response": Fields{"stdout": result.Out, "stderr": result.Err}})
	} else {
		a.Send("PostToolUseFailure", call, Fields{"error": "Exit code 1\n" + result.Err})
	}
}

// Turn runs command lines as one whole turn.
func (a *Actor) Turn(lines ...string) {
	a.Box.T.Helper()
	a.Prompt("Do some work")
	for _, line := range lines {
		a.Run(line)
	}
	a.Finish("It is done.")
}
