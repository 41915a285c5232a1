package core

// ToolServer is what agents call Skerry's MCP server.
const ToolServer = "skerry"

// ServerTools lists that server's tools.
var ServerTools = []string{"ask_user", "notify_user"}

// ToolEvent stands in place of a hook's event when the caller is Skerry's MCP server.
const ToolEvent = "skerry/tool"

// A ToolCall is the payload of a [ToolEvent]: a question, or else a note. A
// question's reply is its [Decision] as JSON, or nothing if it was handed back.
type ToolCall struct {
	ID  string `json:"id"` // the same when it is sent again after a restart
	Cwd string `json:"cwd"`
	// Thread is the agent's id for the session or subagent, where each call names it.
	Thread string `json:"thread,omitempty"`
	// Launched is its id for the session that started the server, which may have been cleared since.
	Launched string `json:"launched,omitempty"`

	Question *Question `json:"question,omitempty"`
	Title    string    `json:"title,omitempty"`
	Message  string    `json:"message,omitempty"`
}
