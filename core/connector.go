package core

// An Edit is a change to an agent's settings.
type Edit string

// The edits.
const (
	Connecting    Edit = "connect"
	Disconnecting Edit = "disconnect"   // which turns questions off too
	QuestionsOn   Edit = "questions-on" // which connects too
	QuestionsOff  Edit = "questions-off"
)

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
