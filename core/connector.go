package core

import "context"

// A Connector is an [Agent] whose settings Skerry can edit. It only plans
// changes; backing up and writing are done for it.
type Connector interface {
	Agent
	// Find looks for the agent on host.
	Find(ctx context.Context, host Host) Installation
	// Connected gives the settings with Skerry's hooks in them. Given its own result, it changes nothing.
	Connected(in Installation, settings []byte) ([]byte, error)
	// Disconnected gives the settings without Skerry's hooks.
	Disconnected(in Installation, settings []byte) ([]byte, error)
	// Examine says what else the user should know about these settings.
	Examine(in Installation, settings []byte) Findings
}

// Host is the machine as a connector sees it.
type Host struct {
	UserHome string
	Getenv   func(name string) string
	Programs map[string]string // from the settings, by agent
	Hook     string            // the installed hook's path
}

// An Installation is an agent as found on a host.
type Installation struct {
	Found        bool
	Version      string // empty when unknown
	SettingsFile string // which need not exist
	HookCommand  string // the shell command that the agent is to run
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
	Found        bool     `json:"found"`
	Version      string   `json:"version,omitempty"`
	SettingsFile string   `json:"settings_file"`
	Health       Health   `json:"health"`
	Detail       *Message `json:"detail,omitempty"` // what is wrong, and how to mend it
	Advice       *Message `json:"advice,omitempty"`
	// What connecting and disconnecting would change; nil where nothing would, or the file cannot be edited.
	Connecting    *FileChange `json:"connecting,omitempty"`
	Disconnecting *FileChange `json:"disconnecting,omitempty"`
}
