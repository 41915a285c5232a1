package adapter

import (
	"context"

	"skerry/core"
)

// A Connector is an [Agent] whose settings Skerry can edit. It only plans
// changes; backing up and writing are done for it.
type Connector interface {
	Agent
	// Find looks for the agent on host.
	Find(ctx context.Context, host Host) Installation
	// Traits says what its events can tell.
	Traits() core.Traits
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
	Obstacle   *core.Message // why no hook in the file will run
	Unreviewed *core.Message // why Skerry's hooks do not run yet
	Advice     *core.Message
}
