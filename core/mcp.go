package core

// ToolServer is the name under which agents know Skerry's MCP server.
const ToolServer = "skerry"

// ServerTools lists the tools of Skerry's MCP server.
var ServerTools = []string{"ask_user", "notify_user"}

// ToolEvent stands in place of a hook's event when the caller is Skerry's MCP server.
const ToolEvent = "skerry/tool"

// A ToolCall is the payload of a [ToolEvent]. It holds either a Question, or a note's Title and Message. The reply to
// a question is its [Decision] as JSON, or nothing if the question was handed back.
type ToolCall struct {
	ID  string `json:"id"` // stays the same when the call is sent again after a restart
	Cwd string `json:"cwd"`
	// Thread is the agent's id for the calling session or subagent, if the agent names it in each call.
	Thread string `json:"thread,omitempty"`
	// Launched is the agent's id for the session that started the server. That session may have been cleared since.
	Launched string `json:"launched,omitempty"`

	Question *Question `json:"question,omitempty"`
	Title    string    `json:"title,omitempty"`
	Message  string    `json:"message,omitempty"`
}
