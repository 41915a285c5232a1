package core

import (
	"cmp"
	"context"
	"runtime"
)

// A Connector is an [Agent] whose settings Skerry can edit. It only plans
// changes; backing up and writing are done for it.
type Connector interface {
	Agent
	// Find looks for the agent on host.
	Find(ctx context.Context, host Host) Installation
	// Traits says what its events can tell.
	Traits() Traits
	// Patches put Skerry's hooks in its settings.
	Patches(host Host, in Installation) []Patch
	// Examine says what else the user should know about these settings.
	Examine(in Installation, settings []byte) Findings
	// OwnFiles lists where the agent keeps settings: full paths, or names that count in any folder.
	OwnFiles(host Host) []string
}

// A MCPConnector is a [Connector] whose agent can use Skerry's MCP server.
type MCPConnector interface {
	// QuestionPatches register the server, and let its tools run without asking.
	QuestionPatches(host Host, in Installation) []Patch
}

// A Patch is a change to one file's content, and the way back. Doing either twice changes no more than once.
type Patch struct {
	File          string
	Apply, Revert func(content []byte) ([]byte, error)
	// Own says that the file is all Skerry's, and goes when Revert gives nil.
	Own bool
	// Program says that it has to be executable.
	Program bool
}

// An Edit is a change to an agent's settings.
type Edit string

// The edits.
const (
	Connecting    Edit = "connect"
	Disconnecting Edit = "disconnect"   // which turns questions off too
	QuestionsOn   Edit = "questions-on" // which connects too
	QuestionsOff  Edit = "questions-off"
)

// Host is the machine as a connector sees it.
type Host struct {
	OS        string // if not this one
	UserHome  string
	Getenv    func(name string) string
	Environ   []string          // all that Getenv knows
	Approvals map[string]bool   // from the settings, by agent
	Programs  map[string]string // from the settings, by agent
	Hook      string            // the installed hook's path
}

// System gives the host's operating system, as in GOOS.
func (h Host) System() string { return cmp.Or(h.OS, runtime.GOOS) }

// An Installation is an agent as found on a host.
type Installation struct {
	Found        bool
	Program      string // empty when it is not found
	Version      string // empty when unknown
	SettingsFile string // which need not exist
	Hook         string // the installed hook's path
	HookCommand  string // the shell command that the agent is to run
	Shell        string // the dialect of that, where the agent has a choice
}

// Findings are what a connector has to say about an agent's settings.
type Findings struct {
	Obstacle   *Message // why no hook in the file will run
	Unreviewed *Message // why Skerry's hooks do not run yet
	Advice     *Message
}

// Health says how an agent is connected.
type Health string

// The states of a connection.
const (
	NotFound       Health = "not-found"
	NotConnected   Health = "not-connected"
	Connected      Health = "connected"
	Unheard        Health = "unheard" // its hooks are in place, but no event has shown that they run
	NeedsReconnect Health = "needs-reconnect"
	NeedsReview    Health = "needs-review"
	NeedsALook     Health = "needs-a-look"
)

// Setup says how agents are connected on one machine.
type Setup struct {
	Agents []AgentStatus `json:"agents"`
	// OtherCommand is the hook command for any other tool.
	OtherCommand string `json:"other_command"`
}

// AgentStatus says how one agent is connected.
type AgentStatus struct {
	Identity
	Support      Support  `json:"support"`
	Found        bool     `json:"found"`
	Version      string   `json:"version,omitempty"`
	SettingsFile string   `json:"settings_file"`
	Health       Health   `json:"health"`
	Detail       *Message `json:"detail,omitempty"` // what is wrong, and how to mend it
	Advice       *Message `json:"advice,omitempty"`
	Editable     bool     `json:"editable"`
	Hooked       bool     `json:"hooked"`   // it has some of Skerry's hooks
	Approves     bool     `json:"approves"` // the user has turned its approvals on
	CanAsk       bool     `json:"can_ask"`
	Questions    bool     `json:"questions"` // it has Skerry's MCP server
}
